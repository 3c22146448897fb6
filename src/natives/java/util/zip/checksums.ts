import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import { bytesAt } from "../../../os/c-memory.js";

const CRC_POLYNOMIAL = 0xedb88320;

/** CRC-32 (RFC 1952), four bytes at a step: table `k` gives the effect of a byte that `k` more follow. */
class Crc32 {
  private readonly tables = new Int32Array(4 * 256);

  constructor() {
    const { tables } = this;
    for (let byte = 0; byte < 256; byte++) {
      let crc = byte;
      for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? CRC_POLYNOMIAL : 0);
      tables[byte] = crc;
    }
    for (let i = 256; i < tables.length; i++) tables[i] = (tables[i - 256] >>> 8) ^ tables[tables[i - 256] & 0xff];
  }

  update(checksum: number, bytes: Uint8Array): number {
    const { tables } = this;
    let crc = ~checksum;
    let i = 0;
    for (; i + 4 <= bytes.length; i += 4) {
      crc ^= bytes[i] | (bytes[i + 1] << 8) | (bytes[i + 2] << 16) | (bytes[i + 3] << 24);
      crc =
        tables[768 + (crc & 0xff)] ^
        tables[512 + ((crc >>> 8) & 0xff)] ^
        tables[256 + ((crc >>> 16) & 0xff)] ^
        tables[crc >>> 24];
    }
    for (; i < bytes.length; i++) crc = (crc >>> 8) ^ tables[(crc ^ bytes[i]) & 0xff];
    return ~crc;
  }
}

const crc32 = (env: NativeEnv, checksum: number, bytes: Uint8Array) => env.state(Crc32).update(checksum, bytes);

const ADLER_MODULUS = 65521;
/** The sums stay below 2³¹ for this many bytes. */
const ADLER_RUN = 3800;

/** RFC 1950. */
function adler32(checksum: number, bytes: Uint8Array): number {
  let low = checksum & 0xffff;
  let high = checksum >>> 16;
  for (let i = 0; i < bytes.length;) {
    for (const end = Math.min(i + ADLER_RUN, bytes.length); i < end; i++) high += low += bytes[i];
    low %= ADLER_MODULUS;
    high %= ADLER_MODULUS;
  }
  return (high << 16) | low;
}

export const crc32Natives = nativesOf("java/util/zip/CRC32", {
  "static update(II)I": (env, checksum, byte) => crc32(env, checksum, Uint8Array.of(byte)),
  "static updateBytes0(I[BII)I": (env, checksum, array, offset, length) =>
    crc32(env, checksum, array.bytes(offset, length)),
  "static updateByteBuffer0(IJII)I": (env, checksum, address, offset, length) =>
    crc32(env, checksum, bytesAt(env, address + BigInt(offset), length)),
});

export const adler32Natives = nativesOf("java/util/zip/Adler32", {
  "static update(II)I": (_env, checksum, byte) => adler32(checksum, Uint8Array.of(byte)),
  "static updateBytes(I[BII)I": (_env, checksum, array, offset, length) =>
    adler32(checksum, array.bytes(offset, length)),
  "static updateByteBuffer(IJII)I": (env, checksum, address, offset, length) =>
    adler32(checksum, bytesAt(env, address + BigInt(offset), length)),
});

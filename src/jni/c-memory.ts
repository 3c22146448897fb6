// Pointers and texts in C's memory.
import { decodeModifiedUtf8 } from "../classfile/modified-utf8.js";
import { javaLang } from "../control/java-error.js";
import type { ForeignCode } from "../host/foreign-code.js";

const POINTER_SIZE = 8;

/** The decoder is made for the constant pool's texts, which are short. */
const BYTES_AT_ONCE = 8192;

export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

export function readBytes(code: ForeignCode, address: number, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  code.read(address, bytes);
  return bytes;
}

/** A copy that C must give back to be freed. */
export function copyToC(code: ForeignCode, bytes: Uint8Array): number {
  const address = code.allocate(bytes.length);
  if (address === 0) throw javaLang("OutOfMemoryError", "C heap space");
  code.write(address, bytes);
  return address;
}

export function pointerBytes(pointers: readonly number[]): Uint8Array {
  return bytesOf(BigUint64Array.from(pointers, BigInt));
}

export function readPointers(code: ForeignCode, address: number, count: number): number[] {
  return Array.from(new BigUint64Array(readBytes(code, address, count * POINTER_SIZE).buffer), Number);
}

/** Sets a function's `isCopy` parameter, which may be null. */
export function reportCopy(code: ForeignCode, flag: number, isCopy: boolean): void {
  if (flag !== 0) code.write(flag, Uint8Array.of(Number(isCopy)));
}

/** Reads modified UTF-8 up to a zero. */
export function readText(code: ForeignCode, address: number): string {
  const bytes = readBytes(code, address, code.stringLength(address));
  let text = "";
  for (let start = 0, end; start < bytes.length; start = end) {
    end = Math.min(start + BYTES_AT_ONCE, bytes.length);
    while (end < bytes.length && (bytes[end] & 0xc0) === 0x80) end++;
    text += decodeModifiedUtf8(bytes, start, end);
  }
  return text;
}

/** Modified UTF-8 (JVMS §4.4.7), followed by a zero. */
export function encodeText(text: string): Uint8Array {
  const bytes = new Uint8Array(text.length * 3 + 1);
  let length = 0;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    if (unit > 0 && unit < 0x80) {
      bytes[length++] = unit;
      continue;
    }
    if (unit < 0x800) bytes[length++] = 0xc0 | (unit >> 6);
    else {
      bytes[length++] = 0xe0 | (unit >> 12);
      bytes[length++] = 0x80 | ((unit >> 6) & 0x3f);
    }
    bytes[length++] = 0x80 | (unit & 0x3f);
  }
  return bytes.subarray(0, length + 1);
}

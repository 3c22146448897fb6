import type { Routine } from "../../../../control/routine.js";
import type { NativeEnv } from "../../../env.js";
import { bytesAt, offsetOf } from "../../../os/c-memory.js";

/** `IOStatus.EOF`. */
export const END_OF_FILE = -1;

/** A `struct iovec` is an address and a length, of eight bytes each. */
const IOVEC_SIZE = 16;

function buffersAt(env: NativeEnv, address: bigint, count: number): Uint8Array[] {
  const { view } = env.memory;
  return Array.from({ length: count }, (_, index) => {
    const iovec = offsetOf(env, address) + index * IOVEC_SIZE;
    return bytesAt(env, view.getBigUint64(iovec, true), view.getUint32(iovec + 8, true));
  });
}

const roomFor = (buffers: readonly Uint8Array[]) =>
  new Uint8Array(buffers.reduce((sum, { length }) => sum + length, 0));

/** Like `readv`: one read, spread over a list of buffers. */
export function* scatter(
  env: NativeEnv,
  address: bigint,
  count: number,
  read: (into: Uint8Array) => Routine<number>,
): Routine<bigint> {
  const buffers = buffersAt(env, address, count);
  const bytes = roomFor(buffers);
  const result = yield* read(bytes);
  let rest = bytes.subarray(0, Math.max(result, 0));
  for (const buffer of buffers) {
    buffer.set(rest.subarray(0, buffer.length));
    rest = rest.subarray(buffer.length);
  }
  return BigInt(result);
}

/** The bytes of a list of buffers, for one write. */
export function gather(env: NativeEnv, address: bigint, count: number): Uint8Array {
  const buffers = buffersAt(env, address, count);
  if (count === 1) return buffers[0];
  const bytes = roomFor(buffers);
  let offset = 0;
  for (const buffer of buffers) {
    bytes.set(buffer, offset);
    offset += buffer.length;
  }
  return bytes;
}

import { splitTime } from "../file-system.js";

/** Times as the `struct timespec` array of `utimensat`, which keeps every nanosecond. */
export function toTimespecs(...times: bigint[]): BigInt64Array {
  return BigInt64Array.from(
    times.map(splitTime).flatMap(({ seconds, nanos }) => [seconds, nanos]),
    BigInt,
  );
}

/**
 * A time for Node's `utimes`, which cuts a double down to microseconds: half of one more keeps rounding from losing one.
 * It is a string because Node takes a negative number to mean now.
 */
export function toNodeTime(time: bigint): string {
  const micros = Number(time / 1000n);
  return String((micros + Math.sign(micros) / 2) / 1e6);
}

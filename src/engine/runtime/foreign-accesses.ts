import { JavaError } from "../../control/java-error.js";
import { AddressGlobals } from "../../memory/globals.js";
import type { Memory } from "../../memory/memory.js";
import { type NativeMemory, Window, WINDOW_BYTES } from "../../memory/native-memory.js";

/**
 * The imports with which `Unsafe` reaches memory outside the linear one. An import cannot throw, so an address that the
 * host refuses reads as 0, and `fault` has the error thrown soon after. A single access names a window and an offset,
 * since V8 would allocate a number as large as an address.
 */
export function foreignAccessImports(memory: Memory, native: NativeMemory, fault: () => void) {
  const long = new BigInt64Array(1);
  const halves = new Int32Array(long.buffer);
  const result = new BigInt64Array(memory.buffer, AddressGlobals.foreignLong, 1);
  const nowhere = new Window(0, new ArrayBuffer(8));
  let { view, longs } = nowhere;
  let current = -1;
  /** How late that window starts. Only the first does. */
  let skipped = WINDOW_BYTES;

  /** Makes `view` and `longs` those of a window, and gives the offset in them. */
  const locate = (index: number, offset: number): number => {
    memory.setWord(AddressGlobals.hasForeignAccess, 1);
    const address = index * WINDOW_BYTES + offset;
    const window = native.windowAt(address);
    ({ view, longs } = window ?? nowhere);
    current = index;
    skipped = window ? (window.start - index * WINDOW_BYTES) | 0 : WINDOW_BYTES;
    if (window) return offset - skipped;
    fault();
    longs[0] = 0n;
    return 0;
  };

  const orFault = <Args extends unknown[], Result>(failed: Result, access: (...args: Args) => Result) => {
    return (...args: Args): Result => {
      try {
        return access(...args);
      } catch (error) {
        if (!(error instanceof JavaError)) throw error;
        fault();
        return failed;
      }
    };
  };

  /** A typed array has a greatest length. The pieces are taken from the end if that is needed for an overlap. */
  const inPieces = (bytes: number, isBackwards: boolean, each: (offset: number, length: number) => void): void => {
    for (let done = 0; done < bytes; done += PIECE_BYTES) {
      const length = Math.min(PIECE_BYTES, bytes - done);
      each(isBackwards ? bytes - done - length : done, length);
    }
  };

  const copy = (to: number, from: number, bytes: number): void =>
    inPieces(bytes, to > from, (at, length) => native.bytes(to + at, length).set(native.bytes(from + at, length)));

  return {
    readForeign(index: number, offset: number, size: number): number {
      const at = index === current && offset >= skipped ? offset - skipped : locate(index, offset);
      if (size === 4) return view.getInt32(at, true);
      return size === 2 ? view.getInt16(at, true) : view.getInt8(at);
    },

    /** An aligned `long` is read and written in one access, since C's threads may be using it. */
    fetchForeignLong(index: number, offset: number): void {
      const at = index === current && offset >= skipped ? offset - skipped : locate(index, offset);
      if ((at & 7) === 0) result[0] = longs[at >>> 3];
      else result[0] = view.getBigInt64(at, true);
    },

    writeForeign(index: number, offset: number, size: number, low: number, high: number): void {
      const at = index === current && offset >= skipped ? offset - skipped : locate(index, offset);
      if (size === 1) return view.setInt8(at, low);
      if (size === 2) return view.setInt16(at, low, true);
      if (size === 4) return view.setInt32(at, low, true);
      halves[0] = low;
      halves[1] = high;
      if ((at & 7) === 0) longs[at >>> 3] = long[0];
      else view.setBigInt64(at, long[0], true);
    },

    exchangeForeign: orFault(0n, (address: number, size: number, expected: bigint, value: bigint): bigint => {
      const { buffer, byteOffset } = native.bytes(address, size);
      if (byteOffset % size === 0) {
        return size === 8
          ? Atomics.compareExchange(new BigInt64Array(buffer, byteOffset, 1), 0, expected, value)
          : BigInt(Atomics.compareExchange(new Int32Array(buffer, byteOffset, 1), 0, Number(expected), Number(value)));
      }
      const view = new DataView(buffer, byteOffset, size);
      const old = size === 8 ? view.getBigInt64(0, true) : BigInt(view.getInt32(0, true));
      if (old === expected && size === 8) view.setBigInt64(0, value, true);
      else if (old === expected) view.setInt32(0, Number(value), true);
      return old;
    }),

    copyForeign: orFault(undefined, copy),

    fillForeign: orFault(undefined, (address: number, bytes: number, value: number) =>
      inPieces(bytes, false, (at, length) => native.bytes(address + at, length).fill(value)),
    ),

    copySwapForeign: orFault(undefined, (to: number, from: number, bytes: number, size: number) => {
      copy(to, from, bytes);
      inPieces(bytes, false, (at, length) => reverseEach(native.bytes(to + at, length), size));
    }),
  };
}

const PIECE_BYTES = 2 ** 30;

function reverseEach(bytes: Uint8Array, size: number): void {
  for (let start = 0; start < bytes.length; start += size) {
    for (let low = start, high = start + size - 1; low < high; low++, high--) {
      const byte = bytes[low];
      bytes[low] = bytes[high];
      bytes[high] = byte;
    }
  }
}

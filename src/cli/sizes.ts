import { KB, MAX_HEAP_SIZE, MB, GB } from "../memory/address-map.js";
import type { HeapOptions } from "../heap/heap-options.js";
import { DEFAULT_STACK_SIZE } from "../vm/options.js";
import { initializationError, optionError } from "../installation/refusal.js";

const MIN_HEAP_SIZE = 2 * MB;
const MIN_INITIAL_HEAP_SIZE = 1 * MB;
const MIN_STACK_SIZE = 136 * KB;
const MAX_STACK_SIZE = 1 * GB;

export function checkedStackSize(size: number, argument: string): number {
  if (size === 0) return DEFAULT_STACK_SIZE;
  if (size > MAX_STACK_SIZE) {
    throw optionError(
      `Invalid thread stack size: ${argument}\nThe specified size exceeds the maximum representable size.`,
    );
  }
  if (size < MIN_STACK_SIZE) {
    throw optionError(
      `\nThe Java thread stack size specified is too small. Specify at least ${MIN_STACK_SIZE / KB}k`,
      "stdout",
    );
  }
  return Math.ceil(size / KB) * KB;
}

/** Makes the heap's sizes agree with each other and with the address map. */
export function settleHeapSizes(
  asked: Partial<HeapOptions>,
  defaultMaxSize: number,
  warn: (message: string) => void,
): HeapOptions {
  const limit = `Dalgona's limit of ${MAX_HEAP_SIZE / MB}m`;
  const initialSize = asked.initialSize ?? 0;
  const maxSize = asked.maxSize ?? Math.max(defaultMaxSize, initialSize);
  if (initialSize > maxSize) {
    throw initializationError("Initial heap size set to a larger value than the maximum heap size");
  }
  if (maxSize < MIN_HEAP_SIZE) throw initializationError("Too small maximum heap");
  if (initialSize > 0 && initialSize < MIN_INITIAL_HEAP_SIZE) throw initializationError("Too small initial heap");
  if (initialSize > MAX_HEAP_SIZE) throw initializationError(`Initial heap size is above ${limit}`);
  if (maxSize > MAX_HEAP_SIZE) warn(`Maximum heap size lowered to ${limit}`);
  return { ...asked, initialSize: initialSize || undefined, maxSize: Math.min(maxSize, MAX_HEAP_SIZE) };
}

import { type Flags, isGiven, setFlag } from "../../flags/flags.js";
import { initializationError, optionError } from "./refusal.js";
import { KB, MAX_HEAP_SIZE, MB, GB } from "../../memory/address-map.js";
import { DEFAULT_STACK_SIZE } from "../options.js";

const MIN_HEAP_SIZE = 2 * MB;
const MIN_INITIAL_HEAP_SIZE = 1 * MB;
const MIN_STACK_SIZE = 136 * KB;
const MAX_STACK_SIZE = 1 * GB;

/** Refuses sizes that do not agree with each other or with the address map. */
export function checkSizes(flags: Flags, warn: (message: string) => void): void {
  if (flags.ThreadStackSize === 0) setFlag(flags, "ThreadStackSize", DEFAULT_STACK_SIZE / KB, "ergonomic");
  checkStackSize(flags.ThreadStackSize * KB, `-XX:ThreadStackSize=${flags.ThreadStackSize}`);

  const limit = `Dalgona's limit of ${MAX_HEAP_SIZE / MB}m`;
  const initialSize = Math.max(flags.InitialHeapSize, flags.MinHeapSize);
  const maxSize = isGiven(flags, "MaxHeapSize") ? flags.MaxHeapSize : Infinity;
  if (initialSize > maxSize) {
    throw initializationError("Initial heap size set to a larger value than the maximum heap size");
  }
  if (maxSize < MIN_HEAP_SIZE) throw initializationError("Too small maximum heap");
  if (initialSize > 0 && initialSize < MIN_INITIAL_HEAP_SIZE) throw initializationError("Too small initial heap");
  if (initialSize > MAX_HEAP_SIZE) throw initializationError(`Initial heap size is above ${limit}`);
  if (flags.MaxHeapSize > MAX_HEAP_SIZE) warn(`Maximum heap size lowered to ${limit}`);
}

/** A size of 0 asks for the default. */
export function checkStackSize(size: number, argument: string): void {
  if (size > MAX_STACK_SIZE) {
    throw optionError(
      `Invalid thread stack size: ${argument}\nThe specified size exceeds the maximum representable size.`,
    );
  }
  if (size > 0 && size < MIN_STACK_SIZE) {
    throw optionError(
      `\nThe Java thread stack size specified is too small. Specify at least ${MIN_STACK_SIZE / KB}k`,
      "stdout",
    );
  }
}

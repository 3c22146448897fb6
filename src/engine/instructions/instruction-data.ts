import type { Method } from "../../classes/method.js";
import { RECEIVER_SAMPLE_BYTES, RECEIVER_SAMPLES, INSTRUCTION_DATA_SHIFT } from "../../memory/address-map.js";
import { LOOKUP_MULTIPLIER, MethodRecord } from "../../memory/metadata-layout.js";
import { WORD } from "../../memory/record.js";

/** An instruction has a word of data for each of its bytes. These are their offsets, by what the instruction uses them for. */
export const DataWord = {
  /** A field's offset, a variable's address, a class or a method. */
  resolved: 0,
  /** The classes seen. An `aastore`, which has only one word, keeps one class in it. */
  firstClass: WORD,
  secondClass: 2 * WORD,
  /** For `invokeinterface`: the interface named. */
  interface: 3 * WORD,
  /** For `invoke_exact`: the interface that the receiver must implement, or 0. */
  receiverType: WORD,
  /** For `invokedynamic` and signature-polymorphic calls: the root slot of the extra argument, or 0. */
  appendixSlot: WORD,
  /** For conditional branches. A switch counts in the word of each target's offset. */
  taken: 0,
  notTaken: WORD,
} as const;

/** In place of the last class: more were seen than there are words for. */
export const MANY_CLASSES = 1;

export const SAMPLE_COUNT = 32;
/** A call's samples start at `RECEIVER_SAMPLES + (data * LOOKUP_MULTIPLIER >>> SAMPLES_SHIFT & SAMPLES_MASK)`. */
export const SAMPLES_SHIFT = Math.clz32(RECEIVER_SAMPLE_BYTES - 1);
export const SAMPLES_MASK = -SAMPLE_COUNT * WORD;

export function samplesOf(data: number): number {
  return RECEIVER_SAMPLES + ((Math.imul(data, LOOKUP_MULTIPLIER) >>> SAMPLES_SHIFT) & SAMPLES_MASK);
}

export function instructionDataOf(method: Method, bci: number): number {
  return (method.word(MethodRecord.bytecode) + bci) << INSTRUCTION_DATA_SHIFT;
}

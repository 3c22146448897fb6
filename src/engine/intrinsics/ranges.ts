import { ArrayHeader } from "../../memory/object-layout.js";
import type { Operand, Value } from "../../wasm/value.js";
import { type Builder, fixedWord } from "../instructions/builder.js";

/** An array's length, or 0 for null. */
export function lengthOrZero(b: Builder, array: Value): Value {
  return fixedWord(b, array, ArrayHeader.length);
}

/** The number of characters in a string's bytes. `shift` is its coder: 0 for Latin-1 and 1 for UTF-16. */
export function charactersIn(b: Builder, bytes: Value, shift: number): Value {
  return lengthOrZero(b, bytes).ushr(shift);
}

/** Whether `count` elements from `start` on fail to lie in the first `length`. */
export function isOutside(start: Value, count: Value, length: Value): Value {
  return start.above(length).or(count.above(length.sub(start)));
}

/** For a helper, during which no object moves. */
export function elementAddress(array: Value, index: Value, shift: Operand): Value {
  return array.add(shift === 0 ? index : index.shl(shift)).add(ArrayHeader.end);
}

export function lesser(a: Value, b: Value): Value {
  return a.below(b).select(a, b);
}

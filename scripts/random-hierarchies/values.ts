/** Instructions that make a value of a given type, and that show one to `Subject`. */
import { isReferenceType } from "../../src/classfile/descriptors.js";
import type { Random } from "../random-programs/random.js";
import { OBJECT, TOKEN } from "./hierarchy.js";

/** The first letter of the instructions for a type. */
export function prefixOf(type: string): string {
  return isReferenceType(type) ? "a" : ({ V: "", J: "l", F: "f", D: "d" }[type] ?? "i");
}

export function slotsOf(types: readonly string[]): number {
  return types.reduce((slots, type) => slots + (type === "J" || type === "D" ? 2 : 1), 0);
}

/** A `boolean`, `byte`, `char` or `short` is out of its range, so whatever stores or returns it must narrow it. */
export function pushValue(random: Random, type: string): string {
  if (type === "V") return "";
  if (type === `L${TOKEN};`) return random.oneIn(2) ? "aconst_null" : `invokestatic ${TOKEN} make ()${type}`;
  if (isReferenceType(type)) return `ldc_w s${random.below(100)}`;
  const number = `ldc_w ${random.below(400_000) - 200_000}`;
  return prefixOf(type) === "i" ? number : `${number}, i2${prefixOf(type)}`;
}

export function showValue(type: string): string {
  if (type === "V") return "";
  const parameter = isReferenceType(type) ? `L${OBJECT};` : prefixOf(type) === "i" ? "I" : type;
  return `invokestatic Subject show (${parameter})V`;
}

export function showText(text: string): string {
  return `ldc_w ${text}, ${showValue(`L${OBJECT};`)}`;
}

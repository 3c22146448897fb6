import type { MethodArea } from "../../../../classes/method-area.js";
import type { Handle } from "../../../../classes/objects/handle.js";
import { readExact, readValue, unbox, type Value } from "../../../../classes/objects/values.js";
import { WIDER_TYPES } from "../../../../classes/primitive-types.js";
import { type JavaError, javaLang } from "../../../../control/java-error.js";

export function typeMismatch(): JavaError {
  return javaLang("IllegalArgumentException", "argument type mismatch");
}

/** Reads a primitive value, and makes an identity or widening conversion between types given as descriptors. */
export function readAs(area: MethodArea, address: number, from: string, to: string): Value {
  return from === to ? readExact(area, address, from) : widen(readValue(area, address, from), from, to);
}

function widen(value: Value, from: string, to: string): Value {
  if (!WIDER_TYPES[from].includes(to)) throw typeMismatch();
  if (typeof value === "bigint") return to === "F" ? longToFloat(value) : Number(value);
  return to === "J" ? BigInt(value as number) : value;
}

/** Unboxes, then widens. */
export function unboxAs(wrapper: Handle, type: string): Value {
  if (wrapper.isNull) throw javaLang("IllegalArgumentException");
  const primitive = unbox(wrapper);
  if (!primitive) throw typeMismatch();
  return readAs(wrapper.area, wrapper.slotOf("value"), primitive.type, type);
}

/** Going through a double would round twice, so the bits that a double drops are folded into the lowest one it keeps. */
function longToFloat(value: bigint): number {
  const dropped = Number.isSafeInteger(Number(value)) ? 0n : value & 0x7ffn;
  return Math.fround(Number(dropped === 0n ? value : (value - dropped) | 0x800n));
}

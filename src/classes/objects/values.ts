import type { Argument } from "../../control/routine.js";
import type { Memory } from "../../memory/memory.js";
import type { JavaClass } from "../java-class.js";
import type { MethodArea } from "../method-area.js";
import { WRAPPED_TYPES, WRAPPERS } from "../primitive-types.js";
import type { Handle } from "./handle.js";

/** A Java value as VM code receives it. */
export type Value = number | bigint | boolean | Handle;

/** What VM code receives for a field descriptor. */
export type ValueOf<Type> = Type extends "V"
  ? void
  : Type extends "Z"
    ? boolean
    : Type extends "J"
      ? bigint
      : Type extends "B" | "C" | "S" | "I" | "F" | "D"
        ? number
        : Handle;

/** What VM code receives from a method with this signature. */
export type ResultOf<Signature> = Signature extends `${string})${infer Result}` ? ValueOf<Result> : Value | undefined;

/** Reads a field, an array element, a slot or a result. Memory is little-endian, so a slot's low bytes come first. */
export function readValue(area: MethodArea, address: number, type: string): Value {
  const { view } = area.memory;
  switch (type) {
    case "I":
      return view.getInt32(address, true);
    case "Z":
      return view.getUint8(address) !== 0;
    case "J":
      return view.getBigInt64(address, true);
    case "B":
      return view.getInt8(address);
    case "C":
      return view.getUint16(address, true);
    case "S":
      return view.getInt16(address, true);
    case "F":
      return view.getFloat32(address, true);
    case "D":
      return view.getFloat64(address, true);
    default:
      return area.objects.handleAt(address);
  }
}

/** For a value that is only passed on. JavaScript's numbers may change a NaN, so a `float` or `double` comes as a bigint of its bits. */
export function readExact(area: MethodArea, address: number, type: string): Value {
  if (type === "F") return BigInt(area.memory.int(address));
  return readValue(area, address, type === "D" ? "J" : type);
}

/** Writes a frame's slot or a result, where the small types take a whole word. It takes what `readExact` gives too. */
export function writeSlot(memory: Memory, address: number, type: string, value: Argument): void {
  if (typeof value === "object") memory.setWord(address, value?.address ?? 0);
  else if (type === "J" || (type === "D" && typeof value === "bigint"))
    memory.view.setBigInt64(address, BigInt(value), true);
  else if (type === "D") memory.view.setFloat64(address, Number(value), true);
  else if (type === "F" && typeof value !== "bigint") memory.view.setFloat32(address, Number(value), true);
  else memory.setWord(address, Number(value));
}

/** Writes a field or an array element. */
export function writeValue(memory: Memory, address: number, type: string, value: Argument): void {
  if (typeof value === "object") memory.setReference(address, value?.address ?? 0);
  else if (type === "Z" || type === "B") memory.u8[address] = Number(value);
  else if (type === "C" || type === "S") memory.view.setUint16(address, Number(value), true);
  else writeSlot(memory, address, type, value);
}

export function wrapperClass(area: MethodArea, primitiveType: string): JavaClass {
  return area.bootClass(WRAPPERS[primitiveType]);
}

/** A new wrapper object. */
export function box(area: MethodArea, primitiveType: string, value: Argument): Handle {
  const wrapper = area.objects.newInstance(wrapperClass(area, primitiveType));
  writeValue(area.memory, wrapper.slotOf("value"), primitiveType, value);
  return wrapper;
}

/** The primitive type's descriptor and the value, or null if the object is no wrapper. */
export function unbox(wrapper: Handle): { type: string; value: Value } | null {
  const type = !wrapper.isNull && wrapper.class.loader.isBootstrap && WRAPPED_TYPES.get(wrapper.class.name);
  return type ? { type, value: readValue(wrapper.area, wrapper.slotOf("value"), type) } : null;
}

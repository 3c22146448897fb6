import type { MethodArea } from "../method-area.js";
import type { Handle } from "./handle.js";
import { construct } from "../static-calls.js";
import type { Routine } from "../../control/routine.js";

/** A buffer over memory that it does not own. The capacity is an `int` in Java 17, and a `long` later. */
export function newDirectBuffer(area: MethodArea, address: number, capacity: number): Routine<Handle> {
  const type = area.bootClass("java/nio/DirectByteBuffer");
  return construct(type, type.declaredMethod("<init>", "(JI)V") ? "(JI)V" : "(JJ)V", BigInt(address), capacity);
}

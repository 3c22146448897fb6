import { Access } from "../../../classfile/access-flags.js";
import { annotationNames } from "../../../classfile/attributes.js";
import type { Field } from "../../../classes/field.js";
import type { MethodArea } from "../../../classes/method-area.js";
import { readValue } from "../../../classes/objects/values.js";
import type { Kind } from "../../kinds.js";

/** Whether a field's present value is the one that it will always have. */
export type Constancy =
  | "variable"
  | "constant"
  /** Once it is no longer the default value. That goes for the elements of an array in it, too. */
  | "stable"
  /** Until `CallSite.setTarget`, of which the JIT is told. */
  | "call site";

const IMMUTABLE_CLASSES = /^java\/lang\/(invoke\/.*|String|Boolean|Character|Byte|Short|Integer|Long|Float|Double)$/;

export function constancyOf(field: Field): Constancy {
  const { holder } = field;
  if (
    holder.loader.isPrivileged &&
    annotationNames(holder.file, field.info).includes("Ljdk/internal/vm/annotation/Stable;")
  )
    return "stable";
  if (holder.name === "java/lang/invoke/CallSite" && field.name === "target") return "call site";
  if (!field.is(Access.final)) return "variable";
  // JLS §17.5.4: `System`'s three streams are final, but change.
  if (field.isStatic) return holder.isInitialized && holder.name !== "java/lang/System" ? "constant" : "variable";
  // Reflection can set other classes' final instance fields.
  const isTrusted =
    holder.isHidden || holder.superclass?.name === "java/lang/Record" || IMMUTABLE_CLASSES.test(holder.name);
  return isTrusted ? "constant" : "variable";
}

/** What a load of this kind gives now. */
export function readNow(area: MethodArea, address: number, { letter, isReference }: Kind): number | bigint {
  if (isReference) return area.memory.view.getUint32(address, true);
  return readValue(area, address, letter === "Z" ? "B" : letter) as number | bigint;
}

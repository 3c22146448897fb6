import { Access } from "../../../classfile/access-flags.js";
import { annotationNames } from "../../../classfile/attributes.js";
import type { Field } from "../../../classes/field.js";
import type { JavaClass } from "../../../classes/java-class.js";

/** Whether a field's present value is the one that it will always have. */
export type Constancy =
  | "variable"
  /** Once its class is initialised, or its object constructed. */
  | "constant"
  /** Once it is no longer the default value. That goes for the elements of an array in it, too. */
  | "stable"
  /** Until `CallSite.setTarget`, of which the JIT is told. */
  | "call site";

const IMMUTABLE_CLASSES = /^java\/lang\/(String|Boolean|Character|Byte|Short|Integer|Long|Float|Double)$/;

/** The packages with which the library builds method handles, reflection, memory segments and vectors. */
const MACHINERY =
  /^(java\/lang\/(invoke|foreign)|sun\/invoke|jdk\/incubator\/vector|jdk\/internal\/(foreign|reflect|vm\/vector))\/|^java\/util\/concurrent\/atomic\/Atomic\w+FieldUpdater/;

export function constancyOf(field: Field): Constancy {
  const { holder } = field;
  if (
    holder.loader.isPrivileged &&
    field.info.attributes.length > 0 &&
    annotationNames(holder.file, field.info).includes("Ljdk/internal/vm/annotation/Stable;")
  )
    return "stable";
  if (holder.name === "java/lang/invoke/CallSite" && field.name === "target") return "call site";
  // JLS §17.5.4: `System`'s three streams are final, but change.
  if (field.isStatic) return field.is(Access.final) && holder.name !== "java/lang/System" ? "constant" : "variable";
  return isTrustedFinal(field) ? "constant" : "variable";
}

/** Reflection can set the final instance fields of all classes but these. */
export function isTrustedFinal(field: Field): boolean {
  const { holder } = field;
  if (!field.is(Access.final) || field.isStatic || holder.name === "java/lang/invoke/CallSite") return false;
  if (holder.isHidden || holder.superclass?.name === "java/lang/Record") return true;
  return holder.loader.isBootstrap && (IMMUTABLE_CLASSES.test(holder.name) || MACHINERY.test(holder.name));
}

/**
 * Whether the numbers in a class's fields describe code rather than a program's data, so that compiled code may hold them.
 * A bound method handle's fields are its arguments, and a segment's are its address and size.
 */
export function holdsOnlyShapes({ name, loader }: JavaClass): boolean {
  if (!loader.isBootstrap || /\$Species_|Segment(Impl)?\b|Session|\dVector$|VectorPayload/.test(name)) return false;
  return name === "jdk/internal/misc/Unsafe" || MACHINERY.test(name);
}

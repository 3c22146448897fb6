/**
 * The "linking exceptions" of the field and invocation instructions (JVMS §6.5): what a resolved member must be like
 * for the way it is used. Method handles share them, so a use is named by a `ReferenceKind`.
 */
import { Access } from "../../classfile/access-flags.js";
import { ReferenceKind, Tag } from "../../classfile/constant-pool.js";
import { type JavaError, javaLang } from "../../control/java-error.js";
import type { Routine } from "../../control/routine.js";
import type { Field } from "../field.js";
import { initialize } from "../initialization.js";
import type { JavaClass } from "../java-class.js";
import { describeMethod, type Method } from "../method.js";
import { isTrustedAccessor } from "./access-control.js";
import { resolveClass, resolvedEntry, resolveLoadedClass, setResolvedEntry } from "./class-resolution.js";
import { resolveField, resolveMethod } from "./member-resolution.js";
import { checkIsCallable, lookUpInstanceMethod, notPublic, selectSpecial } from "./selection.js";
import { constrainFieldUse, constrainMethodUse } from "./signature-constraints.js";

/** From Java 9's class files on, only an initialiser may set a final field. */
const STRICT_FINAL_VERSION = 53;

function incompatible(message: string): JavaError {
  return javaLang("IncompatibleClassChangeError", message);
}

/** The field that an instruction of `user` reads or writes. */
export function* linkFieldEntry(user: Method, index: number, kind: number): Routine<Field> {
  const from = user.holder;
  const { classIndex, name, descriptor } = from.file.pool.member(index);
  const type = resolveLoadedClass(from, classIndex) ?? (yield* resolveClass(from, classIndex));
  if (resolvedEntry(from, index) === 0)
    setResolvedEntry(from, index, (yield* resolveField(from, type, name, descriptor)).address);
  const field = from.area.fieldAt(resolvedEntry(from, index));

  const isStatic = kind === ReferenceKind.getStatic || kind === ReferenceKind.putStatic;
  if (field.isStatic !== isStatic)
    throw incompatible(`Expected ${isStatic ? "" : "non-"}static field ${type.externalName}.${name}`);
  if (kind >= ReferenceKind.putField && field.is(Access.final)) checkFinalUpdate(user, type, field);
  if (from.loader !== field.holder.loader) {
    // HotSpot imposes the constraints last.
    if (isStatic) yield* initialize(field.holder);
    constrainFieldUse(from, field);
  }
  return field;
}

/** The same for a method handle, whose access to a field the library checks. Without `from`, there are no loading constraints. */
export function* linkField(from: JavaClass | null, type: JavaClass, name: string, descriptor: string): Routine<Field> {
  const field = yield* resolveField(null, type, name, descriptor);
  if (from && from.loader !== field.holder.loader) constrainFieldUse(from, field);
  return field;
}

function checkFinalUpdate({ holder, name }: Method, referenced: JavaClass, field: Field): void {
  const initializer = field.isStatic ? "<clinit>" : "<init>";
  if (holder === field.holder && (name === initializer || holder.file.majorVersion < STRICT_FINAL_VERSION)) return;
  const place =
    holder === field.holder
      ? `method (${name}) than the initializer method ${initializer} `
      : `class (${holder.externalName}) than the field's declaring class`;
  const what = `${field.isStatic ? "" : "non-"}static final field ${referenced.externalName}.${field.name}`;
  throw javaLang("IllegalAccessError", `Update to ${what} attempted from a different ${place}`);
}

/** The method that an instruction of `from` calls, or selects by. `type` is the class that the entry names. */
export function* linkMethodEntry(from: JavaClass, index: number, type: JavaClass, kind: number): Routine<Method> {
  const { pool } = from.file;
  const { name, descriptor } = pool.member(index);
  checkReferencedType(type, kind);
  if (type.isInterface !== (pool.tag(index) === Tag.InterfaceMethodref)) {
    const tag = type.isInterface ? "InterfaceMethodref" : "Methodref";
    throw incompatible(`Method '${describeMethod(type, name, descriptor)}' must be ${tag} constant`);
  }
  if (resolvedEntry(from, index) === 0)
    setResolvedEntry(from, index, (yield* resolveMethod(from, type, name, descriptor)).address);
  return useMethod(from, type, from.area.methodAt(resolvedEntry(from, index)), kind);
}

/** The same for a method handle. Without `from`, access is not checked. */
export function* linkMethod(
  from: JavaClass | null,
  type: JavaClass,
  name: string,
  descriptor: string,
  kind: number,
): Routine<Method> {
  checkReferencedType(type, kind);
  const method = useMethod(from ?? type, type, yield* resolveMethod(from, type, name, descriptor), kind);
  if (kind === ReferenceKind.invokeInterface && method.holder !== type) {
    // HotSpot tries a selection in the interface itself, where `Object`'s protected methods hide inherited ones.
    if (lookUpInstanceMethod(type, method)?.is(Access.protected)) throw notPublic(type, method);
  }
  return kind === ReferenceKind.invokeSpecial ? checkIsCallable(type, method) : method;
}

function checkReferencedType(type: JavaClass, kind: number): void {
  if (kind === ReferenceKind.invokeVirtual && type.isInterface)
    throw incompatible(`Found interface ${type.externalName}, but class was expected`);
  if (kind === ReferenceKind.invokeInterface && !type.isInterface)
    throw incompatible(`Found class ${type.externalName}, but interface was expected`);
}

function useMethod(from: JavaClass, type: JavaClass, method: Method, kind: number): Method {
  if (method.isStatic !== (kind === ReferenceKind.invokeStatic)) {
    const instance = type.isInterface ? "Expected instance not static" : "Expecting non-static";
    throw incompatible(`${method.isStatic ? instance : "Expected static"} method '${method.toString()}'`);
  }
  if (kind !== ReferenceKind.invokeSpecial) return method;
  if (type.isInterface && from !== type && !from.interfaces.includes(type) && !isTrustedAccessor(from)) {
    const problem = `is in an indirect superinterface of ${from.externalName}`;
    throw incompatible(`Interface method reference: '${method.toString()}', ${problem}`);
  }
  const selected = selectSpecial(from, type, method);
  if (selected !== method && from.loader !== selected.holder.loader) constrainMethodUse(from, type, selected);
  return selected;
}

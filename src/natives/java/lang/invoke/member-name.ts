/** A resolved `MemberName` holds the address of a method's or a field's record, and flags that say how to use it. */
import { Access } from "../../../../classfile/access-flags.js";
import { ReferenceKind } from "../../../../classfile/constant-pool.js";
import type { Field } from "../../../../classes/field.js";
import type { JavaClass } from "../../../../classes/java-class.js";
import { link } from "../../../../classes/linking/linking.js";
import { linkField, linkMethod } from "../../../../classes/linking/member-use.js";
import type { Method } from "../../../../classes/method.js";
import type { Handle } from "../../../../classes/objects/handle.js";
import { isTrustedFinal } from "../../../../classes/reflected-members.js";
import { javaLang } from "../../../../control/java-error.js";
import type { Routine } from "../../../../control/routine.js";

/** The bits of `MemberName.flags` above the modifiers. */
export const MemberFlag = {
  method: 0x10000,
  constructor: 0x20000,
  field: 0x40000,
  callerSensitive: 0x100000,
  trustedFinal: 0x200000,
  hidden: 0x400000,
} as const;

const KIND_SHIFT = 24;
const KIND_MASK = 0xf;

export function referenceKindOf(member: Handle): number {
  return (member.getInt("flags") >>> KIND_SHIFT) & KIND_MASK;
}

export function isDispatched(kind: number): boolean {
  return kind === ReferenceKind.invokeVirtual || kind === ReferenceKind.invokeInterface;
}

export function isField(member: Handle): boolean {
  return (member.getInt("flags") & MemberFlag.field) !== 0;
}

/** The record that it was resolved to. */
export function targetOf(member: Handle): number {
  const address = member.getInt("vmTarget") >>> 0;
  if (address === 0) throw javaLang("InternalError", "mname not resolved");
  return address;
}

function bind(member: Handle, target: Field | Method, type: JavaClass, flags: number, kind: number): void {
  member.setInt("vmTarget", target.address);
  member.setInt("flags", flags | (kind << KIND_SHIFT));
  member.setObject("clazz", type.mirror);
}

export function bindField(member: Handle, field: Field, isSetter = false): void {
  const flags = field.info.accessFlags | MemberFlag.field | (isTrustedFinal(field) ? MemberFlag.trustedFinal : 0);
  const getter = field.isStatic ? ReferenceKind.getStatic : ReferenceKind.getField;
  const setter = field.isStatic ? ReferenceKind.putStatic : ReferenceKind.putField;
  bind(member, field, field.holder, flags, isSetter ? setter : getter);
}

/** `referenced` is the class in which the method was looked up; null asks for a call of exactly this method. */
export function bindMethod(member: Handle, method: Method, referenced: JavaClass | null): void {
  const { holder } = method;
  const isConstructor = method.name === "<init>";
  const flags =
    method.info.accessFlags |
    (isConstructor ? MemberFlag.constructor : MemberFlag.method) |
    (method.isCallerSensitive ? MemberFlag.callerSensitive : 0);
  if (method.isStatic) return bind(member, method, holder, flags, ReferenceKind.invokeStatic);
  if (!referenced || isConstructor || method.is(Access.private | Access.final) || holder.is(Access.final))
    return bind(member, method, holder, flags, ReferenceKind.invokeSpecial);
  if (!holder.isInterface) return bind(member, method, holder, flags, ReferenceKind.invokeVirtual);
  if (referenced.isInterface) return bind(member, method, holder, flags, ReferenceKind.invokeInterface);
  // The library expects a virtual call to name a class, even when the class has the method from an interface.
  bind(member, method, referenced, flags, ReferenceKind.invokeVirtual);
}

/** `MemberName.type` is a `MethodType`, a `Class` or a descriptor. */
function descriptorOf(type: Handle): string {
  if (type.class.name === "java/lang/String") return type.text;
  if (type.class.name === "java/lang/Class") return type.mirroredClass.descriptor;
  const parameters = type.getObject("ptypes").elements.map((each) => each.mirroredClass.descriptor);
  return `(${parameters.join("")})${type.getObject("rtype").mirroredClass.descriptor}`;
}

/** Resolves as the instruction for its reference kind would (JVMS §5.4.3.5). Without `caller`, access is not checked. */
export function* resolveMemberName(member: Handle, caller: JavaClass | null): Routine {
  const { area } = member;
  const [mirror, nameObject, typeObject] = ["clazz", "name", "type"].map((field) => member.getObject(field));
  const type = mirror.mirroredClass.isArray ? area.bootClass("java/lang/Object") : mirror.mirroredClass;
  const name = nameObject.text;
  const descriptor = descriptorOf(typeObject);
  const kind = referenceKindOf(member);
  yield* link(type);

  if (isField(member)) {
    if (type.isPrimitive) throw javaLang("NoSuchFieldError", "field resolution failed");
    const field = yield* linkField(caller, type, name, descriptor);
    return bindField(member, field, kind >= ReferenceKind.putField);
  }
  const wantsConstructor = (member.getInt("flags") & MemberFlag.constructor) !== 0;
  if (type.isPrimitive || name === "<clinit>" || (wantsConstructor && name !== "<init>"))
    throw javaLang("NoSuchMethodError", "method resolution failed");
  const method = yield* linkMethod(caller, type, name, descriptor, kind);
  bindMethod(member, method, isDispatched(kind) ? type : null);
}

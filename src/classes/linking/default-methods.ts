/**
 * What a type inherits from its superinterfaces for one method. The JVMS searches them anew at each call (§5.4.6).
 * HotSpot settles it once for each type, and gives that type an *overpass*, a method that only throws, where there is no single
 * default method. The two disagree where a class has a private or static method of the same signature, and we follow HotSpot.
 */
import { Access } from "../../classfile/access-flags.js";
import type { NameAndType } from "../../classfile/constant-pool.js";
import { type JavaError, javaLang } from "../../control/java-error.js";
import { ClassTrait } from "../../memory/metadata-layout.js";
import type { JavaClass } from "../java-class.js";
import { createIntrinsicRecord } from "../loading/method-records.js";
import { findMember } from "../members.js";
import { Method } from "../method.js";
import { isVirtual } from "./vtable.js";

/** JVMS §5.4.3.3. */
export function maximallySpecificMethods(type: JavaClass, wanted: NameAndType): Method[] {
  const candidates = superinterfaceMethods(type, wanted);
  return candidates.filter((method) => !candidates.some((other) => other.holder.allInterfaces.has(method.holder)));
}

function superinterfaceMethods(type: JavaClass, wanted: NameAndType): Method[] {
  return Array.from(type.allInterfaces, (each) => virtualMethodIn(each, wanted)).filter(
    (method) => method !== undefined,
  );
}

/** What the type itself declares with that name and descriptor. */
export function methodIn(type: JavaClass, wanted: NameAndType): Method | undefined {
  if (!(wanted instanceof Method)) return type.declaredMethod(wanted.name, wanted.descriptor);
  const record = findMember(type.area.memory, type.address, wanted.address);
  return record === 0 ? undefined : type.area.methodAt(record);
}

export function virtualMethodIn(type: JavaClass, wanted: NameAndType): Method | undefined {
  const method = methodIn(type, wanted);
  return method && isVirtual(method) ? method : undefined;
}

/** The default method or the overpass that is settled in this very type, if any. */
export function inheritedMethod(type: JavaClass, wanted: Method): Method | undefined {
  if (!type.has(ClassTrait.defaultMethods) || !isSettledIn(type, wanted)) return undefined;
  const candidates = maximallySpecificMethods(type, wanted);
  const defaults = candidates.filter((method) => !method.isAbstract);
  if (defaults.length === 1) return defaults[0];
  return candidates.length === 0 ? undefined : overpassOf(type, wanted);
}

function overpassOf(type: JavaClass, { name, descriptor, signature }: Method): Method {
  const known = (type.overpasses ??= new Map<string, Method>()).get(signature);
  if (known) return known;
  const overpass = type.addMethod({
    accessFlags: Access.public | Access.abstract,
    name,
    descriptor,
    attributes: [],
    code: null,
  });
  createIntrinsicRecord(overpass);
  type.overpasses.set(signature, overpass);
  return overpass;
}

/** Whether the type has a choice to make: its own interfaces bring the method, or it revises a superclass's choice. */
function isSettledIn(type: JavaClass, wanted: Method): boolean {
  // Of `Object`'s methods, an interface has only the public ones.
  if (type.isInterface)
    return !virtualMethodIn(type, wanted) && !virtualMethodIn(type.superclass!, wanted)?.is(Access.public);
  const declarations = [];
  for (let each: JavaClass | null = type; each; each = each.superclass) {
    const method = methodIn(each, wanted);
    if (method && isVirtual(method)) return false;
    if (method) declarations.push(method);
  }
  if (declarations.length === 0) return true;
  const inherited = [];
  for (let each = type.superclass; each; each = each.superclass) inherited.push(inheritedMethod(each, wanted));
  const isBrought = type.interfaces.some(
    (each) => virtualMethodIn(each, wanted) ?? superinterfaceMethods(each, wanted)[0],
  );
  if (isBrought && !inherited.some((method) => method?.isOverpass)) return true;
  const isRevised = inherited.some(Boolean) || declarations.some(({ holder, isStatic }) => isStatic && holder !== type);
  return isRevised && declarations[0].isStatic;
}

/** What calling an overpass throws. */
export function overpassError({ holder, name, descriptor, signature }: Method): JavaError {
  const wanted = { name, descriptor };
  if (maximallySpecificMethods(holder, wanted).every((method) => method.isAbstract))
    return javaLang("AbstractMethodError", `Method ${holder.name}.${signature} is abstract`);
  const names = superinterfaceMethods(holder, wanted).map((method) => `${method.holder.name}.${method.name}`);
  return javaLang("IncompatibleClassChangeError", `Conflicting default methods: ${names.join(" ")}`);
}

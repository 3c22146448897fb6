// Which members of a class JavaScript sees.
import { call, type CallArgument } from "../../classes/calls.js";
import type { Field } from "../../classes/field.js";
import type { JavaClass } from "../../classes/java-class.js";
import { selectMethod } from "../../classes/linking/selection.js";
import type { Method } from "../../classes/method.js";
import type { Handle } from "../../classes/objects/handle.js";
import type { ResultOf } from "../../classes/objects/values.js";
import { Access } from "../../classfile/access-flags.js";
import { javaLang } from "../../control/java-error.js";
import type { Routine } from "../../control/routine.js";

export const CONSTRUCTOR = "<init>";

const supertypesOf = (type: JavaClass): JavaClass[] => {
  const classes = [];
  for (let each: JavaClass | null = type; each; each = each.superclass) classes.push(each);
  return [...classes, ...type.allInterfaces];
};

/** The public methods, declared or inherited, by name. One that is overridden or hidden is left out. */
export function methodsOf(type: JavaClass, isStatic: boolean): Map<string, Method[]> {
  const byName = new Map<string, Method[]>();
  const seen = new Set<string>();
  for (const holder of supertypesOf(type)) {
    for (const method of holder.methods) {
      const { name, descriptor } = method;
      const isOfClass = method.isStatic || name === CONSTRUCTOR;
      if (!method.is(Access.public) || method.is(Access.synthetic) || isOfClass !== isStatic) continue;
      if (holder !== type && (name === CONSTRUCTOR || (isStatic && holder.isInterface))) continue;
      const key = name + descriptor.slice(0, descriptor.indexOf(")"));
      if (seen.has(key)) continue;
      seen.add(key);
      byName.set(name, [...(byName.get(name) ?? []), method]);
    }
  }
  return byName;
}

export function fieldsOf(type: JavaClass, isStatic: boolean): Map<string, Field> {
  const fields = supertypesOf(type).flatMap((holder) => holder.fields);
  const visible = fields.filter((field) => field.is(Access.public) && field.isStatic === isStatic && !field.isInjected);
  // The nearest declaration comes last, and so stays.
  return new Map(visible.reverse().map((field) => [field.name, field]));
}

/** The methods that a class which implements the interface could declare, with `Object`'s. */
export function overridableMethodsOf(type: JavaClass): Method[] {
  const all = [type.area.bootClass("java/lang/Object"), type, ...type.allInterfaces].flatMap((each) => each.methods);
  return all.filter(
    (method) => method.is(Access.public) && !method.is(Access.static | Access.final) && method.name !== CONSTRUCTOR,
  );
}

/** Those that it must declare (JLS §9.8). */
export function abstractMethodsOf(type: JavaClass): Method[] {
  const methods = overridableMethodsOf(type);
  const implemented = (wanted: Method) => (other: Method) =>
    !other.isAbstract &&
    other.signature === wanted.signature &&
    (!other.holder.isInterface || other.holder.isSubtypeOf(wanted.holder));
  return methods.filter((method) => method.isAbstract && !methods.some(implemented(method)));
}

/** Calls a method of one of the library's interfaces on an object that implements it. */
export function* callInterface<Signature extends string>(
  receiver: Handle,
  interfaceName: string,
  signature: Signature,
  ...args: readonly CallArgument[]
): Routine<ResultOf<Signature>> {
  const type = receiver.area.bootClass(interfaceName);
  if (!receiver.class.isSubtypeOf(type))
    throw javaLang("ClassCastException", `${receiver.class.typeName} is no ${type.typeName}`);
  return (yield* call(selectMethod(receiver.class, type.method(signature)), receiver, ...args)) as ResultOf<Signature>;
}

/** Remembers a fact about each class, until the class is unloaded. */
export function perClass<Fact>(find: (type: JavaClass) => Fact): (type: JavaClass) => Fact {
  const facts = new WeakMap<JavaClass, Fact>();
  return (type) => {
    const known = facts.get(type);
    if (known !== undefined || facts.has(type)) return known!;
    const fact = find(type);
    facts.set(type, fact);
    return fact;
  };
}

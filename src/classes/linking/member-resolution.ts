import { Access } from "../../classfile/access-flags.js";
import { Tag } from "../../classfile/constant-pool.js";
import { type JavaError, javaLang } from "../../control/java-error.js";
import type { Routine } from "../../control/routine.js";
import type { Field } from "../field.js";
import { ClassState, type JavaClass } from "../java-class.js";
import { describeMethod, type Method } from "../method.js";
import { describeLocations, isMemberAccessible } from "./access-control.js";
import { nestHostOf, resolveClass, resolvedEntry, resolveOnce } from "./class-resolution.js";
import { link } from "./linking.js";
import { maximallySpecificMethods, selectDefaultMethod } from "./selection.js";

/** JVMS §5.4.3.2, for an entry of the constant pool. */
export function* resolveFieldEntry(from: JavaClass, index: number): Routine<Field> {
  const address =
    resolvedEntry(from, index) ||
    (yield* resolveOnce(from, index, function* () {
      const { classIndex, name, descriptor } = from.file.pool.member(index);
      return (yield* resolveField(from, yield* resolveClass(from, classIndex), name, descriptor)).address;
    }));
  return from.area.fieldAt(address);
}

/** JVMS §5.4.3.3 and §5.4.3.4, for an entry of the constant pool. */
export function* resolveMethodEntry(from: JavaClass, index: number): Routine<Method> {
  const address =
    resolvedEntry(from, index) ||
    (yield* resolveOnce(from, index, function* () {
      const { pool } = from.file;
      const { classIndex, name, descriptor } = pool.member(index);
      const type = yield* resolveClass(from, classIndex);
      return (yield* resolveMethod(from, type, name, descriptor, pool.tag(index) === Tag.InterfaceMethodref)).address;
    }));
  return from.area.methodAt(address);
}

/** Without `from`, neither access nor loading constraints are checked. */
export function* resolveField(
  from: JavaClass | null,
  type: JavaClass,
  name: string,
  descriptor: string,
): Routine<Field> {
  const field = lookUpField(type, name, descriptor);
  if (!field) throw javaLang("NoSuchFieldError", name);
  if (!from || from === field.holder) return field;
  const { holder } = field;
  if (!isMemberAccessible(from, type, holder, field.info.accessFlags) && !(yield* isPrivateToNest(from, field))) {
    throw accessError(from, field, `field ${holder.externalName}.${name}`);
  }
  from.area.constraints.require(descriptor, from, holder, (className) => {
    const loaders = `the class loader ${from.loader.description} of the current class, ${from.externalName}, and the class loader ${holder.loader.description} for the field's defining class, ${holder.externalName},`;
    return `loader constraint violation: when resolving field "${name}" of type ${className}, ${loaders} have different Class objects for type ${className} (${describeLocations(from, holder, true)})`;
  });
  return field;
}

function lookUpField(type: JavaClass, name: string, descriptor: string): Field | undefined {
  const declaredIn = (each: JavaClass): Field | undefined =>
    each.fields.find((field) => field.name === name && field.descriptor === descriptor && !field.isInjected);
  const visited = new Set<JavaClass>();
  const search = (each: JavaClass): Field | undefined => {
    if (visited.has(each)) return undefined;
    visited.add(each);
    let field = declaredIn(each);
    for (const parent of each.interfaces) field ??= search(parent);
    return field ?? (each.superclass ? search(each.superclass) : undefined);
  };
  return declaredIn(type) ?? search(type);
}

/** Without `from`, neither access nor loading constraints are checked. The method's class is linked on return. */
export function* resolveMethod(
  from: JavaClass | null,
  type: JavaClass,
  name: string,
  descriptor: string,
  inInterface: boolean,
): Routine<Method> {
  if (type.isInterface !== inInterface) {
    const [found, expected] = inInterface ? ["class", "interface"] : ["interface", "class"];
    throw javaLang("IncompatibleClassChangeError", `Found ${found} ${type.externalName}, but ${expected} was expected`);
  }
  const method = lookUpMethod(type, name + descriptor);
  if (!method || (name === "<init>" && method.holder !== type)) {
    throw javaLang("NoSuchMethodError", `'${describeMethod(`${type.externalName}.${name}`, descriptor)}'`);
  }
  const { holder } = method;
  if (from && from !== holder) {
    const flags = type.isArray && name === "clone" ? Access.public : method.info.accessFlags;
    if (!isMemberAccessible(from, type, holder, flags) && !(yield* isPrivateToNest(from, method))) {
      throw accessError(from, method, `method '${method.toString()}'`);
    }
    from.area.constraints.require(descriptor, from, holder, (className) => {
      const loaders = `the class loader ${from.loader.description} of the current class, ${from.name}, and the class loader ${holder.loader.description} for the method's defining class, ${holder.name},`;
      return `loader constraint violation: when resolving ${inInterface ? "interface " : ""}method '${method.toString()}' ${loaders} have different Class objects for the type ${className} used in the signature (${describeLocations(from, holder, true)})`;
    });
  }
  if (holder.state === ClassState.loaded) yield* link(holder);
  return method;
}

function lookUpMethod(type: JavaClass, signature: string): Method | undefined {
  const method = type.findMethod(signature);
  // Of `Object`'s methods, an interface has only the public ones.
  if (method && (!type.isInterface || method.holder === type || (method.is(Access.public) && !method.isStatic)))
    return method;
  const candidates = maximallySpecificMethods(type, signature);
  return candidates.find((candidate) => !candidate.isAbstract) ?? candidates[0];
}

function* isPrivateToNest(from: JavaClass, member: Field | Method): Routine<boolean> {
  return member.is(Access.private) && (yield* nestHostOf(from)) === (yield* nestHostOf(member.holder));
}

function accessError(from: JavaClass, member: Field | Method, what: string): JavaError {
  const modifiers = (["abstract", "protected", "private"] as const).filter((name) => member.is(Access[name]));
  const message = `class ${from.externalName} tried to access ${[...modifiers, what].join(" ")} (${describeLocations(from, member.holder)})`;
  return javaLang("IllegalAccessError", message);
}

/** The method that `invokespecial` runs (JVMS §6.5), given the class that its reference names. */
export function selectSpecial(from: JavaClass, referenced: JavaClass, resolved: Method): Method {
  if (resolved.name === "<init>") return resolved;
  const isSuperCall = !referenced.isInterface && from !== referenced && from.isSubclassOf(referenced);
  const start = isSuperCall ? from.superclass! : referenced;
  let selected = start.findMethod(resolved.signature);
  if (!selected || (start.isInterface && selected !== resolved))
    selected = selectDefaultMethod(start, resolved.signature);
  if (selected?.isStatic) throw staticnessError(selected);
  if (!selected || selected.isAbstract) throw javaLang("AbstractMethodError", `'${(selected ?? resolved).toString()}'`);
  return selected;
}

/** For a member that is static where it should not be, or the other way round. */
export function staticnessError(member: Field | Method): JavaError {
  const expected = member.isStatic ? "non-static" : "static";
  const message =
    "signature" in member
      ? `${member.isStatic ? "Expecting" : "Expected"} ${expected} method '${member.toString()}'`
      : `Expected ${expected} field ${member.holder.externalName}.${member.name}`;
  return javaLang("IncompatibleClassChangeError", message);
}

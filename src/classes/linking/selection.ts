import { Access } from "../../classfile/access-flags.js";
import type { NameAndType } from "../../classfile/constant-pool.js";
import { type JavaError, javaLang } from "../../control/java-error.js";
import { ClassRecord, ClassTrait, Dispatch, MethodRecord } from "../../memory/metadata-layout.js";
import type { JavaClass } from "../java-class.js";
import { describeMethod, type Method } from "../method.js";
import { explainsInterfaceCalls } from "../reworded-messages.js";
import { isVirtual } from "./vtable.js";

/** What made a call. It is asked only to word an error. */
export type CallOrigin = "invokeinterface" | "method handle" | "other";

/** JVMS §5.4.6. The receiver's class is linked. Throws the errors that `invokevirtual` and `invokeinterface` name. */
export function selectMethod(receiver: JavaClass, resolved: Method, originOf?: () => CallOrigin): Method {
  const offset = resolved.word(MethodRecord.vtableOffset);
  if (offset === Dispatch.direct) return resolved;
  const { area } = receiver;
  const selected =
    offset === Dispatch.lookup
      ? selectInterfaceMethod(receiver, resolved, originOf)
      : area.methodAt(area.memory.word(receiver.word(ClassRecord.vtable) + offset));
  if (selected && !selected.isAbstract) return selected;
  const origin = originOf?.() ?? "other";
  const explains = !selected && (origin === "other" || explainsInterfaceCalls(receiver));
  const error = explains ? defaultMethodError(receiver, resolved) : null;
  throw (
    error ??
    (origin === "method handle" ? javaLang("AbstractMethodError") : abstractMethodError(receiver, resolved, selected))
  );
}

function selectInterfaceMethod(receiver: JavaClass, resolved: Method, originOf?: () => CallOrigin): Method | undefined {
  if (!receiver.isSubtypeOf(resolved.holder)) throw notImplemented(receiver, resolved.holder);
  const selected = implementationOf(receiver, resolved);
  if (!selected || selected.is(Access.public)) return selected;
  if (originOf?.() === "method handle") throw javaLang("IllegalAccessError");
  throw javaLang("IllegalAccessError", `'${describeMethod(receiver, selected.name, selected.descriptor)}'`);
}

/** The nearest declaration in a class that can implement an interface's method, or else the default method. */
export function implementationOf(type: JavaClass, wanted: NameAndType): Method | undefined {
  for (let each: JavaClass | null = type; each; each = each.superclass) {
    const method = each.declaredMethod(wanted.name, wanted.descriptor);
    if (method && isVirtual(method)) return method;
  }
  return soleDefaultMethod(type, wanted);
}

/** The method that `invokespecial` runs (JVMS §6.5), given the class that its reference names. */
export function selectSpecial(from: JavaClass, referenced: JavaClass, resolved: Method): Method {
  const { name, descriptor } = resolved;
  if (name === "<init>" || resolved.isIntrinsic) return resolved;
  const isSuperCall = !referenced.isInterface && from !== referenced && from.isSubclassOf(referenced);
  const start = isSuperCall ? from.superclass! : referenced;
  let selected = start.findMethod(name, descriptor);
  while (selected?.isStatic) selected = selected.holder.superclass?.findMethod(name, descriptor);
  if (!selected || (start.isInterface && selected !== resolved)) selected = soleDefaultMethod(start, resolved);
  if (selected && !selected.isAbstract) return selected;
  if (selected) throw javaLang("AbstractMethodError", `'${describeMethod(referenced, name, descriptor)}'`);
  throw defaultMethodError(start, resolved) ?? javaLang("AbstractMethodError", `'${resolved.toString()}'`);
}

/** JVMS §5.4.3.3. */
export function maximallySpecificMethods(type: JavaClass, wanted: NameAndType): Method[] {
  const candidates = superinterfaceMethods(type, wanted);
  return candidates.filter((method) => !candidates.some((other) => other.holder.allInterfaces.has(method.holder)));
}

function superinterfaceMethods(type: JavaClass, wanted: NameAndType): Method[] {
  const methods = [];
  for (const each of type.allInterfaces) {
    const method = each.declaredMethod(wanted.name, wanted.descriptor);
    if (method && isVirtual(method)) methods.push(method);
  }
  return methods;
}

function soleDefaultMethod(type: JavaClass, wanted: NameAndType): Method | undefined {
  const defaults = maximallySpecificMethods(type, wanted).filter((method) => !method.isAbstract);
  return defaults.length === 1 ? defaults[0] : undefined;
}

/** Why a class that inherits some default methods has none to select for this one. */
function defaultMethodError(type: JavaClass, wanted: Method): JavaError | null {
  if (!type.has(ClassTrait.defaultMethods)) return null;
  if (maximallySpecificMethods(type, wanted).every((method) => method.isAbstract))
    return javaLang("AbstractMethodError", `Method ${type.name}.${wanted.signature} is abstract`);
  const names = superinterfaceMethods(type, wanted).map((method) => `${method.holder.name}.${method.name}`);
  return javaLang("IncompatibleClassChangeError", `Conflicting default methods: ${names.join(" ")}`);
}

export function notImplemented(receiver: JavaClass, wanted: JavaClass): JavaError {
  const message = `Class ${receiver.externalName} does not implement the requested interface ${wanted.externalName}`;
  return javaLang("IncompatibleClassChangeError", message);
}

export function abstractMethodError(receiver: JavaClass, resolved: Method, selected?: Method): JavaError {
  const { holder } = resolved;
  const method = `${resolved.isAbstract ? "abstract " : ""}${describeMethod(null, resolved.name, resolved.descriptor)}`;
  const other = selected && selected !== resolved ? ` Selected method is 'abstract ${selected.toString()}'.` : "";
  const problem = `does not define or inherit an implementation of the resolved method '${method}'`;
  return javaLang(
    "AbstractMethodError",
    `Receiver class ${receiver.externalName} ${problem} of ${holder.kindName} ${holder.externalName}.${other}`,
  );
}

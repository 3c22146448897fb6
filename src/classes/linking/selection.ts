import { Access } from "../../classfile/access-flags.js";
import { type JavaError, javaLang } from "../../control/java-error.js";
import { ClassRecord, Dispatch, MethodRecord } from "../../memory/metadata-layout.js";
import type { JavaClass } from "../java-class.js";
import { describeMethod, type Method } from "../method.js";

/** JVMS §5.4.6. The receiver's class is linked. Throws the errors that `invokevirtual` and `invokeinterface` name. */
export function selectMethod(receiver: JavaClass, resolved: Method): Method {
  const offset = resolved.word(MethodRecord.vtableOffset);
  if (offset === Dispatch.direct) return resolved;
  const { area } = receiver;
  const selected =
    offset === Dispatch.lookup
      ? selectInterfaceMethod(receiver, resolved)
      : area.methodAt(area.memory.word(receiver.word(ClassRecord.vtable) + offset));
  if (!selected || selected.isAbstract) throw abstractMethodError(receiver, resolved, selected);
  return selected;
}

function selectInterfaceMethod(receiver: JavaClass, resolved: Method): Method | undefined {
  if (!receiver.isSubtypeOf(resolved.holder)) throw notImplemented(receiver, resolved.holder);
  for (let type: JavaClass | null = receiver; type; type = type.superclass) {
    const method = type.declaredMethod(resolved.signature);
    if (!method || method.is(Access.private | Access.static)) continue;
    if (!method.is(Access.public))
      throw javaLang(
        "IllegalAccessError",
        `'${describeMethod(`${receiver.externalName}.${method.name}`, method.descriptor)}'`,
      );
    return method;
  }
  return selectDefaultMethod(receiver, resolved.signature);
}

/** The one maximally-specific superinterface method that is not abstract. */
export function selectDefaultMethod(type: JavaClass, signature: string): Method | undefined {
  const defaults = maximallySpecificMethods(type, signature).filter((method) => !method.isAbstract);
  if (defaults.length <= 1) return defaults[0];
  const names = defaults.map((method) => `${method.holder.name}.${method.name}`);
  throw javaLang("IncompatibleClassChangeError", `Conflicting default methods: ${names.join(" ")}`);
}

/** JVMS §5.4.3.3. */
export function maximallySpecificMethods(type: JavaClass, signature: string): Method[] {
  const candidates: Method[] = [];
  for (const each of type.allInterfaces) {
    const method = each.declaredMethod(signature);
    if (method && !method.is(Access.private | Access.static)) candidates.push(method);
  }
  return candidates.filter((method) => !candidates.some((other) => other.holder.allInterfaces.has(method.holder)));
}

export function notImplemented(receiver: JavaClass, wanted: JavaClass): JavaError {
  const message = `Class ${receiver.externalName} does not implement the requested interface ${wanted.externalName}`;
  return javaLang("IncompatibleClassChangeError", message);
}

export function abstractMethodError(receiver: JavaClass, resolved: Method, selected?: Method): JavaError {
  const { holder } = resolved;
  const kind = holder.isInterface ? "interface" : holder.is(Access.abstract) ? "abstract class" : "class";
  const method = `${resolved.isAbstract ? "abstract " : ""}${describeMethod(resolved.name, resolved.descriptor)}`;
  const other = selected && selected !== resolved ? ` Selected method is 'abstract ${selected.toString()}'.` : "";
  const problem = `does not define or inherit an implementation of the resolved method '${method}'`;
  return javaLang(
    "AbstractMethodError",
    `Receiver class ${receiver.externalName} ${problem} of ${kind} ${holder.externalName}.${other}`,
  );
}

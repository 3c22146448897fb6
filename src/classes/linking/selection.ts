import { Access } from "../../classfile/access-flags.js";
import type { NameAndType } from "../../classfile/constant-pool.js";
import { type JavaError, javaLang } from "../../control/java-error.js";
import { ClassRecord, Dispatch, MethodRecord } from "../../memory/metadata-layout.js";
import type { JavaClass } from "../java-class.js";
import { describeMethod, type Method } from "../method.js";
import { explainsInterfaceCalls } from "../reworded-messages.js";
import { inheritedMethod, methodIn, overpassError, virtualMethodIn } from "./default-methods.js";
import { canOverride, overridesTransitively } from "./vtable.js";

/** The instruction or the method handle intrinsic that makes a call. "other" is reflection, JNI or the VM itself. */
export type CallOrigin = "invokevirtual" | "invokeinterface" | "linkToVirtual" | "linkToInterface" | "other";

/** JVMS §5.4.6. The receiver's class is linked. Throws the errors that `invokevirtual` and `invokeinterface` name. */
export function selectMethod(receiver: JavaClass, resolved: Method, origin: CallOrigin = "other"): Method {
  const offset = resolved.word(MethodRecord.vtableOffset);
  if (offset === Dispatch.direct) return resolved;
  const selected =
    offset === Dispatch.lookup ? selectByLookup(receiver, resolved, origin) : vtableEntry(receiver, offset);
  if (selected && !selected.isAbstract) return selected;
  const isInterfaceCall = origin === "invokeinterface" || origin === "linkToInterface";
  if (selected?.isOverpass && (!isInterfaceCall || explainsInterfaceCalls(receiver))) throw overpassError(selected);
  if (origin.startsWith("linkTo")) throw javaLang("AbstractMethodError");
  throw abstractMethodError(receiver, resolved, selected?.isOverpass ? undefined : selected);
}

/** The method that every kind of call selects, which may therefore be cached or inlined. Null if they differ or one throws. */
export function commonSelection(receiver: JavaClass, resolved: Method): Method | null {
  const offset = resolved.word(MethodRecord.vtableOffset);
  if (offset === Dispatch.direct) return resolved;
  const selected =
    offset === Dispatch.lookup ? lookUpInstanceMethod(receiver, resolved) : vtableEntry(receiver, offset);
  if (!selected || selected.isAbstract || (resolved.is(Access.public) && !selected.is(Access.public))) return null;
  if (offset !== Dispatch.lookup) return selected;
  const isSame = selected.holder.isInterface || slotOccupant(receiver, resolved) === selected;
  return isSame && receiver.isSubtypeOf(resolved.holder) ? selected : null;
}

/** The same for the JIT, which may ask about any class. */
export function selectQuietly(receiver: JavaClass, resolved: Method): Method | null {
  const canReceive = receiver.word(ClassRecord.vtable) !== 0 && receiver.isSubtypeOf(resolved.holder);
  return canReceive ? commonSelection(receiver, resolved) : null;
}

function vtableEntry(type: JavaClass, offset: number): Method {
  return type.area.methodAt(type.area.memory.word(type.word(ClassRecord.vtable) + offset));
}

/** Only a call through an interface requires the method to be public. */
function selectByLookup(receiver: JavaClass, resolved: Method, origin: CallOrigin): Method | undefined {
  if (!receiver.isSubtypeOf(resolved.holder)) throw notImplemented(receiver, resolved.holder);
  const isObjects = virtualMethodIn(resolved.holder.superclass!, resolved)?.is(Access.public);
  if (origin === "invokevirtual" || origin === "linkToVirtual" || (isObjects && origin === "linkToInterface"))
    return slotOccupant(receiver, resolved);
  const selected = lookUpInstanceMethod(receiver, resolved);
  if (!selected || selected.is(Access.public)) return isObjects ? slotOccupant(receiver, resolved) : selected;
  throw origin === "linkToInterface" ? javaLang("IllegalAccessError") : notPublic(receiver, selected);
}

/** What a vtable's slot for an interface's method would hold. Ours have no such slots. */
export function slotOccupant(type: JavaClass, wanted: Method): Method | undefined {
  const declared = virtualMethodIn(type, wanted);
  if (!declared)
    return inheritedMethod(type, wanted) ?? (type.superclass ? slotOccupant(type.superclass, wanted) : undefined);
  if (overridesTransitively(type)) return declared;
  const previous = type.superclass ? slotOccupant(type.superclass, wanted) : undefined;
  return !previous || canOverride(type, previous.address) ? declared : previous;
}

/** The nearest instance method in a class, or else what the type has from its interfaces. */
export function lookUpInstanceMethod(type: JavaClass, wanted: Method, seesPrivate = false): Method | undefined {
  // A superclass's overpass is seen only just above a static method.
  let seesOverpass = false;
  const own = inheritedMethod(type, wanted);
  for (let each: JavaClass | null = type; each; each = each.superclass) {
    const inherited = each === type ? own : seesOverpass ? inheritedMethod(each, wanted) : undefined;
    if (inherited?.isOverpass) return inherited;
    const method = methodIn(each, wanted);
    const isSeen = method !== undefined && (seesPrivate || !method.is(Access.private));
    if (isSeen && !method.isStatic) return method;
    seesOverpass = isSeen;
  }
  return own;
}

/** The method that `invokespecial` runs (JVMS §6.5), given the class that its reference names. It may be abstract. */
export function selectSpecial(from: JavaClass, referenced: JavaClass, resolved: Method): Method {
  if (resolved.name === "<init>" || resolved.isIntrinsic) return resolved;
  if (referenced.isInterface || from === referenced || !from.isSubclassOf(referenced)) {
    const isInherited = resolved.holder.isInterface && resolved.holder !== referenced;
    return (isInherited ? inheritedMethod(referenced, resolved) : undefined) ?? resolved;
  }
  const selected = lookUpInstanceMethod(from.superclass!, resolved, true);
  if (!selected) throw javaLang("AbstractMethodError", `'${resolved.toString()}'`);
  return selected;
}

/** An abstract method fails when an `invokespecial` of it is linked, and an overpass only when it is called. */
export function checkIsCallable(referenced: JavaClass, selected: Method): Method {
  if (!selected.isAbstract || selected.isOverpass) return selected;
  throw javaLang("AbstractMethodError", `'${describeMethod(referenced, selected.name, selected.descriptor)}'`);
}

export function notImplemented(receiver: JavaClass, wanted: JavaClass): JavaError {
  const message = `Class ${receiver.externalName} does not implement the requested interface ${wanted.externalName}`;
  return javaLang("IncompatibleClassChangeError", message);
}

export function notPublic(receiver: JavaClass, { name, descriptor }: NameAndType): JavaError {
  return javaLang("IllegalAccessError", `'${describeMethod(receiver, name, descriptor)}'`);
}

/** For an `invokespecial` in the interface `current`. */
export function wrongReceiver(receiver: JavaClass, current: JavaClass): JavaError {
  const problem = `must be the current class or a subtype of interface ${current.externalName}`;
  return javaLang("IllegalAccessError", `Receiver class ${receiver.externalName} ${problem}`);
}

export function abstractMethodError(receiver: JavaClass, resolved: Method, selected?: Method): JavaError {
  if (resolved.isOverpass) return overpassError(resolved);
  const { holder } = resolved;
  const method = `${resolved.isAbstract ? "abstract " : ""}${describeMethod(null, resolved.name, resolved.descriptor)}`;
  const other = selected && selected !== resolved ? ` Selected method is 'abstract ${selected.toString()}'.` : "";
  const problem = `does not define or inherit an implementation of the resolved method '${method}'`;
  return javaLang(
    "AbstractMethodError",
    `Receiver class ${receiver.externalName} ${problem} of ${holder.kindName} ${holder.externalName}.${other}`,
  );
}

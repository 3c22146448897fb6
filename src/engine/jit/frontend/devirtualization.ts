import type { JavaClass } from "../../../classes/java-class.js";
import type { Method } from "../../../classes/method.js";
import { LibraryGlobals } from "../../../memory/globals.js";
import { Dispatch } from "../../../memory/metadata-layout.js";
import type { Node } from "../ir/node.js";
import { HeapConstant } from "../vm-interface/symbols.js";
import type { JavaBuilder } from "./java-builder.js";

/** What a virtual call selects for a receiver of exactly this class. Null if it would throw, which is left to the general path. */
export function targetFor(
  { vm }: JavaBuilder,
  receiver: JavaClass,
  resolved: Method,
  named: JavaClass | null,
): Method | null {
  return named && !vm.ask("isSubtype", receiver, named) ? null : vm.ask("select", receiver, resolved);
}

/** Class hierarchy analysis: whether all subclasses of the method's class select it. */
export function isLeaf({ vm }: JavaBuilder, method: Method): boolean {
  if (method.isAbstract || method.holder.isInterface) return false;
  return vm.ask("vtableOffset", method) === Dispatch.direct || vm.ask("isNeverOverridden", method) !== null;
}

/** The one method that a virtual call can select, going by the receiver's type and the class hierarchy. */
export function soleTarget(b: JavaBuilder, resolved: Method, named: JavaClass | null, receiver: Node): Method | null {
  const exactClass = b.exactClassOf(receiver);
  if (exactClass) return targetFor(b, exactClass, resolved, named);
  if (!named && isLeaf(b, resolved)) return resolved;
  for (const bound of b.bounds.of(receiver)) {
    const target = bound.isInterface || bound.isArray ? null : targetFor(b, bound, resolved, named);
    if (target && isLeaf(b, target)) return target;
  }
  return null;
}

/** The method that a constant `MethodHandle`, or else a constant `MemberName`, calls. */
export function methodBehind(b: JavaBuilder, constant: Node, isHandle: boolean): Method | null {
  const { vm } = b;
  let object: unknown = b.constantLoads.entityOf(constant);
  let type = object instanceof HeapConstant ? b.exactClassOf(constant) : null;
  // Past a cast that always fails, it may be any object.
  while (type && type.name !== (isHandle ? "java/lang/invoke/MethodHandle" : "java/lang/invoke/MemberName"))
    type = type.superclass;
  if (!type) return null;
  const offsetIn = (global: number): number => vm.ask("globalWord", vm.method, global) as number;
  for (const global of isHandle ? [LibraryGlobals.handleFormOffset, LibraryGlobals.formEntryOffset] : [])
    if (object instanceof HeapConstant) object = vm.ask("reference", object, offsetIn(global), 1);
  return object instanceof HeapConstant
    ? vm.ask("methodAt", object, offsetIn(LibraryGlobals.memberTargetOffset))
    : null;
}

/** Where linking imposes loading constraints (JVMS §5.4.2 and §5.4.3), and how HotSpot words each violation. */
import { Access } from "../../classfile/access-flags.js";
import { externalName, typeName } from "../../classfile/descriptors.js";
import { ClassRecord, MemberRecord, MethodRecord } from "../../memory/metadata-layout.js";
import type { Field } from "../field.js";
import type { JavaClass } from "../java-class.js";
import { findMember, isVirtualRecord, namesOutsideJava } from "../members.js";
import { describeMethod, type Method } from "../method.js";
import { describeDelegation } from "./access-control.js";
import { inheritedMethod, virtualMethodIn } from "./default-methods.js";
import { lookUpInstanceMethod, slotOccupant } from "./selection.js";
import { canOverride } from "./vtable.js";

function loaderOf(type: JavaClass): string {
  return `the class loader ${type.loader.description}`;
}

function disagree(name: string, one: JavaClass, other: JavaClass): string {
  return `have different Class objects for the type ${name} used in the signature (${describeDelegation(one, other)})`;
}

export function constrainFieldUse(from: JavaClass, { holder, name, descriptor }: Field): void {
  from.area.constraints.require(descriptor, from, holder, () => {
    const type = typeName(descriptor);
    return (
      `: when resolving field "${name}" of type ${type}, ${loaderOf(from)} of the current class, ${from.externalName}, ` +
      `and ${loaderOf(holder)} for the field's defining ${holder.kindName}, ${holder.externalName}, ` +
      `have different Class objects for type ${type} (${describeDelegation(from, holder)})`
    );
  });
}

export function constrainMethodUse(from: JavaClass, referenced: JavaClass, { holder, name, descriptor }: Method): void {
  from.area.constraints.require(
    descriptor,
    from,
    holder,
    (className) =>
      `: when resolving ${referenced.isInterface ? "interface " : ""}method '${describeMethod(referenced, name, descriptor)}' ` +
      `${loaderOf(from)} of the current class, ${from.name}, ` +
      `and ${loaderOf(holder)} for the method's defining class, ${holder.name}, ${disagree(className, from, holder)}`,
  );
}

/** A method and one that it overrides or implements must mean the same classes by the names in their descriptor. */
export function constrainOverriding(type: JavaClass): void {
  if (type.isInterface) return;
  const { area } = type;
  const { memory } = area;
  const supertypes = [type];
  for (let parent = type.superclass; parent; parent = parent.superclass) supertypes.push(parent);
  for (const parent of type.allInterfaces) supertypes.push(parent);
  // Most often the only other loader is the bootstrap loader, and its types here name nothing outside `java.*`.
  const isAgreed = (each: JavaClass) =>
    each.loader === type.loader || (each.loader.isBootstrap && constrainedMethods(each).length === 0);
  if (supertypes.every(isAgreed)) return;
  for (let parent = type.superclass; parent; parent = parent.superclass) {
    if (parent.loader === type.loader) continue;
    for (const method of constrainedMethods(type)) {
      const other = findMember(memory, parent.address, method);
      if (other !== 0 && isVirtualRecord(memory, other) && canOverride(type, other))
        constrainOverrider(area.methodAt(method), parent);
    }
  }
  if (supertypes.some(({ loader }) => loader !== type.loader && !loader.isBootstrap)) constrainInterfaceSlots(type);
  for (const parent of type.allInterfaces) {
    for (const method of constrainedMethods(parent)) {
      if (!isDeclaredElsewhere(supertypes, parent, method)) continue;
      const wanted = area.methodAt(method);
      const selected = lookUpInstanceMethod(type, wanted);
      if (selected?.is(Access.public) && !selected.isAbstract) constrainImplementation(type, wanted, selected);
    }
  }
}

/** What the superclass has only from its interfaces can be overridden too, even by a method that is abstract or not public. */
function constrainInterfaceSlots(type: JavaClass): void {
  const superclass = type.superclass!;
  for (const parent of superclass.allInterfaces) {
    for (const method of constrainedMethods(parent)) {
      const wanted = type.area.methodAt(method);
      const overrider = virtualMethodIn(type, wanted) ?? inheritedMethod(type, wanted);
      if (!overrider || overrider.isOverpass) continue;
      const { holder, isOverpass } = slotOccupant(superclass, wanted) ?? firstDeclaration(superclass, wanted)!;
      if (holder.isInterface || isOverpass) constrainOverrider(overrider, holder);
    }
  }
}

/** The interface's method for which the topmost class made a slot. */
function firstDeclaration({ superclass, interfaces }: JavaClass, wanted: Method): Method | undefined {
  const inherited = superclass && firstDeclaration(superclass, wanted);
  const own = interfaces.flatMap((each) => [each, ...each.allInterfaces]);
  return inherited ?? own.map((each) => virtualMethodIn(each, wanted)).find(Boolean);
}

/** The records of a class's virtual methods whose descriptors name a class on which loaders may disagree. */
function constrainedMethods(type: JavaClass): readonly number[] {
  if (type.constrainedMethods) return type.constrainedMethods;
  const { memory } = type.area;
  const methods = [];
  let method = type.word(ClassRecord.methods);
  for (let left = type.word(ClassRecord.methodCount); left > 0; left--, method += MethodRecord.end) {
    if (isVirtualRecord(memory, method) && namesOutsideJava(memory.u8, memory.int(method + MemberRecord.descriptor)))
      methods.push(method);
  }
  return (type.constrainedMethods = methods);
}

/** Whether one of the types that is not of `holder`'s loader has a method like this one. Most often none has. */
function isDeclaredElsewhere(types: readonly JavaClass[], holder: JavaClass, method: number): boolean {
  for (const type of types)
    if (type.loader !== holder.loader && findMember(holder.area.memory, type.address, method) !== 0) return true;
  return false;
}

function constrainOverrider(method: Method, parent: JavaClass): void {
  const { holder } = method;
  holder.area.constraints.require(
    method.descriptor,
    holder,
    parent,
    (className) =>
      ` for class ${holder.externalName}: when selecting overriding method '${method.toString()}' ` +
      `${loaderOf(holder)} of the selected method's type ${holder.externalName}, ` +
      `and ${loaderOf(parent)} for its super type ${parent.externalName} ${disagree(externalName(className), holder, parent)}`,
  );
}

function constrainImplementation(type: JavaClass, wanted: Method, { holder }: Method): void {
  const parent = wanted.holder;
  type.area.constraints.require(
    wanted.descriptor,
    holder,
    parent,
    (className) =>
      ` in interface itable initialization for class ${type.externalName}: when selecting method '${wanted.toString()}' ` +
      `${loaderOf(parent)} for super interface ${parent.externalName}, and ${loaderOf(holder)} of the selected method's ` +
      `${holder.kindName}, ${holder.externalName} ${disagree(externalName(className), parent, holder)}`,
  );
}

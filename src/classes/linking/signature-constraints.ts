/** Where linking imposes loading constraints (JVMS §5.4.2 and §5.4.3), and how HotSpot words each violation. */
import { externalName, typeName } from "../../classfile/descriptors.js";
import type { Field } from "../field.js";
import type { JavaClass } from "../java-class.js";
import { describeMethod, type Method } from "../method.js";
import { describeDelegation } from "./access-control.js";
import { implementationOf } from "./selection.js";
import { canOverride, isVirtual } from "./vtable.js";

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
  for (let parent = type.superclass; parent; parent = parent.superclass) {
    if (parent.loader === type.loader) continue;
    for (const method of type.methods) {
      const other = isVirtual(method) && parent.declaredMethod(method.name, method.descriptor);
      if (other && isVirtual(other) && canOverride(method, other)) constrainOverrider(method, parent);
    }
  }
  for (const parent of type.allInterfaces) {
    for (const wanted of parent.methods) {
      if (!isVirtual(wanted) || !wanted.descriptor.includes("L")) continue;
      const selected = implementationOf(type, wanted);
      if (selected) constrainImplementation(type, wanted, selected);
    }
  }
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

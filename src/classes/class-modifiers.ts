import { Access } from "../classfile/access-flags.js";
import { type InnerClass, ownInnerClass } from "../classfile/reflective-attributes.js";
import type { JavaClass } from "./java-class.js";

/** What a nested class's `InnerClasses` attribute says of the class itself. */
export function ownInnerClassEntry({ classFile: file }: JavaClass): InnerClass | undefined {
  return file ? ownInnerClass(file) : undefined;
}

/** What `Class.getModifiers` gives, which for a nested class is not what its access flags say. */
export function modifiersOf(type: JavaClass): number {
  if (!type.component) return (ownInnerClassEntry(type) ?? type).accessFlags & ~(Access.super | Access.module);
  const visibility = modifiersOf(type.component) & (Access.public | Access.protected | Access.private);
  return visibility | Access.abstract | Access.final;
}

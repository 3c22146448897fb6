/** JVMS §5.4 lets a reference be resolved at any time, so long as no program can tell. The JIT does so where that is sure. */
import { Access } from "../../classfile/access-flags.js";
import { nestHostIndex } from "../../classfile/attributes.js";
import { Tag } from "../../classfile/constant-pool.js";
import { ClassRecord } from "../../memory/metadata-layout.js";
import type { ClassLoader } from "../class-loader.js";
import type { Field } from "../field.js";
import { ClassState, type JavaClass } from "../java-class.js";
import type { MethodArea } from "../method-area.js";
import type { Method } from "../method.js";
import { resolvedEntry, resolveLoadedClass } from "./class-resolution.js";
import { isSignaturePolymorphic } from "./signature-polymorphism.js";

/** Whether an entry of the constant pool can be resolved now without loading or linking a class, or running any Java. */
export function resolvesQuietly(from: JavaClass, index: number): boolean {
  const { pool } = from.file;
  const tag = pool.tag(index);
  if (resolvedEntry(from, index) !== 0 || tag === Tag.String) return true;
  if (tag === Tag.Class) return resolveLoadedClass(from, index) !== null;
  if (tag !== Tag.Fieldref && tag !== Tag.Methodref && tag !== Tag.InterfaceMethodref) return false;

  const { classIndex, name, descriptor } = pool.member(index);
  const type = resolveLoadedClass(from, classIndex);
  if (!type || (!type.isArray && type.state === ClassState.loaded) || isSignaturePolymorphic(type, name)) return false;
  let member: Field | Method | undefined;
  for (let each: JavaClass | null = type; each && !member; each = each.superclass)
    member = tag === Tag.Fieldref ? each.declaredField(name, descriptor) : each.declaredMethod(name, descriptor);
  if (member?.holder === from) return true;
  // A loading constraint could make a later load fail, unless it is on a class that all loaders share.
  if (
    !from.loader.isPermanent &&
    member?.holder.loader !== from.loader &&
    descriptor.replace(/Ljava\/[^;]*;/g, "").includes(";")
  )
    return false;
  return !member?.is(Access.private) || (findsNestHostQuietly(from) && findsNestHostQuietly(member.holder));
}

function findsNestHostQuietly(type: JavaClass): boolean {
  if (type.word(ClassRecord.nestHost) !== 0) return true;
  const index = nestHostIndex(type.file);
  return index === 0 || resolveLoadedClass(type, index) !== null;
}

/** The class or array class of this name that the loader has been asked for already. */
export function findLoadedClass(area: MethodArea, loader: ClassLoader, name: string): JavaClass | undefined {
  if (name[0] !== "[") return loader.classes.get(name);
  const component = name[1] === "L" ? name.slice(2, -1) : name.slice(1);
  if (name.length === 2) return area.bootClass(name);
  return findLoadedClass(area, loader, component)?.classAt(ClassRecord.arrayClass) ?? undefined;
}

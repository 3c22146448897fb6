// What a new class file may change, by JVMTI's RedefineClasses and in the order in which HotSpot checks it.

import { link, verifyVersion } from "./linking/linking.js";
import { Access } from "../classfile/access-flags.js";
import { nestHostIndex, nestMemberNames, permittedSubclassIndices } from "../classfile/attributes.js";
import type { ClassFile, MemberInfo } from "../classfile/class-file.js";
import { checkClassFile } from "../classfile/format-check.js";
import { recordComponents } from "../classfile/reflective-attributes.js";
import type { Routine } from "../control/routine.js";
import type { JavaClass } from "./java-class.js";

export type Refusal =
  | "unmodifiable"
  | "name"
  | "hierarchy"
  | "class modifiers"
  | "class attribute"
  | "schema"
  | "added method"
  | "deleted method"
  | "method modifiers";

/** Agents and debuggers each have their own way to report one. */
export class RedefinitionRefused {
  constructor(readonly refusal: Refusal) {}
}

export function isModifiable(type: JavaClass): boolean {
  return !type.isArray && !type.isPrimitive && !type.isHidden && type.name !== "jdk/internal/vm/Continuation";
}

/** Gives the parsed and verified file. What is wrong with the file itself is thrown as it would be at loading. */
export function* checkRedefinition(type: JavaClass, bytes: Uint8Array): Routine<ClassFile> {
  if (!isModifiable(type)) throw new RedefinitionRefused("unmodifiable");
  const { maxMajorVersion, previewEnabled } = type.area.services;
  const file = checkClassFile(bytes, { name: null, maxMajorVersion, previewEnabled });
  if (file.name !== type.name) throw new RedefinitionRefused("name");
  yield* link(type);
  const refusal = difference(type.file, file);
  if (refusal) throw new RedefinitionRefused(refusal);
  yield* verifyVersion(type, file);
  return file;
}

export const signatureOf = ({ name, descriptor }: MemberInfo): string => name + descriptor;

function difference(old: ClassFile, fresh: ClassFile): Refusal | null {
  const differs = (aspect: (file: ClassFile) => unknown) =>
    JSON.stringify(aspect(old)) !== JSON.stringify(aspect(fresh));
  if (differs(({ superName, interfaceNames }) => [superName, interfaceNames])) return "hierarchy";
  if (old.accessFlags !== fresh.accessFlags) return "class modifiers";
  if (differs(fixedAttributes)) return "class attribute";
  if (differs(({ fields }) => fields.map(({ name, descriptor, accessFlags }) => [name, descriptor, accessFlags])))
    return "schema";
  const unmatched = new Map(old.methods.map((method) => [signatureOf(method), method.accessFlags]));
  for (const method of fresh.methods) {
    const flags = unmatched.get(signatureOf(method));
    if (flags === undefined) return "added method";
    if ((flags ^ method.accessFlags) & ~Access.native) return "method modifiers";
    unmatched.delete(signatureOf(method));
  }
  return unmatched.size > 0 ? "deleted method" : null;
}

function fixedAttributes(file: ClassFile): unknown {
  const nameAt = (index: number) => (index === 0 ? null : file.pool.className(index));
  return [
    nameAt(nestHostIndex(file)),
    nestMemberNames(file).sort(),
    recordComponents(file)?.map(({ name, descriptor }) => [name, descriptor]),
    permittedSubclassIndices(file)?.map(nameAt).sort(),
  ];
}

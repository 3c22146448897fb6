/**
 * Resolution when nothing has to be loaded, linked, constrained or refused, which is nine times in ten. It works on records,
 * with no routine, name or view of the member. It gives 0 for whatever else it meets, and `member-resolution.ts` decides.
 */
import { Access } from "../../classfile/access-flags.js";
import { Tag } from "../../classfile/constant-pool.js";
import { ClassRecord, FieldRecord, MemberRecord, MethodRecord } from "../../memory/metadata-layout.js";
import { ClassState, type JavaClass } from "../java-class.js";
import { findInheritedMember, findMember, isInitializerRecord, keyOfSymbols, namesOutsideJava } from "../members.js";
import { isMemberAccessible } from "./access-control.js";
import { resolvedEntry, setResolvedEntry } from "./class-resolution.js";
import { mayBeSignaturePolymorphic } from "./signature-polymorphism.js";

/** JVMS §5.4.3.2. `type` is the class that the entry names. */
export function resolvePlainField(from: JavaClass, index: number, type: JavaClass): number {
  const { area } = from;
  const { memory } = area;
  let field = resolvedEntry(from, index);
  const isNew = field === 0;
  if (isNew) field = findInheritedMember(memory, type.address, keyOfEntry(from, index));
  if (field === 0) return 0;
  const holder = area.classAt(memory.word(field + FieldRecord.holder));
  if (isNew) {
    // An interface's field may come before a superclass's.
    if (holder !== type)
      for (const each of type.allInterfaces) if (findMember(memory, each.address, field) !== 0) return 0;
    if (!isAccessible(from, type, holder, field)) return 0;
  }
  if (from.loader !== holder.loader && namesOutsideJava(memory.u8, memory.int(field + MemberRecord.descriptor)))
    return 0;
  setResolvedEntry(from, index, field);
  return field;
}

/** JVMS §5.4.3.3 and §5.4.3.4, for a method that is not inherited from an interface. */
export function resolvePlainMethod(from: JavaClass, index: number, type: JavaClass): number {
  if (mayBeSignaturePolymorphic(type)) return 0;
  const known = resolvedEntry(from, index);
  if (known !== 0) return known;
  const { area } = from;
  const { memory } = area;
  const { isInterface } = type;
  if (isInterface !== (from.file.pool.tag(index) === Tag.InterfaceMethodref)) return 0;
  const method = findInheritedMember(memory, type.address, keyOfEntry(from, index));
  if (method === 0) return 0;
  const holder = area.classAt(memory.word(method + MethodRecord.holder));
  if (holder !== type && (isInterface || isInitializerRecord(memory, method))) return 0;
  if (holder.state === ClassState.loaded || !isAccessible(from, type, holder, method)) return 0;
  if (from.loader !== holder.loader && namesOutsideJava(memory.u8, memory.int(method + MemberRecord.descriptor)))
    return 0;
  setResolvedEntry(from, index, method);
  return method;
}

function keyOfEntry(from: JavaClass, index: number): number {
  const { pool } = from.file;
  const bytes = from.word(ClassRecord.classFile);
  const nameAndType = pool.secondIndex(index);
  const name = bytes + pool.offsetOf(pool.firstIndex(nameAndType));
  return keyOfSymbols(from.area.memory, name, bytes + pool.offsetOf(pool.secondIndex(nameAndType)));
}

function isAccessible(from: JavaClass, referenced: JavaClass, holder: JavaClass, member: number): boolean {
  const flags = from.area.memory.int(member + MemberRecord.accessFlags);
  if (isMemberAccessible(from, referenced, holder, flags)) return true;
  const host = from.word(ClassRecord.nestHost);
  return (flags & Access.private) !== 0 && host !== 0 && host === holder.word(ClassRecord.nestHost);
}

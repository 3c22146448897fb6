/**
 * Finds fields and methods without decoding a name or making an object. A *symbol* is the address of a Utf8 constant's
 * length and bytes, in a class file that lies in the method area. Each class has an open-addressed hash table, never more than
 * half full, of the records of the members that it declares.
 */
import { Access } from "../classfile/access-flags.js";
import type { MemberTable } from "../classfile/member-table.js";
import { decodeModifiedUtf8, encodeModifiedUtf8, MAX_UTF8_BYTES } from "../classfile/modified-utf8.js";
import { SYMBOL_SCRATCH } from "../memory/address-map.js";
import type { Memory } from "../memory/memory.js";
import { ClassRecord, FieldRecord, MemberRecord } from "../memory/metadata-layout.js";
import { WORD } from "../memory/record.js";
import type { JavaClass } from "./java-class.js";

const LENGTH_BYTES = 2;
const LESS_THAN = 0x3c;
const JAVA = "java/";

/** JVMS §4.3. */
export const DescriptorByte = {
  close: 0x29,
  semicolon: 0x3b,
  D: 0x44,
  J: 0x4a,
  L: 0x4c,
  V: 0x56,
  array: 0x5b,
} as const;

/** The scratch space holds a `MemberRecord`, then room for the two symbols that it names. */
const SCRATCH_NAME = SYMBOL_SCRATCH + MemberRecord.end;
const SCRATCH_DESCRIPTOR = SCRATCH_NAME + LENGTH_BYTES + MAX_UTF8_BYTES;

export function firstByteOf(u8: Uint8Array, symbol: number): number {
  return u8[symbol + LENGTH_BYTES];
}

/** The address after the symbol's last byte. */
export function endOf(u8: Uint8Array, symbol: number): number {
  return symbol + LENGTH_BYTES + ((u8[symbol] << 8) | u8[symbol + 1]);
}

/** The text of the symbol that a record's word names. */
export function textOf({ u8, i32 }: Memory, word: number): string {
  const symbol = i32[word >> 2];
  return decodeModifiedUtf8(u8, symbol + LENGTH_BYTES, endOf(u8, symbol));
}

function hashOn(hash: number, u8: Uint8Array, symbol: number): number {
  const end = endOf(u8, symbol);
  for (let at = symbol + LENGTH_BYTES; at < end; at++) hash = (hash + u8[at] + (hash << 10)) ^ (hash >>> 6);
  return hash;
}

function isSameSymbol(u8: Uint8Array, one: number, other: number): boolean {
  let at = LENGTH_BYTES + ((u8[one] << 8) | u8[one + 1]) - 1;
  while (at >= 0 && u8[one + at] === u8[other + at]) at--;
  return at < 0;
}

function setSignature({ u8, i32 }: Memory, member: number, name: number, descriptor: number): number {
  i32[(member + MemberRecord.name) >> 2] = name;
  i32[(member + MemberRecord.descriptor) >> 2] = descriptor;
  return (i32[(member + MemberRecord.hash) >> 2] = hashOn(hashOn(0, u8, name), u8, descriptor));
}

/** A record with this name and descriptor, to search by. It is good until the next one is made. */
export function keyOfSymbols(memory: Memory, name: number, descriptor: number): number {
  setSignature(memory, SYMBOL_SCRATCH, name, descriptor);
  return SYMBOL_SCRATCH;
}

/** The same, for texts. One too long for a class file becomes empty, as no member's name or descriptor is. */
export function keyOfTexts(memory: Memory, name: string, descriptor: string): number {
  encodeModifiedUtf8(name, memory.u8, SCRATCH_NAME);
  encodeModifiedUtf8(descriptor, memory.u8, SCRATCH_DESCRIPTOR);
  return keyOfSymbols(memory, SCRATCH_NAME, SCRATCH_DESCRIPTOR);
}

/** The record of the member that a class declares with the name and descriptor of the record `key`; 0 if there is none. */
export function findMember({ u8, i32 }: Memory, classRecord: number, key: number): number {
  const table = i32[(classRecord + ClassRecord.members) >> 2] >> 2;
  if (table === 0) return 0;
  const mask = i32[(classRecord + ClassRecord.membersMask) >> 2];
  const hash = i32[(key + MemberRecord.hash) >> 2];
  for (let slot = hash & mask; ; slot = (slot + 1) & mask) {
    const member = i32[table + slot];
    if (member === 0) return 0;
    if (
      i32[(member + MemberRecord.hash) >> 2] === hash &&
      isSameSymbol(u8, i32[(member + MemberRecord.name) >> 2], i32[(key + MemberRecord.name) >> 2]) &&
      isSameSymbol(u8, i32[(member + MemberRecord.descriptor) >> 2], i32[(key + MemberRecord.descriptor) >> 2])
    )
      return member;
  }
}

/** The index of the first field that a class declares with this name, whatever its type; -1 if there is none. */
export function findFieldIndex({ u8, i32 }: Memory, classRecord: number, name: string): number {
  encodeModifiedUtf8(name, u8, SCRATCH_NAME);
  const count = i32[(classRecord + ClassRecord.declaredFieldCount) >> 2];
  let field = i32[(classRecord + ClassRecord.fields) >> 2];
  for (let index = 0; index < count; index++, field += FieldRecord.end)
    if (isSameSymbol(u8, i32[(field + MemberRecord.name) >> 2], SCRATCH_NAME)) return index;
  return -1;
}

/** Searches a class, then its superclasses. */
export function findInheritedMember(memory: Memory, classRecord: number, key: number): number {
  for (let each = classRecord; each !== 0; each = memory.i32[(each + ClassRecord.superclass) >> 2]) {
    const member = findMember(memory, each, key);
    if (member !== 0) return member;
  }
  return 0;
}

/** Whether a method's record is that of one that may override and be overridden. */
export function isVirtualRecord(memory: Memory, method: number): boolean {
  const flags = memory.i32[(method + MemberRecord.accessFlags) >> 2];
  return (flags & (Access.private | Access.static)) === 0 && !isInitializerRecord(memory, method);
}

/** Whether a method's record is that of `<init>` or `<clinit>`. */
export function isInitializerRecord({ u8, i32 }: Memory, method: number): boolean {
  return u8[i32[(method + MemberRecord.name) >> 2] + LENGTH_BYTES] === LESS_THAN;
}

/** Whether a descriptor names a class outside `java.*`, on which loaders may disagree. */
export function namesOutsideJava(u8: Uint8Array, descriptor: number): boolean {
  const end = endOf(u8, descriptor);
  for (let at = descriptor + LENGTH_BYTES; at < end; at++) {
    if (u8[at] !== DescriptorByte.L) continue;
    for (let index = 0; index < JAVA.length; index++) if (u8[++at] !== JAVA.charCodeAt(index)) return true;
    while (at < end && u8[at] !== DescriptorByte.semicolon) at++;
  }
  return false;
}

export function createMemberTable(type: JavaClass): void {
  const count = type.file.fieldTable.count + type.file.methodTable.count;
  if (count === 0) return;
  const capacity = 1 << (32 - Math.clz32(2 * count - 1));
  type.setWord(ClassRecord.members, type.arena.allocate(capacity * WORD));
  type.setWord(ClassRecord.membersMask, capacity - 1);
}

/** Fills in what fields and methods have in common, in records `size` bytes apart, and enters them in the class's table. */
export function addMembers(type: JavaClass, members: MemberTable, first: number, size: number): void {
  const { memory } = type.area;
  const { i32 } = memory;
  const { pool } = type.file;
  const bytes = type.word(ClassRecord.classFile);
  const table = type.word(ClassRecord.members) >> 2;
  const mask = type.word(ClassRecord.membersMask);
  for (let index = 0, member = first; index < members.count; index++, member += size) {
    const name = bytes + pool.offsetOf(members.nameIndex(index));
    let slot = setSignature(memory, member, name, bytes + pool.offsetOf(members.descriptorIndex(index))) & mask;
    while (i32[table + slot] !== 0) slot = (slot + 1) & mask;
    i32[table + slot] = member;
    i32[(member + MemberRecord.accessFlags) >> 2] = members.accessFlags(index);
  }
}

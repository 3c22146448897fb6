import { Access } from "../../classfile/access-flags.js";
import { encodeModifiedUtf8 } from "../../classfile/modified-utf8.js";
import type { Memory } from "../../memory/memory.js";
import { ClassRecord, Dispatch, MemberRecord, MethodRecord, MethodTrait } from "../../memory/metadata-layout.js";
import { WORD } from "../../memory/record.js";
import type { JavaClass } from "../java-class.js";
import { addMembers, DescriptorByte as Byte, endOf } from "../members.js";
import type { Method } from "../method.js";

/** Makes a record for each method. The frame's sizes are added when the method is first called. */
export function createMethodRecords(type: JavaClass): void {
  const { methodTable } = type.file;
  const first = type.arena.allocate(methodTable.count * MethodRecord.end);
  type.setWord(ClassRecord.methods, first);
  type.setWord(ClassRecord.methodCount, methodTable.count);
  addMembers(type, methodTable, first, MethodRecord.end);
  for (let index = 0; index < methodTable.count; index++)
    describeMethod(type.area.memory, first + index * MethodRecord.end, type.address, index);
}

/** Fills in the record of a method that no class file declares, and that no search finds. */
export function createIntrinsicRecord({ holder, address, index, info }: Method): void {
  const { memory } = holder.area;
  for (const part of ["name", "descriptor"] as const) {
    const symbol = holder.arena.allocate(2 + info[part].length);
    encodeModifiedUtf8(info[part], memory.u8, symbol);
    memory.setWord(address + MemberRecord[part], symbol);
  }
  memory.setWord(address + MemberRecord.accessFlags, info.accessFlags);
  describeMethod(memory, address, holder.address, index);
}

function describeMethod({ u8, i32 }: Memory, method: number, holder: number, index: number): void {
  const flags = i32[(method + MemberRecord.accessFlags) >> 2];
  const descriptor = i32[(method + MemberRecord.descriptor) >> 2];
  const end = endOf(u8, descriptor);
  const traits =
    (flags & Access.static ? MethodTrait.static : 0) | (flags & Access.synchronized ? MethodTrait.synchronized : 0);
  let slots = flags & Access.static ? 0 : 1;
  for (let at = descriptor + 3; at < end; at++) {
    if (u8[at] === Byte.close) {
      i32[(method + MethodRecord.argumentBytes) >> 2] = slots * WORD;
      slots = 0;
      continue;
    }
    slots += u8[at] === Byte.J || u8[at] === Byte.D ? 2 : u8[at] === Byte.V ? 0 : 1;
    while (u8[at] === Byte.array) at++;
    if (u8[at] === Byte.L) while (at < end && u8[at] !== Byte.semicolon) at++;
  }
  i32[(method + MethodRecord.resultBytes) >> 2] = slots * WORD;
  i32[(method + MethodRecord.traits) >> 2] = traits;
  i32[(method + MethodRecord.vtableOffset) >> 2] = Dispatch.direct;
  i32[(method + MethodRecord.holder) >> 2] = holder;
  i32[(method + MethodRecord.index) >> 2] = index;
}

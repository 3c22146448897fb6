import { Access } from "../../classfile/access-flags.js";
import { ClassRecord, FieldRecord, MemberRecord, ObjectKind } from "../../memory/metadata-layout.js";
import { OBJECT_ALIGNMENT, ObjectHeader } from "../../memory/object-layout.js";
import { alignUp, WORD } from "../../memory/record.js";
import { sizeShiftOf } from "../field.js";
import { injectedFieldsOf } from "../injected-fields.js";
import type { JavaClass } from "../java-class.js";
import { addMembers, firstByteOf } from "../members.js";

const REFERENCE_KINDS: ReadonlyMap<string, number> = new Map([
  ["java/lang/ref/SoftReference", ObjectKind.softReference],
  ["java/lang/ref/WeakReference", ObjectKind.weakReference],
  ["java/lang/ref/FinalReference", ObjectKind.finalReference],
  ["java/lang/ref/PhantomReference", ObjectKind.phantomReference],
]);

/** An instance field that has yet to get its offset. */
interface Unplaced {
  readonly record: number;
  readonly isReference: boolean;
}

/**
 * Preparation (JVMS §5.4.2): creates the class variables, whose cleared memory is their default values,
 * and gives the instance fields their offsets.
 */
export function layOutFields(type: JavaClass): void {
  const { arena, superclass } = type;
  const { memory } = type.area;
  const { fieldTable } = type.file;
  const injected = injectedFieldsOf(type, (name) => type.file.fields.some((declared) => declared.name === name));
  const count = fieldTable.count + injected.length;
  const first = arena.allocate(count * FieldRecord.end);
  type.setWord(ClassRecord.fields, first);
  type.setWord(ClassRecord.declaredFieldCount, type.file.fieldTable.count);
  addMembers(type, fieldTable, first, FieldRecord.end);

  const bySize: Unplaced[][] = [[], [], [], []];
  for (let index = 0, record = first; index < count; index++, record += FieldRecord.end) {
    const letter =
      index < fieldTable.count
        ? String.fromCharCode(firstByteOf(memory.u8, memory.int(record + MemberRecord.descriptor)))
        : injected[index - fieldTable.count].descriptor[0];
    const isReference = letter === "L" || letter === "[";
    memory.setWord(record + FieldRecord.holder, type.address);
    if (memory.int(record + MemberRecord.accessFlags) & Access.static)
      memory.setWord(record + FieldRecord.offset, isReference ? arena.allocateRoot() : arena.allocate(2 * WORD));
    else bySize[sizeShiftOf(letter)].push({ record, isReference });
  }
  placeInstanceFields(type, bySize);
  const inherited = superclass?.word(ClassRecord.kind) ?? ObjectKind.instance;
  type.setWord(ClassRecord.kind, REFERENCE_KINDS.get(type.name) ?? inherited);
}

/** At each offset comes the largest field that is aligned there, which leaves few gaps. */
function placeInstanceFields(type: JavaClass, bySize: Unplaced[][]): void {
  const { superclass } = type;
  const { memory } = type.area;
  const referent = type.name === "java/lang/ref/Reference" ? type.field("referent").address : 0;
  const inheritedMap = superclass?.word(ClassRecord.referenceMap) ?? 0;
  const references = [];
  for (let index = 1; inheritedMap !== 0 && index <= memory.int(inheritedMap); index++)
    references.push(memory.int(inheritedMap + index * WORD));

  let offset = superclass?.word(ClassRecord.fieldsEnd) ?? ObjectHeader.end;
  const placed = [0, 0, 0, 0];
  for (let left = bySize[0].length + bySize[1].length + bySize[2].length + bySize[3].length; left > 0;) {
    let shift = 3;
    while (shift >= 0 && (placed[shift] === bySize[shift].length || offset % (1 << shift) !== 0)) shift--;
    if (shift >= 0) {
      const { record, isReference } = bySize[shift][placed[shift]++];
      memory.setWord(record + FieldRecord.offset, offset);
      if (isReference && record !== referent) references.push(offset);
      left--;
    }
    offset += 1 << Math.max(shift, 0);
  }
  type.setWord(ClassRecord.fieldsEnd, offset);
  type.setWord(ClassRecord.instanceSize, alignUp(offset, OBJECT_ALIGNMENT));
  type.setWord(ClassRecord.referenceMap, type.arena.allocateList(references));
}

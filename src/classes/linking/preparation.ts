import { ClassRecord, FieldRecord, ObjectKind } from "../../memory/metadata-layout.js";
import { OBJECT_ALIGNMENT, ObjectHeader } from "../../memory/object-layout.js";
import { alignUp, WORD } from "../../memory/record.js";
import { type Field, sizeShiftOf } from "../field.js";
import { injectedFieldsOf } from "../injected-fields.js";
import type { JavaClass } from "../java-class.js";

const REFERENCE_KINDS: Readonly<Record<string, number>> = {
  "java/lang/ref/SoftReference": ObjectKind.softReference,
  "java/lang/ref/WeakReference": ObjectKind.weakReference,
  "java/lang/ref/FinalReference": ObjectKind.finalReference,
  "java/lang/ref/PhantomReference": ObjectKind.phantomReference,
};

/**
 * Preparation (JVMS §5.4.2): creates the class variables, whose cleared memory is their default values,
 * and gives the instance fields their offsets.
 */
export function layOutFields(type: JavaClass): void {
  const { arena, superclass } = type;
  const { memory } = type.area;
  const count = type.file.fields.length + injectedFieldsOf(type).length;
  type.setWord(ClassRecord.fields, arena.allocate(count * FieldRecord.end));
  const place = (field: Field, offset: number): void => {
    memory.setWord(field.address + FieldRecord.offset, offset);
    memory.setWord(field.address + FieldRecord.holder, type.address);
  };

  const waiting: Field[] = [];
  for (const field of type.fields) {
    if (field.isStatic) place(field, field.isReference ? arena.allocateRoot() : arena.allocate(2 * WORD));
    else waiting.push(field);
  }

  // At each offset comes the largest field that is aligned there, which leaves few gaps.
  const bySize: Field[][] = [[], [], [], []];
  for (const field of waiting.reverse()) bySize[sizeShiftOf(field.descriptor)].push(field);
  const references = superclass ? referenceOffsets(superclass) : [];
  let offset = superclass?.word(ClassRecord.fieldsEnd) ?? ObjectHeader.end;
  for (let left = waiting.length; left > 0;) {
    const shift = [3, 2, 1, 0].find((each) => bySize[each].length > 0 && offset % (1 << each) === 0);
    if (shift !== undefined) {
      const field = bySize[shift].pop()!;
      place(field, offset);
      if (field.isReference && !isReferent(field)) references.push(offset);
      left--;
    }
    offset += 1 << (shift ?? 0);
  }

  type.setWord(ClassRecord.fieldsEnd, offset);
  type.setWord(ClassRecord.instanceSize, alignUp(offset, OBJECT_ALIGNMENT));
  type.setWord(ClassRecord.referenceMap, arena.allocateList(references));
  const inherited = superclass?.word(ClassRecord.kind) ?? ObjectKind.instance;
  type.setWord(ClassRecord.kind, Object.hasOwn(REFERENCE_KINDS, type.name) ? REFERENCE_KINDS[type.name] : inherited);
}

function isReferent(field: Field): boolean {
  return field.holder.name === "java/lang/ref/Reference" && field.name === "referent";
}

function referenceOffsets(type: JavaClass): number[] {
  const { memory } = type.area;
  const map = type.word(ClassRecord.referenceMap);
  return Array.from(memory.i32.subarray((map >>> 2) + 1, (map >>> 2) + 1 + memory.word(map)));
}

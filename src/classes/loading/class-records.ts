import type { ClassFile } from "../../classfile/class-file.js";
import { ClassRecord, DISPLAY_DEPTH } from "../../memory/metadata-layout.js";
import { WORD } from "../../memory/record.js";
import type { Arena } from "../arena.js";
import type { ClassLoader } from "../class-loader.js";
import { JavaClass } from "../java-class.js";
import { createLookup } from "../linking/lookup-table.js";
import type { MethodArea } from "../method-area.js";
import { PRIMITIVE_NUMBERS, WRAPPED_TYPES } from "../primitive-types.js";

interface NewType {
  name: string;
  loader: ClassLoader;
  arena: Arena;
  accessFlags: number;
  traits: number;
  file?: ClassFile;
  superclass?: JavaClass | null;
  interfaces?: readonly JavaClass[];
  component?: JavaClass;
}

/** Makes the part of a record that every kind of type has. Once it is whole, the caller registers it. */
export function createClassRecord(area: MethodArea, fresh: NewType): JavaClass {
  const { memory } = area;
  const { arena } = fresh;
  const address = arena.allocate(ClassRecord.end);
  memory.setWord(address + ClassRecord.arena, arena.address);
  memory.setWord(address + ClassRecord.accessFlags, fresh.accessFlags);
  memory.setWord(address + ClassRecord.traits, fresh.traits);
  memory.setWord(address + ClassRecord.mirrorSlot, arena.allocateRoot());
  memory.setWord(address + ClassRecord.superclass, fresh.superclass?.address ?? 0);
  memory.setWord(address + ClassRecord.component, fresh.component?.address ?? 0);
  memory.setWord(
    address + ClassRecord.interfaces,
    arena.allocateList((fresh.interfaces ?? []).map((type) => type.address)),
  );
  const type = new JavaClass(area, address, arena, fresh.loader, fresh.name, fresh.file ?? null);
  createLookup(type);
  fillDisplay(type);
  if (fresh.loader.isBootstrap) notePrimitive(type);
  return type;
}

/** Tells generated code which type a primitive type is, or a wrapper class wraps. */
function notePrimitive(type: JavaClass): void {
  const descriptor = type.isPrimitive ? type.descriptor : WRAPPED_TYPES.get(type.name);
  if (!descriptor || descriptor === "V") return;
  type.setWord(ClassRecord.primitive, PRIMITIVE_NUMBERS[descriptor]);
  if (type.isPrimitive) return;
  for (const primitive of type.area.primitives.values())
    if (primitive.descriptor === descriptor) primitive.setWord(ClassRecord.wrapper, type.address);
}

/** Interfaces and arrays of references have many supertypes at one depth, so tests against them use the lookup table. */
function fillDisplay(type: JavaClass): void {
  for (let depth = 0; depth < Math.min(type.depth, DISPLAY_DEPTH); depth++) {
    const offset = ClassRecord.display + depth * WORD;
    type.setWord(offset, type.superclass!.word(offset));
  }
  const isCovariant = type.component !== null && !type.component.isPrimitive;
  if (type.isInterface || isCovariant || type.depth >= DISPLAY_DEPTH) return;
  type.setWord(ClassRecord.displayOffset, ClassRecord.display + type.depth * WORD);
  type.setWord(type.word(ClassRecord.displayOffset), type.address);
}

import type { Field } from "../../../classes/field.js";
import type { JavaClass } from "../../../classes/java-class.js";
import { isReferenceType } from "../../../classfile/descriptors.js";
import { ArrayHeader } from "../../../memory/object-layout.js";
import type { Cell } from "../../view.js";
import { contentsOf, entriesBetween } from "../heap/collections.js";
import { elementAddress, type ValueReader } from "./values.js";

/** A field, an element or an entry, with the addresses of the objects that it names, or 0. */
interface Row {
  readonly cell: Cell;
  readonly target: number;
  readonly key?: number;
}

export function instanceFields(type: JavaClass | null): Field[] {
  return type
    ? [...instanceFields(type.superclass), ...type.fields.filter((field) => !field.isStatic && !field.isInjected)]
    : [];
}

/** What an object consists of. Unless `showsStructure`, a collection consists of its contents. */
export function rowsOf(
  reader: ValueReader,
  object: number,
  showsStructure = false,
): { total: number; between(first: number, end: number): Row[] } {
  const { vm } = reader;
  const contents = showsStructure ? null : contentsOf(vm, object);
  if (contents) {
    return {
      total: contents.size,
      between: (first, end) =>
        entriesBetween(contents, first, end).map(([element, value], index) =>
          value === undefined
            ? { cell: reader.reference(`[${first + index}]`, element), target: element }
            : { cell: reader.reference("", value), target: value, key: element },
        ),
    };
  }
  const type = vm.area.classOfObject(object);
  const fields = instanceFields(type);
  const rowAt = (index: number): Row => {
    const { descriptor } = type.component ?? fields[index];
    const address = type.component ? elementAddress(object, descriptor, index) : object + fields[index].offset;
    const cell = reader.cell(type.component ? `[${index}]` : fields[index].name, address, descriptor);
    return { cell, target: isReferenceType(descriptor) ? vm.memory.word(address) : 0 };
  };
  const total = type.component ? vm.memory.int(object + ArrayHeader.length) : fields.length;
  return {
    total,
    between: (first, end) => Array.from({ length: Math.min(end, total) - first }, (_, index) => rowAt(first + index)),
  };
}

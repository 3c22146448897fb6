// Reads values as text. Nothing here may allocate, leave a handle or load a class: looking must not change the run.
import { type Field, sizeShiftOf } from "../../../classes/field.js";
import { Handle } from "../../../classes/objects/handle.js";
import { unbox } from "../../../classes/objects/values.js";
import { isReferenceType } from "../../../classfile/descriptors.js";
import type { Slot } from "../../../debugging/frames.js";
import { ArrayHeader } from "../../../memory/object-layout.js";
import type { Vm } from "../../../vm/vm.js";
import type { Cell } from "../../view.js";
import { contentsOf, entriesBetween } from "../heap/collections.js";
import type { ObjectNumbers } from "../heap/object-numbers.js";
import type { Changes } from "./changes.js";
import { shortName, shortType } from "./names.js";

const LONGEST_TEXT = 40;
/** So many of an array's or a collection's elements stand beside a reference to it. */
const PREVIEWED = 6;

export function quote(text: string): string {
  return JSON.stringify(text.slice(0, LONGEST_TEXT)) + (text.length > LONGEST_TEXT ? "…" : "");
}

export function objectLabel({ area, memory }: Vm, numbers: ObjectNumbers, object: number): string {
  const type = area.classOfObject(object);
  const isLibrary = type.loader.isBootstrap;
  // A string has no characters until its constructor has run.
  if (isLibrary && type.name === "java/lang/String" && memory.word(object + type.field("value").offset) !== 0)
    return quote(area.objects.strings.read(object, LONGEST_TEXT + 1));
  if (isLibrary && type.name === "java/lang/Class")
    return `${shortName(area.classAt(memory.word(object + area.objects.mirrorClassOffset)))}.class`;
  const constant = type.findField("name");
  const constantName = constant?.holder.name === "java/lang/Enum" ? memory.word(object + constant.offset) : 0;
  if (constantName !== 0) return `${shortName(type)}.${area.objects.strings.read(constantName, LONGEST_TEXT)}`;
  const name = type.isArray
    ? shortName(type).replace("[]", `[${memory.int(object + ArrayHeader.length)}]`)
    : shortName(type);
  const number = numbers.numberOf(object);
  return number > 0 ? `${name} #${number}` : name;
}

/** As Java prints it. */
export function floatText(value: number, isSingle: boolean): string {
  if (!Number.isFinite(value)) return String(value);
  if (value === 0) return Object.is(value, -0) ? "-0.0" : "0.0";
  const round = isSingle ? Math.fround : Number;
  let digits = 2;
  while (round(Number(value.toPrecision(digits))) !== value) digits++;
  const withPoint = (text: string) => (text.includes(".") ? text : `${text}.0`);
  if (Math.abs(value) >= 1e-3 && Math.abs(value) < 1e7) return withPoint(String(Number(value.toPrecision(digits))));
  const [mantissa, exponent] = value.toExponential(digits - 1).split("e");
  return `${mantissa}E${Number(exponent)}`;
}

function primitiveText(view: DataView, at: number, descriptor: string): string {
  switch (descriptor) {
    case "Z":
      return String(view.getUint8(at) !== 0);
    case "B":
      return String(view.getInt8(at));
    case "C": {
      const char = String.fromCharCode(view.getUint16(at, true));
      return `'${char === "'" ? "\\'" : char === '"' ? char : quote(char).slice(1, -1)}'`;
    }
    case "S":
      return String(view.getInt16(at, true));
    case "J":
      return String(view.getBigInt64(at, true));
    case "F":
      return floatText(view.getFloat32(at, true), true);
    case "D":
      return floatText(view.getFloat64(at, true), false);
    default:
      return String(view.getInt32(at, true));
  }
}

export class ValueReader {
  constructor(
    readonly vm: Vm,
    readonly numbers: ObjectNumbers,
    readonly changes: Changes,
  ) {}

  reference(name: string, object: number): Cell {
    if (object === 0) return { name, type: "reference", text: "null" };
    const { vm, numbers } = this;
    const [boxed, contents] = [this.boxed(object), this.preview(object)];
    return {
      name,
      type: shortName(vm.area.classOfObject(object)),
      text: objectLabel(vm, numbers, object) + (boxed === null ? "" : ` (${boxed})`),
      object: numbers.idOf(object),
      ...(contents !== null && { contents }),
    };
  }

  /** An object as it appears inside another, where a box stands for its value. */
  brief(object: number): string {
    return object === 0 ? "null" : (this.boxed(object) ?? objectLabel(this.vm, this.numbers, object));
  }

  boxed(object: number): string | null {
    const { area } = this.vm;
    return unbox(new Handle(area, object)) && this.field(area.classOfObject(object).field("value"), object).text;
  }

  cell(name: string, address: number, descriptor: string): Cell {
    const { memory } = this.vm;
    const type = shortType(descriptor);
    if (isReferenceType(descriptor)) return { ...this.reference(name, memory.word(address)), type };
    return { name, type, text: primitiveText(memory.view, address, descriptor) };
  }

  /** Without a descriptor, it is a reference, and has the type of its object. */
  slot(name: string, { low, high, virtual }: Slot, descriptor?: string): Cell {
    if (descriptor && !isReferenceType(descriptor)) {
      const text = primitiveText(new DataView(Uint32Array.of(low, high).buffer), 0, descriptor);
      return { name, type: shortType(descriptor), text };
    }
    const cell = virtual
      ? { name, type: shortName(virtual), text: shortName(virtual), isVirtual: true }
      : this.reference(name, low);
    return descriptor ? { ...cell, type: shortType(descriptor) } : cell;
  }

  /** `object` is ignored for a static field. */
  field(field: Field, object: number): Cell {
    return this.cell(field.name, field.isStatic ? field.offset : object + field.offset, field.descriptor);
  }

  marked(cell: Cell, key: string, isNewIfUnknown?: boolean): Cell {
    const value = `${cell.object ?? cell.text} ${cell.contents}`;
    return this.changes.note(key, value, isNewIfUnknown) ? { ...cell, isChanged: true } : cell;
  }

  /** The characters of a string or of its builder, or null for any other object. */
  textOf(object: number, limit: number): string | null {
    const { area, memory } = this.vm;
    const type = area.classOfObject(object);
    const isBuilder = type.superclass?.name === "java/lang/AbstractStringBuilder";
    const bytes = isBuilder || type.name === "java/lang/String" ? memory.word(object + type.field("value").offset) : 0;
    if (bytes === 0) return null;
    if (!isBuilder) return area.objects.strings.read(object, limit);
    const coder = memory.u8[object + type.field("coder").offset];
    const first = (bytes + ArrayHeader.end) >>> coder;
    const length = Math.min(memory.int(object + type.field("count").offset), limit);
    const units = (coder === 0 ? memory.u8 : memory.u16).subarray(first, first + length);
    return Array.from(units, (unit) => String.fromCharCode(unit)).join("");
  }

  private preview(object: number): string | null {
    const { area, memory } = this.vm;
    const { component, name } = area.classOfObject(object);
    const joined = (items: string[], size: number) => [...items, ...(size > items.length ? ["…"] : [])].join(", ");
    if (component) {
      const { descriptor } = component;
      const length = memory.int(object + ArrayHeader.length);
      const items = Array.from({ length: Math.min(length, PREVIEWED) }, (_, index) => {
        const at = elementAddress(object, descriptor, index);
        return isReferenceType(descriptor) ? this.brief(memory.word(at)) : primitiveText(memory.view, at, descriptor);
      });
      return length === 0 ? null : `[${joined(items, length)}]`;
    }
    const contents = contentsOf(this.vm, object);
    if (!contents) {
      const text = name === "java/lang/String" ? null : this.textOf(object, LONGEST_TEXT + 1);
      return text === null ? null : quote(text);
    }
    const items = entriesBetween(contents, 0, PREVIEWED).map((entry) =>
      entry.map((each) => this.brief(each!)).join("="),
    );
    return contents.isMap ? `{${joined(items, contents.size)}}` : `[${joined(items, contents.size)}]`;
  }
}

export const elementAddress = (array: number, descriptor: string, index: number): number =>
  array + ArrayHeader.end + index * 2 ** sizeShiftOf(descriptor);

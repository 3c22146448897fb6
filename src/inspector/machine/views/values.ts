// Reads values as text. Nothing here may allocate, leave a handle or load a class: looking must not change the run.
import type { Field } from "../../../classes/field.js";
import { Handle } from "../../../classes/objects/handle.js";
import { readValue, unbox } from "../../../classes/objects/values.js";
import { isReferenceType } from "../../../classfile/descriptors.js";
import { ArrayHeader } from "../../../memory/object-layout.js";
import type { Vm } from "../../../vm/vm.js";
import type { Cell } from "../../view.js";
import type { ObjectNumbers } from "../heap/object-numbers.js";
import type { Changes } from "./changes.js";
import { shortName, shortType } from "./names.js";

const LONGEST_TEXT = 40;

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

/** As Java prints it, but for the threshold of scientific notation. */
export function floatText(value: number, isSingle: boolean): string {
  let digits = 1;
  while (isSingle && Number.isFinite(value) && Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  const text = Object.is(value, -0) ? "-0" : String(isSingle ? Number(value.toPrecision(digits)) : value);
  return /^-?\d+$/.test(text) ? `${text}.0` : text;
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
    const type = vm.area.classOfObject(object);
    const boxed = unbox(new Handle(vm.area, object));
    const content = boxed ? ` (${this.field(type.field("value"), object).text})` : "";
    return {
      name,
      type: shortName(type),
      text: objectLabel(vm, numbers, object) + content,
      object: numbers.idOf(object),
    };
  }

  /** Without a descriptor, it is a reference, and has the type of its object. */
  cell(name: string, address: number, descriptor?: string): Cell {
    if (descriptor === undefined) return this.reference(name, this.vm.memory.word(address));
    const type = shortType(descriptor);
    if (isReferenceType(descriptor)) return { ...this.cell(name, address), type };
    const value = readValue(this.vm.area, address, descriptor) as number | bigint | boolean;
    if (descriptor === "C") return { name, type, text: `'${quote(String.fromCharCode(Number(value))).slice(1, -1)}'` };
    return {
      name,
      type,
      text: "FD".includes(descriptor) ? floatText(Number(value), descriptor === "F") : String(value),
    };
  }

  /** `object` is ignored for a static field. */
  field(field: Field, object: number): Cell {
    return this.cell(field.name, field.isStatic ? field.offset : object + field.offset, field.descriptor);
  }

  marked(cell: Cell, key: string, owner?: string): Cell {
    return this.changes.note(key, cell.object ?? cell.text, owner) ? { ...cell, isChanged: true } : cell;
  }
}

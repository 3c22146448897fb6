import { Access } from "../classfile/access-flags.js";
import type { MemberInfo } from "../classfile/class-file.js";
import { isReferenceType } from "../classfile/descriptors.js";
import { FieldRecord } from "../memory/metadata-layout.js";
import type { JavaClass } from "./java-class.js";

/** A view of a field's record in the method area. */
export class Field {
  constructor(
    readonly holder: JavaClass,
    readonly address: number,
    /** Its position in `holder.fields`. */
    readonly index: number,
    readonly info: MemberInfo,
  ) {}

  get name(): string {
    return this.info.name;
  }

  get descriptor(): string {
    return this.info.descriptor;
  }

  /** An instance field's offset in its object, or a class variable's address. */
  get offset(): number {
    return this.holder.area.memory.word(this.address + FieldRecord.offset);
  }

  get isStatic(): boolean {
    return this.is(Access.static);
  }

  get isReference(): boolean {
    return isReferenceType(this.descriptor);
  }

  get isInjected(): boolean {
    return this.index >= this.holder.file.fieldTable.count;
  }

  /** Tests `Access` flags. */
  is(flags: number): boolean {
    return (this.info.accessFlags & flags) !== 0;
  }
}

/** Log2 of the bytes that a value of this type takes in an object or an array. */
export function sizeShiftOf(descriptor: string): number {
  switch (descriptor) {
    case "Z":
    case "B":
      return 0;
    case "C":
    case "S":
      return 1;
    case "J":
    case "D":
      return 3;
    default:
      return 2;
  }
}

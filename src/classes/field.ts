import { Access } from "../classfile/access-flags.js";
import type { MemberInfo } from "../classfile/class-file.js";
import { isReferenceType } from "../classfile/descriptors.js";
import { ClassRecord, FieldRecord, MemberRecord } from "../memory/metadata-layout.js";
import type { JavaClass } from "./java-class.js";
import { textOf } from "./members.js";

/** A view of a field's record in the method area. */
export class Field {
  private knownName: string | undefined;
  private knownDescriptor: string | undefined;
  private readonly accessFlags: number;

  constructor(
    readonly holder: JavaClass,
    readonly address: number,
    /** Its position in `holder.fields`. */
    readonly index: number,
    /** Given only for a field that the VM injects. */
    private knownInfo: MemberInfo | null,
  ) {
    this.knownName = knownInfo?.name;
    this.knownDescriptor = knownInfo?.descriptor;
    this.accessFlags = knownInfo?.accessFlags ?? holder.area.memory.word(address + MemberRecord.accessFlags);
  }

  /** Only this needs the class file to be parsed. */
  get info(): MemberInfo {
    return (this.knownInfo ??= this.holder.file.fieldTable.at(this.index));
  }

  /** Its class has a new file, with the same fields. */
  reread(): void {
    if (!this.isInjected) this.knownInfo = this.holder.file.fieldTable.at(this.index);
  }

  get name(): string {
    return (this.knownName ??= textOf(this.holder.area.memory, this.address + MemberRecord.name));
  }

  get descriptor(): string {
    return (this.knownDescriptor ??= textOf(this.holder.area.memory, this.address + MemberRecord.descriptor));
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
    return this.index >= this.holder.word(ClassRecord.declaredFieldCount);
  }

  /** Tests `Access` flags. */
  is(flags: number): boolean {
    return (this.accessFlags & flags) !== 0;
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

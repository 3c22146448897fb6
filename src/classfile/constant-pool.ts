import { formatError, type ByteReader } from "./byte-reader.js";
import { s4, u2 } from "./bytecode.js";
import { decodeModifiedUtf8 } from "./modified-utf8.js";

/** JVMS table 4.4-B. */
export const Tag = {
  Utf8: 1,
  Integer: 3,
  Float: 4,
  Long: 5,
  Double: 6,
  Class: 7,
  String: 8,
  Fieldref: 9,
  Methodref: 10,
  InterfaceMethodref: 11,
  NameAndType: 12,
  MethodHandle: 15,
  MethodType: 16,
  Dynamic: 17,
  InvokeDynamic: 18,
  Module: 19,
  Package: 20,
} as const;

/** JVMS table 5.4.3.5-A. */
export const ReferenceKind = {
  getField: 1,
  getStatic: 2,
  putField: 3,
  putStatic: 4,
  invokeVirtual: 5,
  invokeStatic: 6,
  invokeSpecial: 7,
  newInvokeSpecial: 8,
  invokeInterface: 9,
} as const;

export interface NameAndType {
  readonly name: string;
  readonly descriptor: string;
}

/** The size of what follows each tag. A Utf8 entry's bytes come on top; 0 marks a tag that does not exist. */
export const INFO_SIZES: readonly number[] = [0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2];

const NUMBER_TYPES: Partial<Record<number, string>> = {
  [Tag.Integer]: "I",
  [Tag.Float]: "F",
  [Tag.Long]: "J",
  [Tag.Double]: "D",
};

/** Most classes have a few names read once each, which is not worth a table of texts. */
const UNKEPT_DECODES = 24;

/** JVMS §4.4. It notes where each entry starts and decodes on demand. The caller knows an entry's tag before reading it. */
export class ConstantPool {
  /** One more than the highest index. */
  readonly count: number;
  /** The whole class file. It may be replaced by a copy. */
  bytes: Uint8Array;
  /** Where each entry's contents start, just after its tag; 0 for index 0 and for the index after a Long or Double. */
  private readonly offsets: Int32Array;
  private texts: (string | undefined)[] | null = null;
  private decodeCount = 0;
  private renamedIndex = -1;
  private newName = "";

  /** Reads from `constant_pool_count` on. `fileName` is for error messages. */
  constructor(
    reader: ByteReader,
    private readonly fileName: string,
  ) {
    const count = reader.u2();
    const bytes = reader.bytes;
    const offsets = new Int32Array(count);
    let at = reader.position;
    let index = 1;
    for (; index < count && at < bytes.length; index++) {
      const tag = bytes[at++];
      const size = INFO_SIZES[tag];
      if (!size) throw formatError(`Unknown constant tag ${tag} in class file ${fileName}`);
      offsets[index] = at;
      if (tag === Tag.Utf8) at += (bytes[at] << 8) | bytes[at + 1];
      else if (size === 8) index++;
      at += size;
    }
    reader.skip(index < count ? Infinity : at - reader.position);
    this.count = count;
    this.bytes = bytes;
    this.offsets = offsets;
  }

  /** 0 if there is no entry at that index. */
  tag(index: number): number {
    const offset = index < this.count ? this.offsets[index] : 0;
    return offset === 0 ? 0 : this.bytes[offset - 1];
  }

  utf8(index: number): string {
    return this.texts?.[index] ?? this.decode(index);
  }

  /** Whether a Utf8 entry is this text. It decodes only an entry that is not ASCII. */
  isUtf8(index: number, text: string): boolean {
    const { bytes } = this;
    const start = this.offsets[index] + 2;
    const length = (bytes[start - 2] << 8) | bytes[start - 1];
    if (length < text.length) return false;
    for (let at = 0; at < length; at++) {
      if (bytes[start + at] >= 0x80) return this.utf8(index) === text;
      if (at === text.length || bytes[start + at] !== text.charCodeAt(at)) return false;
    }
    return true;
  }

  /** Where an entry's contents start in the class file. */
  offsetOf(index: number): number {
    return this.offsets[index];
  }

  /** The descriptor of the value that a loadable entry gives (JVMS table 4.4-C). */
  constantType(index: number): string {
    const tag = this.tag(index);
    return tag === Tag.Dynamic ? this.utf8(this.descriptorIndex(index)) : (NUMBER_TYPES[tag] ?? "Ljava/lang/Object;");
  }

  className(index: number): string {
    return index === this.renamedIndex ? this.newName : this.utf8(this.firstIndex(index));
  }

  /** Changes one Class entry, and no other entry that shares its text. */
  renameClass(index: number, name: string): void {
    this.renamedIndex = index;
    this.newName = name;
  }

  string(index: number): string {
    return this.utf8(this.firstIndex(index));
  }

  /** The bits of an Integer or a Float, as a signed integer. */
  bits32(index: number): number {
    return s4(this.bytes, this.offsets[index]);
  }

  /** The bits of a Long or a Double, as a signed integer. */
  bits64(index: number): bigint {
    const at = this.offsets[index];
    return (BigInt(s4(this.bytes, at)) << 32n) | BigInt(s4(this.bytes, at + 4) >>> 0);
  }

  nameAndType(index: number): NameAndType {
    return { name: this.utf8(this.firstIndex(index)), descriptor: this.utf8(this.secondIndex(index)) };
  }

  /** A Fieldref, a Methodref or an InterfaceMethodref. */
  member(index: number): NameAndType & { readonly classIndex: number } {
    const { name, descriptor } = this.nameAndType(this.secondIndex(index));
    return { classIndex: this.firstIndex(index), name, descriptor };
  }

  methodHandle(index: number): { readonly kind: number; readonly referenceIndex: number } {
    const at = this.offsets[index];
    return { kind: this.bytes[at], referenceIndex: u2(this.bytes, at + 1) };
  }

  methodType(index: number): string {
    return this.utf8(this.firstIndex(index));
  }

  /** A Dynamic or an InvokeDynamic. */
  dynamic(index: number): NameAndType & { readonly bootstrapIndex: number } {
    const { name, descriptor } = this.nameAndType(this.secondIndex(index));
    return { bootstrapIndex: this.firstIndex(index), name, descriptor };
  }

  /** The Utf8 index of the descriptor of a member or a dynamic entry. Reading it decodes nothing. */
  descriptorIndex(index: number): number {
    return this.secondIndex(this.secondIndex(index));
  }

  /** The first two-byte item of an entry. */
  firstIndex(index: number): number {
    return u2(this.bytes, this.offsets[index]);
  }

  /** The second two-byte item of an entry. */
  secondIndex(index: number): number {
    return u2(this.bytes, this.offsets[index] + 2);
  }

  private decode(index: number): string {
    if (this.tag(index) !== Tag.Utf8) {
      throw formatError(`Invalid constant pool index ${index} in class file ${this.fileName}`);
    }
    const start = this.offsets[index] + 2;
    const text = decodeModifiedUtf8(this.bytes, start, start + this.firstIndex(index));
    if (++this.decodeCount > UNKEPT_DECODES) (this.texts ??= new Array<string | undefined>(this.count))[index] = text;
    return text;
  }
}

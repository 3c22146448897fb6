import { Access, METHOD_FLAGS } from "./access-flags.js";
import { ByteReader } from "./byte-reader.js";
import { s4, u2 } from "./bytecode.js";
import type { Attribute, Code, ExceptionHandler, MethodInfo } from "./class-file.js";
import type { ConstantPool } from "./constant-pool.js";

/** `access_flags`, `name_index`, `descriptor_index`, then `attributes_count`. */
const MemberHeader = { name: 2, descriptor: 4, attributes: 6, end: 8 } as const;
/** `attribute_name_index`, then `attribute_length`. */
const AttributeHeader = { length: 2, end: 6 } as const;

/** Reads `attributes_count` and the attributes after it. */
export function readAttributes(reader: ByteReader, pool: ConstantPool): Attribute[] {
  const attributes: Attribute[] = [];
  for (let count = reader.u2(); count > 0; count--) {
    const name = pool.utf8(reader.u2());
    const length = reader.u4();
    attributes.push({ name, start: reader.skip(length), length });
  }
  return attributes;
}

/**
 * JVMS §4.5 and §4.6: a class's fields or its methods, which have the same layout.
 * Most members are never used, so the table answers by index, and makes an object only for one that is asked for.
 */
export class MemberTable {
  readonly count: number;
  private readonly starts: number[] = [];
  private members: (MethodInfo | undefined)[] | null = null;
  private readonly mayHaveSynthetic: boolean = false;

  /** Only finds where each member starts. It makes no calls to do so, as it runs before V8 has warmed up. */
  constructor(
    reader: ByteReader,
    private readonly pool: ConstantPool,
    private readonly definedFlags: number,
  ) {
    const { bytes } = reader;
    let left = (this.count = reader.u2());
    let at = reader.position;
    for (; left > 0 && at < bytes.length; left--) {
      this.starts.push(at);
      at += MemberHeader.end;
      for (let attributes = (bytes[at - 2] << 8) | bytes[at - 1]; attributes > 0; attributes--) {
        const length = ((bytes[at + 2] << 24) | (bytes[at + 3] << 16) | (bytes[at + 4] << 8) | bytes[at + 5]) >>> 0;
        if (length === 0) this.mayHaveSynthetic = true;
        at += AttributeHeader.end + length;
      }
    }
    reader.skip(left > 0 ? Infinity : at - reader.position);
  }

  at(index: number): MethodInfo {
    this.members ??= new Array<MethodInfo | undefined>(this.count);
    return (this.members[index] ??= new Member(this, this.pool, index));
  }

  all(): MethodInfo[] {
    return this.starts.map((_, index) => this.at(index));
  }

  /** Without undefined bits, and with ACC_SYNTHETIC for a `Synthetic` attribute. */
  accessFlags(index: number): number {
    const { pool, definedFlags } = this;
    // JVMS §4.6: the flags of a class initialiser are ignored.
    const isInitializer = definedFlags === METHOD_FLAGS && pool.isUtf8(this.nameIndex(index), "<clinit>");
    const flags = isInitializer ? Access.static : u2(pool.bytes, this.starts[index]) & definedFlags;
    return this.mayHaveSynthetic && this.findAttribute(index, "Synthetic") !== 0 ? flags | Access.synthetic : flags;
  }

  nameIndex(index: number): number {
    return u2(this.pool.bytes, this.starts[index] + MemberHeader.name);
  }

  descriptorIndex(index: number): number {
    return u2(this.pool.bytes, this.starts[index] + MemberHeader.descriptor);
  }

  attributes(index: number): Attribute[] {
    return readAttributes(new ByteReader(this.pool.bytes, this.starts[index] + MemberHeader.attributes), this.pool);
  }

  /** A new view at each call, for a caller that is soon done with it. Null for abstract and native methods. */
  readCode(index: number): Code | null {
    const start = this.findAttribute(index, "Code");
    return start === 0 ? null : new LazyCode(new ByteReader(this.pool.bytes, start), this.pool);
  }

  /** Where the attribute's `info` starts in the class file; 0 if the member has no such attribute. */
  findAttribute(index: number, name: string): number {
    const { bytes } = this.pool;
    let at = this.starts[index] + MemberHeader.end;
    for (let left = u2(bytes, at - 2); left > 0; left--) {
      if (this.pool.isUtf8(u2(bytes, at), name)) return at + AttributeHeader.end;
      at += AttributeHeader.end + s4(bytes, at + AttributeHeader.length);
    }
    return 0;
  }
}

class Member implements MethodInfo {
  readonly accessFlags: number;
  private knownAttributes: Attribute[] | undefined = undefined;
  private knownCode: Code | null | undefined = undefined;

  constructor(
    private readonly table: MemberTable,
    private readonly pool: ConstantPool,
    private readonly index: number,
  ) {
    this.accessFlags = table.accessFlags(index);
  }

  get name(): string {
    return this.pool.utf8(this.table.nameIndex(this.index));
  }

  get descriptor(): string {
    return this.pool.utf8(this.table.descriptorIndex(this.index));
  }

  get attributes(): readonly Attribute[] {
    return (this.knownAttributes ??= this.table.attributes(this.index));
  }

  get code(): Code | null {
    if (this.knownCode === undefined) this.knownCode = this.table.readCode(this.index);
    return this.knownCode;
  }
}

/** JVMS §4.7.3. */
class LazyCode implements Code {
  readonly maxStack: number;
  readonly maxLocals: number;
  readonly bytecode: Uint8Array;
  readonly handlers: readonly ExceptionHandler[];
  private readonly attributesStart: number;
  private knownAttributes: Attribute[] | undefined = undefined;

  constructor(
    reader: ByteReader,
    private readonly pool: ConstantPool,
  ) {
    this.maxStack = reader.u2();
    this.maxLocals = reader.u2();
    const start = reader.skip(reader.u4());
    this.bytecode = reader.bytes.subarray(start, reader.position);
    this.handlers = reader.table(readHandler);
    this.attributesStart = reader.position;
  }

  get attributes(): readonly Attribute[] {
    return (this.knownAttributes ??= readAttributes(new ByteReader(this.pool.bytes, this.attributesStart), this.pool));
  }
}

function readHandler(reader: ByteReader): ExceptionHandler {
  return { startPc: reader.u2(), endPc: reader.u2(), handlerPc: reader.u2(), catchType: reader.u2() };
}

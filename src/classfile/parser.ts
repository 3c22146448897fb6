import { Access, classFlags, FIELD_FLAGS, METHOD_FLAGS } from "./access-flags.js";
import { ByteReader, formatError } from "./byte-reader.js";
import { u2 } from "./bytecode.js";
import type { Attribute, ClassFile, Code, DeclaredMethod, ExceptionHandler } from "./class-file.js";
import { ConstantPool } from "./constant-pool.js";

const MAGIC = 0xcafebabe;

/** What error messages call a class whose name the loader did not give. */
export const UNKNOWN_NAME = "<Unknown>";

/**
 * JVMS §4.1. Finds the parts of a class file and leaves their contents for later: most of a class is never used.
 * It trusts what it does not need to read; `checkClassFile` is for bytes from anywhere but the JDK.
 */
export function parseClassFile(bytes: Uint8Array, options: { name?: string } = {}): ClassFile {
  const fileName = options.name ?? UNKNOWN_NAME;
  const reader = new ByteReader(bytes);
  const version = readVersion(reader, fileName);
  const file = parseAfterPool(reader, version, new ConstantPool(reader, fileName));
  if (reader.position < bytes.length) throw formatError(`Extra bytes at the end of class file ${fileName}`);
  return file;
}

export type FileVersion = Pick<ClassFile, "minorVersion" | "majorVersion">;

/** Reads from `access_flags` on. */
export function parseAfterPool(reader: ByteReader, version: FileVersion, pool: ConstantPool): ClassFile {
  const flags = classFlags(reader.u2(), version.majorVersion);
  const thisClass = reader.u2();
  const superClass = reader.u2();
  const interfaces = reader.u2Table();
  const fields = readMembers(reader, pool, FIELD_FLAGS);
  const methods = readMembers(reader, pool, METHOD_FLAGS);
  const attributes = readAttributes(reader, pool);
  return {
    bytes: reader.bytes,
    minorVersion: version.minorVersion,
    majorVersion: version.majorVersion,
    pool,
    accessFlags: attributes.some(({ name }) => name === "Synthetic") ? flags | Access.synthetic : flags,
    thisClass,
    name: pool.className(thisClass),
    superName: superClass === 0 ? null : pool.className(superClass),
    interfaceNames: interfaces.map((index) => pool.className(index)),
    fields,
    methods,
    attributes,
  };
}

/** Reads the first eight bytes of a class file. */
export function readVersion(reader: ByteReader, fileName: string): FileVersion {
  const magic = reader.u4();
  const minorVersion = reader.u2();
  const majorVersion = reader.u2();
  if (magic !== MAGIC) throw formatError(`Incompatible magic value ${magic} in class file ${fileName}`);
  return { minorVersion, majorVersion };
}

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

/** `access_flags`, `name_index`, `descriptor_index`, then `attributes_count`. */
const MEMBER_HEADER = { name: 2, descriptor: 4, attributes: 6, end: 8 } as const;
const ATTRIBUTE_HEADER_BYTES = 6;

/** Only finds where each member starts. It makes no calls to do so, as it runs before V8 has warmed up. */
function readMembers(reader: ByteReader, pool: ConstantPool, definedFlags: number): Member[] {
  const { bytes } = reader;
  const members = [];
  let count = reader.u2();
  let at = reader.position;
  for (; count > 0 && at < bytes.length; count--) {
    const start = at;
    let hasEmptyAttribute = false;
    at += MEMBER_HEADER.end;
    for (let left = (bytes[at - 2] << 8) | bytes[at - 1]; left > 0; left--) {
      const length = ((bytes[at + 2] << 24) | (bytes[at + 3] << 16) | (bytes[at + 4] << 8) | bytes[at + 5]) >>> 0;
      hasEmptyAttribute ||= length === 0;
      at += ATTRIBUTE_HEADER_BYTES + length;
    }
    members.push(new Member(bytes, start, pool, definedFlags, hasEmptyAttribute));
  }
  reader.skip(count > 0 ? Infinity : at - reader.position);
  return members;
}

/** JVMS §4.5 and §4.6: fields and methods have the same layout. */
class Member implements DeclaredMethod {
  private knownFlags = -1;
  private knownAttributes: Attribute[] | undefined = undefined;
  private knownCode: Code | null | undefined = undefined;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly start: number,
    private readonly pool: ConstantPool,
    private readonly definedFlags: number,
    private readonly mayBeSynthetic: boolean,
  ) {}

  get accessFlags(): number {
    return this.knownFlags >= 0 ? this.knownFlags : (this.knownFlags = this.readFlags());
  }

  private readFlags(): number {
    const { bytes, start, pool, definedFlags } = this;
    // JVMS §4.6: the flags of a class initialiser are ignored.
    const isInitializer =
      definedFlags === METHOD_FLAGS && pool.isUtf8(u2(bytes, start + MEMBER_HEADER.name), "<clinit>");
    const isSynthetic =
      this.mayBeSynthetic && this.attributes.some(({ name, length }) => name === "Synthetic" && length === 0);
    return (isInitializer ? Access.static : u2(bytes, start) & definedFlags) | (isSynthetic ? Access.synthetic : 0);
  }

  get name(): string {
    return this.pool.utf8(u2(this.bytes, this.start + MEMBER_HEADER.name));
  }

  isNamed(name: string): boolean {
    const { bytes, start } = this;
    return this.pool.isUtf8((bytes[start + MEMBER_HEADER.name] << 8) | bytes[start + MEMBER_HEADER.name + 1], name);
  }

  get descriptor(): string {
    return this.pool.utf8(u2(this.bytes, this.start + MEMBER_HEADER.descriptor));
  }

  get attributes(): readonly Attribute[] {
    return (this.knownAttributes ??= readAttributes(
      new ByteReader(this.bytes, this.start + MEMBER_HEADER.attributes),
      this.pool,
    ));
  }

  get code(): Code | null {
    if (this.knownCode === undefined) {
      const attribute = this.attributes.find(({ name }) => name === "Code");
      this.knownCode = attribute ? new LazyCode(new ByteReader(this.bytes, attribute.start), this.pool) : null;
    }
    return this.knownCode;
  }
}

/** JVMS §4.7.3. */
class LazyCode implements Code {
  readonly maxStack: number;
  readonly maxLocals: number;
  readonly bytecode: Uint8Array;
  readonly handlers: readonly ExceptionHandler[];
  private readonly bytes: Uint8Array;
  private readonly attributesStart: number;
  private knownAttributes: Attribute[] | undefined = undefined;

  constructor(
    reader: ByteReader,
    private readonly pool: ConstantPool,
  ) {
    this.bytes = reader.bytes;
    this.maxStack = reader.u2();
    this.maxLocals = reader.u2();
    const start = reader.skip(reader.u4());
    this.bytecode = reader.bytes.subarray(start, reader.position);
    this.handlers = reader.table(readHandler);
    this.attributesStart = reader.position;
  }

  get attributes(): readonly Attribute[] {
    return (this.knownAttributes ??= readAttributes(new ByteReader(this.bytes, this.attributesStart), this.pool));
  }
}

function readHandler(reader: ByteReader): ExceptionHandler {
  return { startPc: reader.u2(), endPc: reader.u2(), handlerPc: reader.u2(), catchType: reader.u2() };
}

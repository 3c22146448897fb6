import { Access, classFlags, FIELD_FLAGS, METHOD_FLAGS } from "./access-flags.js";
import { ByteReader, formatError } from "./byte-reader.js";
import type { Attribute, ClassFile, Code, ExceptionHandler, MethodInfo } from "./class-file.js";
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
  const fields = reader.table(() => new Member(reader, pool, FIELD_FLAGS));
  const methods = reader.table(() => new Member(reader, pool, METHOD_FLAGS));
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

/** JVMS §4.5 and §4.6: fields and methods have the same layout. */
class Member implements MethodInfo {
  readonly accessFlags: number;
  private readonly bytes: Uint8Array;
  private readonly nameIndex: number;
  private readonly descriptorIndex: number;
  private readonly attributesStart: number;
  private knownAttributes: Attribute[] | undefined = undefined;
  private knownCode: Code | null | undefined = undefined;

  constructor(
    reader: ByteReader,
    private readonly pool: ConstantPool,
    definedFlags: number,
  ) {
    this.bytes = reader.bytes;
    this.accessFlags = reader.u2() & definedFlags;
    this.nameIndex = reader.u2();
    this.descriptorIndex = reader.u2();
    this.attributesStart = reader.position;
    // JVMS §4.6: the flags of a class initialiser are ignored.
    if (definedFlags === METHOD_FLAGS && pool.isUtf8(this.nameIndex, "<clinit>")) this.accessFlags = Access.static;
    for (let count = reader.u2(); count > 0; count--) {
      const nameIndex = reader.u2();
      const length = reader.u4();
      reader.skip(length);
      if (length === 0 && pool.isUtf8(nameIndex, "Synthetic")) this.accessFlags |= Access.synthetic;
    }
  }

  get name(): string {
    return this.pool.utf8(this.nameIndex);
  }

  get descriptor(): string {
    return this.pool.utf8(this.descriptorIndex);
  }

  get attributes(): readonly Attribute[] {
    return (this.knownAttributes ??= readAttributes(new ByteReader(this.bytes, this.attributesStart), this.pool));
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

import { Access, classFlags, FIELD_FLAGS, METHOD_FLAGS } from "./access-flags.js";
import { ByteReader, formatError } from "./byte-reader.js";
import type { Attribute, ClassFile, MethodInfo } from "./class-file.js";
import { ConstantPool } from "./constant-pool.js";
import { MemberTable, readAttributes } from "./member-table.js";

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
  return new ParsedFile(reader, version, pool);
}

/** Reads the first eight bytes of a class file. */
export function readVersion(reader: ByteReader, fileName: string): FileVersion {
  const magic = reader.u4();
  const minorVersion = reader.u2();
  const majorVersion = reader.u2();
  if (magic !== MAGIC) throw formatError(`Incompatible magic value ${magic} in class file ${fileName}`);
  return { minorVersion, majorVersion };
}

class ParsedFile implements ClassFile {
  readonly minorVersion: number;
  readonly majorVersion: number;
  readonly accessFlags: number;
  readonly thisClass: number;
  readonly superName: string | null;
  readonly interfaceNames: string[] = [];
  readonly fieldTable: MemberTable;
  readonly methodTable: MemberTable;
  readonly attributes: readonly Attribute[];
  name: string;
  digest: string | null = null;
  private allFields: MethodInfo[] | null = null;
  private allMethods: MethodInfo[] | null = null;

  constructor(
    reader: ByteReader,
    version: FileVersion,
    readonly pool: ConstantPool,
  ) {
    this.minorVersion = version.minorVersion;
    this.majorVersion = version.majorVersion;
    this.accessFlags = classFlags(reader.u2(), version.majorVersion);
    this.thisClass = reader.u2();
    const superClass = reader.u2();
    for (let count = reader.u2(); count > 0; count--) this.interfaceNames.push(pool.className(reader.u2()));
    this.fieldTable = new MemberTable(reader, pool, FIELD_FLAGS);
    this.methodTable = new MemberTable(reader, pool, METHOD_FLAGS);
    this.attributes = readAttributes(reader, pool);
    for (const { name } of this.attributes) if (name === "Synthetic") this.accessFlags |= Access.synthetic;
    this.name = pool.className(this.thisClass);
    this.superName = superClass === 0 ? null : pool.className(superClass);
  }

  get bytes(): Uint8Array {
    return this.pool.bytes;
  }

  get fields(): readonly MethodInfo[] {
    return (this.allFields ??= this.fieldTable.all());
  }

  get methods(): readonly MethodInfo[] {
    return (this.allMethods ??= this.methodTable.all());
  }

  rename(name: string): void {
    this.pool.renameClass(this.thisClass, name);
    this.name = name;
  }
}

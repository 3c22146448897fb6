/** JVMS §4.7: the attributes that only reflection reads. Indices are into the constant pool, and 0 means none. */
import { attributeBytes, type AttributeOwner } from "./attributes.js";
import { ByteReader } from "./byte-reader.js";
import type { ClassFile, MethodInfo } from "./class-file.js";
import { readAttributes } from "./member-table.js";

export interface InnerClass {
  readonly innerIndex: number;
  readonly outerIndex: number;
  readonly nameIndex: number;
  readonly accessFlags: number;
}

export interface RecordComponentInfo extends AttributeOwner {
  readonly name: string;
  readonly descriptor: string;
}

function open(file: ClassFile, owner: AttributeOwner, name: string): ByteReader | null {
  const bytes = attributeBytes(file, owner, name);
  return bytes && new ByteReader(bytes);
}

/** §4.7.5. */
export function exceptionIndices(file: ClassFile, method: MethodInfo): number[] {
  return open(file, method, "Exceptions")?.u2Table() ?? [];
}

function readInnerClass(reader: ByteReader): InnerClass {
  return { innerIndex: reader.u2(), outerIndex: reader.u2(), nameIndex: reader.u2(), accessFlags: reader.u2() };
}

/** §4.7.6. */
export function innerClasses(file: ClassFile): InnerClass[] {
  return open(file, file, "InnerClasses")?.table(readInnerClass) ?? [];
}

/** What a nested class's `InnerClasses` attribute says of the class itself. Every class is asked, so it decodes no name. */
export function ownInnerClass(file: ClassFile): InnerClass | undefined {
  const { pool, thisClass, name } = file;
  const reader = open(file, file, "InnerClasses");
  for (let count = reader?.u2() ?? 0; count > 0; count--) {
    const entry = readInnerClass(reader!);
    if (entry.innerIndex === thisClass || pool.isUtf8(pool.firstIndex(entry.innerIndex), name)) return entry;
  }
  return undefined;
}

/** §4.7.7. */
export function enclosingMethod(file: ClassFile): { classIndex: number; methodIndex: number } | null {
  const reader = open(file, file, "EnclosingMethod");
  return reader && { classIndex: reader.u2(), methodIndex: reader.u2() };
}

/** §4.7.9. */
export function genericSignature(file: ClassFile, owner: AttributeOwner): string | null {
  const reader = open(file, owner, "Signature");
  return reader && file.pool.utf8(reader.u2());
}

/** §4.7.24. The format check leaves the indices to reflection. */
export function methodParameters(
  file: ClassFile,
  method: MethodInfo,
): { nameIndex: number; accessFlags: number }[] | null {
  const reader = open(file, method, "MethodParameters");
  return reader && Array.from({ length: reader.u1() }, () => ({ nameIndex: reader.u2(), accessFlags: reader.u2() }));
}

/** §4.7.29. */
export function nestMemberIndices(file: ClassFile): number[] {
  return open(file, file, "NestMembers")?.u2Table() ?? [];
}

/** §4.7.30. Null if there is no `Record` attribute. */
export function recordComponents(file: ClassFile): RecordComponentInfo[] | null {
  const { bytes, pool } = file;
  const info = attributeBytes(file, file, "Record");
  if (!info) return null;
  // The components' own attributes are placed from the start of the file.
  return new ByteReader(bytes, info.byteOffset - bytes.byteOffset).table((reader) => ({
    name: pool.utf8(reader.u2()),
    descriptor: pool.utf8(reader.u2()),
    attributes: readAttributes(reader, pool),
  }));
}

/** JVMS §4.4, in three passes: each entry's shape, then the tags of what it refers to, then the names it uses. */
import { ByteReader, formatError } from "../byte-reader.js";
import { ConstantPool, INFO_SIZES, ReferenceKind, Tag } from "../constant-pool.js";
import { isModifiedUtf8 } from "../modified-utf8.js";
import { Version } from "../version.js";
import type { FormatReader } from "./format-reader.js";
import type { Names } from "./names.js";

const BAD_INDEX = "Invalid constant pool index %";

/** Reads the pool. `moduleTag` is the tag of its first Module or Package entry, or 0. */
export function readEntries(
  from: ByteReader,
  version: number,
  fileName: string,
): { pool: ConstantPool; moduleTag: number } {
  const fail = (problem: string): never => {
    throw formatError(`${problem} in class file ${fileName}`);
  };
  const reader = new ByteReader(from.bytes, from.position);
  reader.need(3);
  const count = reader.u2();
  if (count === 0) fail("Illegal constant pool size 0");
  let moduleTag = 0;
  for (let index = 1; index < count; index++) {
    const tag = reader.u1();
    const size = INFO_SIZES[tag];
    if (tag === Tag.Utf8) {
      const start = reader.skip(reader.u2());
      reader.need(1);
      const isLegal = isModifiedUtf8(reader.bytes, start, reader.position, version < Version.java1_4);
      if (!isLegal) fail("Illegal UTF8 string in constant pool");
      continue;
    }
    if (!size || (tag >= Tag.Module && version < Version.java9)) fail(`Unknown constant tag ${tag}`);
    if (tag >= Tag.MethodHandle && version < (tag === Tag.Dynamic ? Version.java11 : Version.java7)) {
      fail(`Class file version does not support constant tag ${tag}`);
    }
    if (size === 8 && ++index === count) fail(`Invalid constant pool entry ${index - 1}`);
    if (tag >= Tag.Module) moduleTag ||= tag;
    reader.skip(size);
  }
  return { pool: new ConstantPool(from, fileName), moduleTag };
}

/** Returns how many bootstrap methods the constants need. */
export function checkConstants(reader: FormatReader, names: Names): number {
  const { pool } = reader;
  let bootstrapsNeeded = 0;
  for (let index = 1; index < pool.count; index++) {
    const tag = pool.tag(index);
    if (tag >= Tag.Class) checkReferences(reader, index, tag);
    if (tag >= Tag.Dynamic) bootstrapsNeeded = Math.max(bootstrapsNeeded, pool.firstIndex(index) + 1);
  }
  for (let index = 1; index < pool.count; index++) {
    const tag = pool.tag(index);
    if (tag >= Tag.Class) checkNames(reader, names, index, tag);
  }
  return bootstrapsNeeded;
}

function checkReferences(reader: FormatReader, index: number, tag: number): void {
  const { pool } = reader;
  switch (tag) {
    case Tag.Class:
    case Tag.String:
    case Tag.MethodType:
      reader.expect(pool.firstIndex(index), Tag.Utf8, BAD_INDEX);
      break;
    case Tag.NameAndType:
      reader.expect(pool.firstIndex(index), Tag.Utf8, BAD_INDEX);
      reader.expect(pool.secondIndex(index), Tag.Utf8, BAD_INDEX);
      break;
    case Tag.MethodHandle:
      checkHandleTarget(reader, index);
      break;
    case Tag.Dynamic:
    case Tag.InvokeDynamic:
      reader.expect(pool.secondIndex(index), Tag.NameAndType, BAD_INDEX);
      break;
    default:
      reader.expect(pool.firstIndex(index), Tag.Class, BAD_INDEX);
      reader.expect(pool.secondIndex(index), Tag.NameAndType, BAD_INDEX);
  }
}

/** §4.4.8. */
function checkHandleTarget(reader: FormatReader, index: number): void {
  const { kind, referenceIndex } = reader.pool.methodHandle(index);
  const problem = `Invalid constant pool index ${referenceIndex}`;
  if (referenceIndex === 0 || referenceIndex >= reader.pool.count) reader.fail(problem);
  if (kind < ReferenceKind.getField || kind > ReferenceKind.invokeInterface) {
    reader.fail(`Bad method handle kind at constant pool index ${index}`);
  }
  const tag = reader.pool.tag(referenceIndex);
  const expect = (isRight: boolean, what: string) => {
    if (!isRight) throw formatError(`${problem} in class file ${reader.className} (not ${what})`);
  };
  if (kind <= ReferenceKind.putStatic) return expect(tag === Tag.Fieldref, "a field");
  if (kind === ReferenceKind.invokeInterface) return expect(tag === Tag.InterfaceMethodref, "an interface method");
  const isDirect = kind === ReferenceKind.invokeStatic || kind === ReferenceKind.invokeSpecial;
  const mayBeOfInterface = isDirect && reader.version >= Version.java8;
  expect(tag === Tag.Methodref || (mayBeOfInterface && tag === Tag.InterfaceMethodref), "a method");
}

function checkNames(reader: FormatReader, names: Names, index: number, tag: number): void {
  const { pool } = reader;
  switch (tag) {
    case Tag.String:
      return;
    case Tag.Class:
      return names.checkClassName(pool.firstIndex(index));
    case Tag.NameAndType:
      return checkNameAndType(reader, names, pool.firstIndex(index), pool.secondIndex(index));
    case Tag.MethodHandle:
      return checkHandleName(reader, index);
    case Tag.MethodType:
      return void names.checkMethodDescriptor("type", pool.firstIndex(index));
  }
  const nameIndex = pool.firstIndex(pool.secondIndex(index));
  const name = pool.utf8(nameIndex);
  const descriptor = pool.utf8(pool.descriptorIndex(index));
  const owner = tag === Tag.Dynamic ? "CONSTANT_Dynamic" : tag === Tag.Fieldref ? "Field" : "Method";
  if ((descriptor[0] === "(") !== (owner === "Method")) names.illegalDescriptor(owner, name, descriptor);
  if (tag === Tag.Methodref && name[0] === "<" && name !== "<init>") {
    reader.fail(`Bad method name at constant pool index ${nameIndex}`);
  }
}

function checkNameAndType(reader: FormatReader, names: Names, nameIndex: number, descriptorIndex: number): void {
  const name = reader.pool.utf8(nameIndex);
  const descriptor = reader.pool.utf8(descriptorIndex);
  if (descriptor === "" || name === "") {
    const index = descriptor === "" ? descriptorIndex : nameIndex;
    throw formatError(`Illegal zero length constant pool entry at ${index} in class ${reader.className}`);
  }
  if (descriptor[0] === "(") {
    names.checkMethodName(nameIndex);
    names.checkMethodDescriptor(name, descriptorIndex);
  } else {
    names.checkFieldName(nameIndex);
    names.checkFieldDescriptor(name, descriptorIndex);
  }
}

function checkHandleName(reader: FormatReader, index: number): void {
  const { pool } = reader;
  const { kind, referenceIndex } = pool.methodHandle(index);
  if (kind < ReferenceKind.invokeVirtual || kind > ReferenceKind.newInvokeSpecial) return;
  const nameIndex = pool.firstIndex(pool.secondIndex(referenceIndex));
  const constructs = kind === ReferenceKind.newInvokeSpecial;
  if (constructs !== (pool.utf8(nameIndex) === "<init>")) {
    reader.fail(`Bad ${constructs ? "constructor" : "method"} name at constant pool index ${nameIndex}`);
  }
}

/** JVMS §4.7.3 and the attributes inside it. The instructions themselves are the verifier's business. */
import { formatError } from "../byte-reader.js";
import { Tag } from "../constant-pool.js";
import { slotsOf } from "../descriptors.js";
import { Version } from "../version.js";
import type { FormatReader } from "./format-reader.js";
import type { Names } from "./names.js";

const MAX_CODE_LENGTH = 0xffff;

interface LocalVariable {
  /** Its range, name and slot, one character each. */
  readonly identity: string;
  readonly name: string;
}

export function checkCode(reader: FormatReader, names: Names, length: number, argumentSlots: number): void {
  reader.need(8);
  const start = reader.skip(2);
  const maxLocals = reader.u2();
  const codeLength = reader.u4();
  if (argumentSlots > maxLocals) reader.fail("Arguments can't fit into locals");
  if (codeLength === 0 || codeLength > MAX_CODE_LENGTH) reader.fail(`Invalid method Code length ${codeLength}`);
  reader.skip(codeLength);
  checkHandlers(reader, codeLength);

  const variables: LocalVariable[] = [];
  const typedVariables: LocalVariable[] = [];
  let hasStackMap = false;
  reader.attributes("Invalid code attribute name index %", (name, size) => {
    if (name === "LineNumberTable") return checkLineNumbers(reader, size, codeLength);
    if (name === "LocalVariableTable" || (name === "LocalVariableTypeTable" && reader.version >= Version.java5)) {
      const count = reader.u2();
      if (size !== 2 + 10 * count) reader.fail(`${name} has wrong length`);
      reader.need(10 * count);
      const table = name === "LocalVariableTable" ? variables : typedVariables;
      for (let left = count; left > 0; left--) table.push(checkVariable(reader, names, name, codeLength, maxLocals));
      return;
    }
    if (name === "StackMapTable" && reader.version >= Version.java6) {
      if (hasStackMap) reader.fail("Multiple StackMapTable attributes");
      hasStackMap = true;
    }
    reader.skip(size);
  });
  reader.expectLength(length, reader.position - start, "Code segment has wrong length");
  if (variables.length > 0 && reader.version >= Version.java5) matchVariables(reader, variables, typedVariables);
}

function checkHandlers(reader: FormatReader, codeLength: number): void {
  const count = reader.u2();
  reader.need(8 * count);
  for (let left = count; left > 0; left--) {
    const startPc = reader.u2();
    const endPc = reader.u2();
    if (startPc >= endPc || endPc > codeLength) reader.fail("Illegal exception table range");
    if (reader.u2() >= codeLength) reader.fail("Illegal exception table handler");
    reader.optionalIndex(Tag.Class, "Catch type in exception table has bad constant type");
  }
}

/** §4.7.12. */
function checkLineNumbers(reader: FormatReader, length: number, codeLength: number): void {
  const count = reader.u2();
  reader.expectLength(length, 2 + 4 * count, "LineNumberTable attribute has wrong length");
  reader.need(4 * count);
  for (let left = count; left > 0; left--) {
    if (reader.u2() >= codeLength) reader.fail("Invalid pc in LineNumberTable");
    reader.skip(2);
  }
}

/** §4.7.13 and §4.7.14. */
function checkVariable(
  reader: FormatReader,
  names: Names,
  table: string,
  codeLength: number,
  maxLocals: number,
): LocalVariable {
  const { pool } = reader;
  const startPc = reader.u2();
  const length = reader.u2();
  const nameIndex = reader.u2();
  const typeIndex = reader.u2();
  const slot = reader.u2();
  if (startPc >= codeLength) reader.fail(`Invalid start_pc ${startPc} in ${table}`);
  if (startPc + length > codeLength) reader.fail(`Invalid length ${length} in ${table}`);
  if (pool.tag(nameIndex) !== Tag.Utf8) reader.fail(`Name index ${nameIndex} in ${table} has bad constant type`);
  if (pool.tag(typeIndex) !== Tag.Utf8) reader.fail(`Signature index ${typeIndex} in ${table} has bad constant type`);
  const name = pool.utf8(nameIndex);
  names.checkFieldName(nameIndex);
  const hasDescriptor = table === "LocalVariableTable";
  if (hasDescriptor) names.checkFieldDescriptor(name, typeIndex);
  const slots = hasDescriptor ? slotsOf(pool.utf8(typeIndex)) : 1;
  if (slot + slots > maxLocals) reader.fail(`Invalid index ${slot} in ${table}`);
  return { identity: String.fromCharCode(startPc, length, nameIndex, slot), name };
}

/** Each variable is listed once, and has at most one generic type. */
function matchVariables(reader: FormatReader, variables: LocalVariable[], typedVariables: LocalVariable[]): void {
  const isTyped = new Map<string, boolean>();
  for (const { identity, name } of variables) {
    if (isTyped.has(identity)) reader.fail(`Duplicated LocalVariableTable attribute entry for '${name}'`);
    isTyped.set(identity, false);
  }
  for (const { identity, name } of typedVariables) {
    if (!isTyped.has(identity)) {
      throw formatError(`LVTT entry for '${name}' in class file ${reader.className} does not match any LVT entry`);
    }
    if (isTyped.get(identity)) reader.fail(`Duplicated LocalVariableTypeTable attribute entry for '${name}'`);
    isTyped.set(identity, true);
  }
}

/** JVMS §4.7: the attributes that the VM itself reads. */
import { JavaError } from "../control/java-error.js";
import { Access } from "./access-flags.js";
import { ByteReader } from "./byte-reader.js";
import { u2 } from "./bytecode.js";
import type { Attribute, ClassFile, Code } from "./class-file.js";
import { Version } from "./version.js";

export interface AttributeOwner {
  readonly attributes: readonly Attribute[];
}

export interface BootstrapMethod {
  readonly methodHandleIndex: number;
  readonly argumentIndices: number[];
}

/** In a class file older than these, the name means nothing and the contents have not been checked. */
const FIRST_VERSIONS: ReadonlyMap<string, number> = new Map([
  ["Signature", Version.java5],
  ["EnclosingMethod", Version.java5],
  ["AnnotationDefault", Version.java5],
  ["RuntimeVisibleAnnotations", Version.java5],
  ["RuntimeVisibleParameterAnnotations", Version.java5],
  ["RuntimeVisibleTypeAnnotations", Version.java5],
  ["BootstrapMethods", Version.java7],
  ["NestHost", Version.java11],
  ["NestMembers", Version.java11],
  ["PermittedSubclasses", Version.java17],
  ["Record", Version.java16],
]);

export function isDefinedIn(majorVersion: number, name: string): boolean {
  return majorVersion >= (FIRST_VERSIONS.get(name) ?? 0);
}

export function findAttribute(owner: AttributeOwner, name: string): Attribute | undefined {
  return owner.attributes.find((attribute) => attribute.name === name);
}

/** The attribute's `info`, or null if it is absent or the class file is too old to have it. */
export function attributeBytes(file: ClassFile, owner: AttributeOwner, name: string): Uint8Array | null {
  const attribute = findAttribute(owner, name);
  if (!attribute || !isDefinedIn(file.majorVersion, name)) return null;
  return file.bytes.subarray(attribute.start, attribute.start + attribute.length);
}

function open(file: ClassFile, owner: AttributeOwner, name: string): ByteReader | null {
  const bytes = attributeBytes(file, owner, name);
  return bytes && new ByteReader(bytes);
}

/** §4.7.2. 0 if there is none. The attribute means nothing on an instance field. */
export function constantValueIndex({ fieldTable, bytes }: ClassFile, field: number): number {
  const start = fieldTable.findAttribute(field, "ConstantValue");
  return start !== 0 && fieldTable.accessFlags(field) & Access.static ? u2(bytes, start) : 0;
}

/** §4.7.10. */
export function sourceFile(file: ClassFile): string | null {
  const reader = open(file, file, "SourceFile");
  return reader && file.pool.utf8(reader.u2());
}

/** §4.7.12. -1 if unknown. As in HotSpot, the first exact match wins, and otherwise the last of the nearest. */
export function lineNumberAt(file: ClassFile, code: Code, bci: number): number {
  let nearestPc = 0;
  let nearestLine = -1;
  for (const { name, start } of code.attributes) {
    if (name !== "LineNumberTable") continue;
    const reader = new ByteReader(file.bytes, start);
    for (let count = reader.u2(); count > 0; count--) {
      const startPc = reader.u2();
      const line = reader.u2();
      if (startPc === bci) return line;
      if (startPc < bci && startPc >= nearestPc) {
        nearestPc = startPc;
        nearestLine = line;
      }
    }
  }
  return nearestLine;
}

export interface LocalVariable {
  readonly name: string;
  readonly descriptor: string;
  readonly slot: number;
  /** Its scope, in the bytecode. */
  readonly start: number;
  readonly length: number;
}

/** The rows of all of the code's tables of one name. */
export function tableRows<Row>(file: ClassFile, code: Code, name: string, read: (row: ByteReader) => Row): Row[] {
  return code.attributes.flatMap((each) =>
    each.name === name ? new ByteReader(file.bytes, each.start).table(read) : [],
  );
}

/** §4.7.13. In the table of §4.7.14, each `descriptor` is a generic signature. */
export function localVariables(file: ClassFile, code: Code, table = "LocalVariableTable"): LocalVariable[] {
  return tableRows(file, code, table, (row) => ({
    start: row.u2(),
    length: row.u2(),
    name: file.pool.utf8(row.u2()),
    descriptor: file.pool.utf8(row.u2()),
    slot: row.u2(),
  }));
}

/** The variable of the source that is in a slot at `bci`, if the class file says. */
export function localVariableAt(file: ClassFile, code: Code, slot: number, bci: number): LocalVariable | undefined {
  return localVariables(file, code).find(
    (each) => each.slot === slot && bci >= each.start && bci < each.start + each.length,
  );
}

/** §4.7.16. The descriptors of the annotations' types. Malformed annotations are no format error: the list just ends. */
export function annotationNames(file: ClassFile, owner: AttributeOwner): string[] {
  const reader = open(file, owner, "RuntimeVisibleAnnotations");
  const names: string[] = [];
  if (!reader) return names;
  try {
    for (let count = reader.u2(); count > 0; count--) {
      names.push(file.pool.utf8(reader.u2()));
      skipElementValuePairs(reader);
    }
  } catch (error) {
    if (!(error instanceof JavaError)) throw error;
  }
  return names;
}

/** §4.7.16.1. Values nest to any depth, so it keeps its own stack. */
function skipElementValuePairs(reader: ByteReader): void {
  const lists = [{ left: reader.u2(), named: true }];
  for (let list = lists.at(-1); list; list = lists.at(-1)) {
    if (list.left-- === 0) {
      lists.pop();
      continue;
    }
    if (list.named) reader.skip(2);
    const tag = String.fromCharCode(reader.u1());
    if (tag !== "[") reader.skip(tag === "e" ? 4 : 2);
    if (tag === "[" || tag === "@") lists.push({ left: reader.u2(), named: tag === "@" });
  }
}

/** §4.7.23. */
export function bootstrapMethods(file: ClassFile): BootstrapMethod[] {
  const read = (reader: ByteReader) => ({ methodHandleIndex: reader.u2(), argumentIndices: reader.u2Table() });
  return open(file, file, "BootstrapMethods")?.table(read) ?? [];
}

/** §4.7.28. 0 if there is none. */
export function nestHostIndex(file: ClassFile): number {
  return open(file, file, "NestHost")?.u2() ?? 0;
}

/** §4.7.29. */
export function nestMemberNames(file: ClassFile): string[] {
  return open(file, file, "NestMembers")?.table((reader) => file.pool.className(reader.u2())) ?? [];
}

/** §4.7.31. Null unless the class is sealed. */
export function permittedSubclassIndices(file: ClassFile): number[] | null {
  return open(file, file, "PermittedSubclasses")?.u2Table() ?? null;
}

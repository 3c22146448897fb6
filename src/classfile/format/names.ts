import { formatError } from "../byte-reader.js";
import { MAX_DIMENSIONS } from "../descriptors.js";
import { Version } from "../version.js";
import type { FormatReader } from "./format-reader.js";

/** JVMS §4.2. */
const BINARY_NAME = /^[^.;[/]+(?:\/[^.;[/]+)*$/;
const FIELD_NAME = /^[^.;[/]+$/;
const METHOD_NAME = /^[^.;[/<>]+$/;

/** Before Java 5, names were Java identifiers. These match as `Character.isJavaIdentifierStart` and `Part` do. */
const ASCII_IDENTIFIERS = /^[A-Za-z_$/][\w$/]*$/;
const IDENTIFIER_START = String.raw`\p{L}\p{Nl}\p{Sc}\p{Pc}/`;
const IDENTIFIERS = String.raw`^[${IDENTIFIER_START}][${IDENTIFIER_START}\p{Nd}\p{Mc}\p{Mn}\p{Cf}\0\x80-\x9f]*$`;

/** What a Utf8 constant has been found legal as. */
const Legal = { className: 1, fieldName: 2, methodName: 4, fieldDescriptor: 8 } as const;

/** JVMS §4.2 and §4.3. Takes indices of Utf8 constants, and looks at each once, however often the file uses it. */
export class Names {
  private readonly legal: Uint8Array;
  private readonly argumentSlots = new Map<number, number>();
  private readonly isOld: boolean;

  constructor(private readonly reader: FormatReader) {
    this.legal = new Uint8Array(reader.pool.count);
    this.isOld = reader.version < Version.java5;
  }

  checkClassName(index: number): void {
    if (this.wasChecked(index, Legal.className)) return;
    const name = this.reader.pool.utf8(index);
    const isLegal = name[0] === "[" ? this.skipFieldType(name, 0) === name.length : this.isBinaryName(name);
    if (!isLegal) this.reader.fail(`Illegal class name "${name}"`);
  }

  checkFieldName(index: number): void {
    if (this.wasChecked(index, Legal.fieldName)) return;
    const name = this.reader.pool.utf8(index);
    if (!this.isUnqualifiedName(name, FIELD_NAME)) this.illegalName("field", name);
  }

  checkMethodName(index: number): void {
    if (this.wasChecked(index, Legal.methodName)) return;
    const name = this.reader.pool.utf8(index);
    if (name === "<init>" || name === "<clinit>") return;
    if (!this.isUnqualifiedName(name, METHOD_NAME)) this.illegalName("method", name);
  }

  checkFieldDescriptor(name: string, index: number): void {
    if (this.wasChecked(index, Legal.fieldDescriptor)) return;
    const descriptor = this.reader.pool.utf8(index);
    if (this.skipFieldType(descriptor, 0) !== descriptor.length) this.illegalDescriptor("Field", name, descriptor);
  }

  /** Returns how many slots the parameters take. */
  checkMethodDescriptor(name: string, index: number): number {
    const descriptor = this.reader.pool.utf8(index);
    const slots = this.argumentSlots.get(index) ?? this.countArgumentSlots(descriptor);
    this.argumentSlots.set(index, slots);
    const suitsName =
      name === "<clinit>" && this.reader.version >= Version.java7
        ? descriptor === "()V"
        : name[0] !== "<" || descriptor.endsWith(")V");
    if (slots < 0 || !suitsName) this.illegalDescriptor("Method", name, descriptor);
    return slots;
  }

  illegalDescriptor(owner: string, name: string, descriptor: string): never {
    throw formatError(`${owner} "${name}" in class ${this.reader.className} has illegal signature "${descriptor}"`);
  }

  private illegalName(owner: string, name: string): never {
    throw formatError(`Illegal ${owner} name "${name}" in class ${this.reader.className}`);
  }

  private wasChecked(index: number, role: number): boolean {
    const before = this.legal[index];
    this.legal[index] |= role;
    return (before & role) !== 0;
  }

  private isBinaryName(name: string): boolean {
    return this.isOld ? isIdentifiers(name) && !name.includes("//") : BINARY_NAME.test(name);
  }

  private isUnqualifiedName(name: string, pattern: RegExp): boolean {
    return pattern.test(name) && (!this.isOld || isIdentifiers(name));
  }

  /** -1 if it is no method descriptor. */
  private countArgumentSlots(descriptor: string): number {
    if (descriptor[0] !== "(") return -1;
    let slots = 0;
    let at = 1;
    while (descriptor[at] !== ")") {
      slots += descriptor[at] === "J" || descriptor[at] === "D" ? 2 : 1;
      at = this.skipFieldType(descriptor, at);
      if (at < 0) return -1;
    }
    const end = descriptor[at + 1] === "V" ? at + 2 : this.skipFieldType(descriptor, at + 1);
    return end === descriptor.length ? slots : -1;
  }

  /** Where the field type at `start` ends, or -1 if there is none. */
  private skipFieldType(text: string, start: number): number {
    let at = start;
    while (text[at] === "[") at++;
    if (at - start > MAX_DIMENSIONS) this.reader.fail("Array type descriptor has more than 255 dimensions");
    if (text[at] !== "L") return at < text.length && "BCDFIJSZ".includes(text[at]) ? at + 1 : -1;
    const end = text.indexOf(";", at);
    if (end < 0) return -1;
    if (this.isBinaryName(text.slice(at + 1, end))) return end + 1;
    return this.isOld ? -1 : this.reader.fail("Class name is empty or contains illegal character in descriptor");
  }
}

function isIdentifiers(name: string): boolean {
  return ASCII_IDENTIFIERS.test(name) || new RegExp(IDENTIFIERS, "u").test(name);
}

/** JVMS §4.5 and §4.6. */
import { Access, FIELD_FLAGS } from "../access-flags.js";
import { formatError } from "../byte-reader.js";
import { Tag } from "../constant-pool.js";
import { externalName } from "../descriptors.js";
import { Version } from "../version.js";
import { checkCode } from "./code.js";
import { AttributeSet, type Owner } from "./common-attributes.js";
import type { FormatReader } from "./format-reader.js";
import { checkFieldModifiers, checkMethodModifiers } from "./modifiers.js";
import type { Names } from "./names.js";

const MAX_ARGUMENT_SLOTS = 255;

const FIELD: Owner = {
  suffix: " for field",
  noun: "field",
  badSignatureLength: "Wrong size % for field's Signature attribute",
};
const METHOD: Owner = {
  suffix: " for method",
  noun: "method",
  badSignatureLength: "Invalid Signature attribute length %",
};

type NameAndDescriptor = readonly [string, string];

export function checkFields(reader: FormatReader, names: Names, classFlags: number): void {
  const fields = reader.table(() => checkField(reader, names, (classFlags & Access.interface) !== 0));
  checkDistinct(reader, "field", fields);
}

export function checkMethods(reader: FormatReader, names: Names, classFlags: number): void {
  const methods = reader.table(() => checkMethod(reader, names, (classFlags & Access.interface) !== 0));
  checkDistinct(reader, "method", methods);
}

function checkDistinct(reader: FormatReader, noun: string, members: NameAndDescriptor[]): void {
  const descriptorsByName = new Map<string, Set<string>>();
  for (const [name, descriptor] of members) {
    const descriptors = descriptorsByName.get(name) ?? new Set();
    if (descriptors.has(descriptor)) {
      reader.fail(`Duplicate ${noun} name "${name}" with signature "${externalName(descriptor)}"`);
    }
    descriptorsByName.set(name, descriptors.add(descriptor));
  }
}

function checkField(reader: FormatReader, names: Names, inInterface: boolean): NameAndDescriptor {
  reader.need(8);
  const flags = reader.u2() & FIELD_FLAGS;
  checkFieldModifiers(reader, flags, inInterface);
  const nameIndex = reader.index(Tag.Utf8, "Invalid constant pool index % for field name");
  const name = reader.pool.utf8(nameIndex);
  names.checkFieldName(nameIndex);
  const descriptorIndex = reader.index(Tag.Utf8, "Invalid constant pool index % for field signature");
  const descriptor = reader.pool.utf8(descriptorIndex);
  names.checkFieldDescriptor(name, descriptorIndex);

  const attributes = new AttributeSet(reader, FIELD);
  reader.attributes("Invalid field attribute index %", (attribute, length) => {
    if (attribute !== "ConstantValue" || !(flags & Access.static)) return attributes.checkCommon(attribute, length);
    if (attributes.has(attribute)) reader.fail("Duplicate ConstantValue attribute");
    attributes.once(attribute);
    reader.expectLength(length, 2, "Invalid ConstantValue field attribute length %");
    checkConstantValue(reader, descriptor);
  });
  return [name, descriptor];
}

/** §4.7.2. */
function checkConstantValue(reader: FormatReader, descriptor: string): void {
  const index = reader.u2();
  if (index === 0 || index >= reader.pool.count) {
    reader.fail(`Bad initial value index ${index} in ConstantValue attribute`);
  }
  if (descriptor[0] === "[") reader.fail(`Unable to set initial value ${index}`);
  if (descriptor[0] === "L") {
    const isString = descriptor === "Ljava/lang/String;" && reader.pool.tag(index) === Tag.String;
    if (!isString) reader.fail("Bad string initial value");
  } else {
    const tag = { J: Tag.Long, F: Tag.Float, D: Tag.Double }[descriptor] ?? Tag.Integer;
    reader.expect(index, tag, "Inconsistent constant value type");
  }
}

function checkMethod(reader: FormatReader, names: Names, inInterface: boolean): NameAndDescriptor {
  reader.need(8);
  let flags = reader.u2();
  const nameIndex = reader.index(Tag.Utf8, "Illegal constant pool index % for method name");
  const name = reader.pool.utf8(nameIndex);
  names.checkMethodName(nameIndex);
  const descriptorIndex = reader.index(Tag.Utf8, "Illegal constant pool index % for method signature");
  if (name === "<clinit>") {
    if (reader.version >= Version.java7 && !(flags & Access.static)) reader.fail("Method <clinit> is not static");
    flags = Access.static;
  } else {
    checkMethodModifiers(reader, flags, inInterface, name);
  }
  if (name === "<init>" && inInterface) {
    throw formatError(`Interface cannot have a method named <init>, class file ${reader.className}`);
  }
  const argumentSlots = names.checkMethodDescriptor(name, descriptorIndex) + (flags & Access.static ? 0 : 1);
  if (argumentSlots > MAX_ARGUMENT_SLOTS) reader.fail("Too many arguments in method signature");
  checkMethodAttributes(reader, names, !(flags & (Access.native | Access.abstract)), argumentSlots);
  return [name, reader.pool.utf8(descriptorIndex)];
}

function checkMethodAttributes(reader: FormatReader, names: Names, hasBody: boolean, argumentSlots: number): void {
  const attributes = new AttributeSet(reader, METHOD);
  reader.attributes("Invalid method attribute name index %", (name, length) => {
    switch (name) {
      case "Code":
        if (!hasBody) reader.fail("Code attribute in native or abstract methods");
        attributes.once(name);
        return checkCode(reader, names, length, argumentSlots);
      case "Exceptions":
        attributes.once(name);
        return checkExceptions(reader, length);
      case "MethodParameters":
        attributes.once(name);
        return checkMethodParameters(reader, length);
      case "AnnotationDefault":
      case "RuntimeVisibleParameterAnnotations":
      case "RuntimeInvisibleParameterAnnotations":
        if (reader.version >= Version.java5) attributes.once(name, METHOD.suffix);
        return void reader.skip(length);
      default:
        return attributes.checkCommon(name, length);
    }
  });
  if (hasBody && !attributes.has("Code")) reader.fail("Absent Code attribute in method that is not native or abstract");
}

/** §4.7.5. */
function checkExceptions(reader: FormatReader, length: number): void {
  const count = reader.u2();
  reader.need(2 * count);
  for (let left = count; left > 0; left--) reader.index(Tag.Class, "Exception name has bad type at constant pool %");
  reader.expectLength(length, 2 + 2 * count, "Exceptions attribute has wrong length");
}

/** §4.7.24. Reflection checks the entries. */
function checkMethodParameters(reader: FormatReader, length: number): void {
  if (length !== 1 + 4 * reader.u1()) {
    throw formatError(`Invalid MethodParameters method attribute length ${length} in class file`);
  }
  reader.skip(length - 1);
}

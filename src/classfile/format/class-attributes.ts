/** JVMS §4.7: the attributes of the `ClassFile` structure. */
import { Access } from "../access-flags.js";
import { isDefinedIn } from "../attributes.js";
import { formatError } from "../byte-reader.js";
import type { Attribute } from "../class-file.js";
import { Tag } from "../constant-pool.js";
import { AttributeSet, type Owner } from "./common-attributes.js";
import type { FormatReader } from "./format-reader.js";
import { checkInnerClasses } from "./inner-classes.js";
import type { Names } from "./names.js";

const CLASS: Owner = {
  suffix: "",
  noun: "classfile",
  badSignatureLength: "Wrong Signature attribute length %",
  badSignatureIndex: "Invalid constant pool index % in Signature attribute",
};
const RECORD_COMPONENT: Owner = {
  suffix: " for Record component",
  noun: null,
  badSignatureLength: "Invalid Signature attribute length % in Record component",
};

/** JVMS table 4.4-C. */
const LOADABLE_TAGS: readonly number[] = [
  ...[Tag.Integer, Tag.Float, Tag.Long, Tag.Double, Tag.Class, Tag.String],
  ...[Tag.MethodHandle, Tag.MethodType, Tag.Dynamic],
];

export function checkClassAttributes(
  reader: FormatReader,
  names: Names,
  flags: number,
  bootstrapsNeeded: number,
): void {
  const attributes = new AttributeSet(reader, CLASS);
  // The contents of these are read once the whole table is known to hold together.
  const tables: Attribute[] = [];
  const postpone = (name: string, length: number) => void tables.push({ name, start: reader.skip(length), length });

  reader.attributes("Attribute name has bad constant pool index %", (name, length) => {
    switch (isDefinedIn(reader.version, name) ? name : "") {
      case "SourceFile":
        reader.expectLength(length, 2, "Wrong SourceFile attribute length");
        attributes.once(name);
        return void reader.index(Tag.Utf8, "Invalid SourceFile attribute at constant pool index %");
      case "SourceDebugExtension":
        attributes.once(name);
        return void reader.skip(length);
      case "EnclosingMethod":
        attributes.once(name);
        return checkEnclosingMethod(reader, length);
      case "BootstrapMethods":
        attributes.once(name);
        return checkBootstrapMethods(reader, length, bootstrapsNeeded);
      case "NestHost":
        attributes.once(name);
        if (attributes.has("NestMembers")) reader.fail("Conflicting NestMembers and NestHost attributes");
        reader.expectLength(length, 2, "Wrong NestHost attribute length");
        return void reader.index(Tag.Class, "Nest-host class_info_index % has bad constant type");
      case "NestMembers":
        attributes.once(name);
        if (attributes.has("NestHost")) reader.fail("Conflicting NestHost and NestMembers attributes");
        return postpone(name, length);
      case "PermittedSubclasses":
        attributes.once(name);
        if (flags & Access.final) throw formatError(`${name} attribute in final class file ${reader.className}`);
        return postpone(name, length);
      case "InnerClasses":
      case "Record":
        attributes.once(name);
        return postpone(name, length);
      default:
        return attributes.checkCommon(name, length);
    }
  });

  const end = reader.position;
  for (const { name, start, length } of tables) {
    reader.position = start;
    if (name === "InnerClasses") checkInnerClasses(reader, length);
    else if (name === "Record") checkRecord(reader, names, length);
    else checkClassList(reader, name, length);
  }
  reader.position = end;
  if (bootstrapsNeeded > 0 && !attributes.has("BootstrapMethods")) reader.fail("Missing BootstrapMethods attribute");
}

/** §4.7.7. */
function checkEnclosingMethod(reader: FormatReader, length: number): void {
  reader.expectLength(length, 4, "Wrong EnclosingMethod attribute length %");
  reader.need(4);
  const classIndex = reader.optionalIndex(
    Tag.Class,
    "Invalid or out-of-bounds class index in EnclosingMethod attribute",
  );
  if (classIndex === 0) reader.fail("Invalid class index in EnclosingMethod attribute");
  reader.optionalIndex(Tag.NameAndType, "Invalid or out-of-bounds method index in EnclosingMethod attribute");
}

/** §4.7.23. */
function checkBootstrapMethods(reader: FormatReader, length: number, needed: number): void {
  if (length < 2) reader.fail(`Invalid BootstrapMethods attribute length ${length}`);
  reader.need(length);
  const end = reader.position + length;
  const count = reader.u2();
  if (count < needed) reader.fail("Short length on BootstrapMethods");
  for (let left = count; left > 0; left--) {
    reader.need(4);
    reader.index(Tag.MethodHandle, "bootstrap_method_index % has bad constant type");
    const argumentCount = reader.u2();
    if (reader.position + 2 * argumentCount > end) {
      reader.fail("Invalid BootstrapMethods num_bootstrap_methods or num_bootstrap_arguments value");
    }
    for (let argument = 0; argument < argumentCount; argument++) {
      const index = reader.u2();
      if (!LOADABLE_TAGS.includes(reader.pool.tag(index))) reader.fail(`argument_index ${index} has bad constant type`);
    }
  }
  if (reader.position !== end) reader.fail("Bad length on BootstrapMethods");
}

/** §4.7.29 and §4.7.31. */
function checkClassList(reader: FormatReader, name: string, length: number): void {
  const problem = `${name === "NestMembers" ? "Nest member" : "Permitted subclass"} class_info_index % has bad constant type`;
  const count = reader.u2();
  reader.need(2 * count);
  for (let left = count; left > 0; left--) reader.index(Tag.Class, problem);
  reader.expectLength(length, 2 + 2 * count, `Wrong ${name} attribute length`);
}

/** §4.7.30. */
function checkRecord(reader: FormatReader, names: Names, length: number): void {
  const start = reader.position;
  for (let count = reader.u2(); count > 0; count--) {
    reader.need(6);
    const nameIndex = reader.index(Tag.Utf8, "Invalid constant pool index % for name in Record attribute");
    names.checkFieldName(nameIndex);
    const typeIndex = reader.index(Tag.Utf8, "Invalid constant pool index % for descriptor in Record attribute");
    names.checkFieldDescriptor(reader.pool.utf8(nameIndex), typeIndex);
    const attributes = new AttributeSet(reader, RECORD_COMPONENT);
    reader.attributes("Invalid Record attribute name index %", (name, size) => attributes.checkCommon(name, size));
  }
  reader.expectLength(length, reader.position - start, "Record attribute has wrong length");
}

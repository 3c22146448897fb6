/**
 * JVMS §4.8. One pass over bytes that nobody vouches for. It checks what HotSpot checks, in the same order and with
 * the same messages; the contents of annotations and of stack maps are left to those who read them.
 */
import { javaLang } from "../control/java-error.js";
import { Access, classFlags } from "./access-flags.js";
import { ByteReader, formatError } from "./byte-reader.js";
import type { ClassFile } from "./class-file.js";
import { Tag } from "./constant-pool.js";
import { checkClassAttributes } from "./format/class-attributes.js";
import { checkConstants, readEntries } from "./format/constants.js";
import { FormatReader } from "./format/format-reader.js";
import { checkFields, checkMethods } from "./format/members.js";
import { checkClassModifiers } from "./format/modifiers.js";
import { Names } from "./format/names.js";
import { parseAfterPool, readVersion, UNKNOWN_NAME } from "./parser.js";
import { checkVersion, type SupportedVersions } from "./version.js";

export interface CheckOptions extends SupportedVersions {
  /** The name the loader expects, in internal form, if it gave one. */
  readonly name: string | null;
}

const OBJECT = "java/lang/Object";

export function checkClassFile(bytes: Uint8Array, options: CheckOptions): ClassFile {
  const fileName = options.name ?? UNKNOWN_NAME;
  const header = new ByteReader(bytes);
  const version = readVersion(header, fileName);
  checkVersion(fileName, version.majorVersion, version.minorVersion, options);

  const { pool, moduleTag } = readEntries(header, version.majorVersion, fileName);
  const reader = new FormatReader(header, pool, version.majorVersion, fileName);
  const names = new Names(reader);
  // A module's descriptor is refused for its flags, not for its constants.
  const bootstrapsNeeded = moduleTag === 0 ? checkConstants(reader, names) : 0;
  reader.need(8);
  const flags = classFlags(reader.u2(), reader.version);
  checkClassModifiers(reader, flags);
  if (moduleTag !== 0) reader.fail(`Unknown constant tag ${moduleTag}`);

  checkThisClass(reader, options.name);
  checkSupertypes(reader);
  checkFields(reader, names, flags);
  checkMethods(reader, names, flags);
  checkClassAttributes(reader, names, flags, bootstrapsNeeded);
  if (reader.position < bytes.length) throw formatError(`Extra bytes at the end of class file ${reader.className}`);

  const file = parseAfterPool(header, version, pool);
  if (file.name === OBJECT && file.interfaceNames.length > 0) {
    reader.fail("java.lang.Object cannot implement an interface");
  }
  if (flags & Access.interface && file.superName !== OBJECT) {
    reader.fail("Interfaces must have java.lang.Object as superclass");
  }
  return file;
}

function checkThisClass(reader: FormatReader, expected: string | null): void {
  const name = reader.pool.className(reader.index(Tag.Class, "Invalid this class index % in constant pool"));
  if (name[0] === "[") reader.fail("Bad class name");
  if (expected !== null && name !== expected) {
    throw javaLang("NoClassDefFoundError", `${expected} (wrong name: ${name})`);
  }
  reader.className = name;
}

function checkSupertypes(reader: FormatReader): void {
  const { pool } = reader;
  const superClass = reader.optionalIndex(Tag.Class, "Invalid superclass index %");
  if (superClass === 0 && reader.className !== OBJECT) reader.fail("Invalid superclass index 0");
  if (superClass !== 0 && pool.className(superClass)[0] === "[") reader.fail("Bad superclass name");
  const seen = new Set<string>();
  for (let count = reader.u2(); count > 0; count--) {
    const name = pool.className(reader.index(Tag.Class, "Interface name has bad constant pool index %"));
    if (name[0] === "[") reader.fail("Bad interface name");
    if (seen.has(name)) reader.fail(`Duplicate interface name "${name}"`);
    seen.add(name);
  }
}

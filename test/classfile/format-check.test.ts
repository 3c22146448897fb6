import { Access } from "../../src/classfile/access-flags.js";
import { ReferenceKind, Tag } from "../../src/classfile/constant-pool.js";
import { ClassAssembler, table, u2, u4, type ClassOptions } from "../support/assembler.js";
import { VERSIONS } from "../support/class-world.js";
import { testVerdicts } from "../support/verdict-cases.js";

const T = (options?: ClassOptions) => new ClassAssembler("T", { version: 61, ...options });
const INTERFACE = { flags: Access.interface | Access.abstract };
const preview = (major: number) => ({ version: 0xffff0000 | major });

function built(build: (subject: ClassAssembler) => unknown, options?: ClassOptions): ClassAssembler {
  const subject = T(options);
  build(subject);
  return subject;
}

const handle = (t: ClassAssembler, kind: number, name: string) =>
  t.constant(Tag.MethodHandle, [kind], u2(t.memberRef(Tag.Methodref, "T", name, "()V")));
const callSite = (t: ClassAssembler) =>
  t.constant(Tag.InvokeDynamic, u2(0), u2(t.constant(Tag.NameAndType, u2(t.utf8("m")), u2(t.utf8("()V")))));
const classList = (t: ClassAssembler, name: string) => t.attribute(name, table([u2(t.classRef("U"))]));
const constantField = (type: string, flags: number) =>
  built((t) => t.field("f", type, flags, [["ConstantValue", u2(t.constant(Tag.Integer, u4(1)))]]));
/** Each entry is an inner class's letter and then its outer class's. */
const innerClasses = (...entries: string[]) =>
  built((t) =>
    t.attribute("InnerClasses", table(entries.map(([a, b]) => [t.classRef(a), t.classRef(b), 0, 0].flatMap(u2)))),
  );
/** Each variable is a table's name, a descriptor and a slot. */
const variables = (...rows: [string, string, number][]) =>
  built((t) => {
    const row = (type: string, slot: number) => table([[0, 1, t.utf8("v"), t.utf8(type), slot].flatMap(u2)]);
    t.method("m", "()V", "return", { codeAttributes: rows.map(([name, type, slot]) => [name, row(type, slot)]) });
  });
const LVT = "LocalVariableTable";
const LVTT = "LocalVariableTypeTable";

// prettier-ignore
testVerdicts([
  ["a version from the future", T({ version: VERSIONS.maxMajorVersion + 1 }), "UnsupportedClassVersionError: T has been compiled by a more recent"],
  ["a version from before Java", T({ version: 44 }), "invalid major version"],
  ["preview features", T(preview(VERSIONS.maxMajorVersion)), "Preview features are not enabled"],
  ["another release's preview features", T(preview(60)), "preview features that are unsupported"],
  ["a minor version", T({ version: 0x1003d }), "invalid non-zero minor version"],
  ["a minor version in an old file", T(preview(55)), "accepted"],

  ["a zero byte in text", built((t) => t.constant(Tag.Utf8, [0, 1, 0])), "Illegal UTF8 string"],
  ["an overlong character", built((t) => t.constant(Tag.Utf8, [0, 2, 0xc1, 0x81])), "Illegal UTF8 string"],
  ["an overlong character in an old file", built((t) => t.constant(Tag.Utf8, [0, 2, 0xc1, 0x81]), { version: 47 }), "accepted"],
  ["a constant that is too new", built(callSite, { version: 50 }), "does not support constant tag 18"],
  ["a module constant", built((t) => t.constant(Tag.Module, u2(1))), "Unknown constant tag 19"],
  ["a module", built((t) => t.constant(Tag.Module, u2(1)), { flags: Access.module }), "NoClassDefFoundError: T is not a class"],
  ["a handle of no kind", built((t) => handle(t, 10, "m")), "Bad method handle kind"],
  ["a field handle to a method", built((t) => handle(t, ReferenceKind.getField, "m")), "(not a field)"],
  ["a constructor handle to a method", built((t) => handle(t, ReferenceKind.newInvokeSpecial, "m")), "Bad constructor name"],
  ["a method handle to a constructor", built((t) => handle(t, ReferenceKind.invokeSpecial, "<init>")), "Bad method name"],
  ["a reference to <clinit>", built((t) => t.memberRef(Tag.Methodref, "T", "<clinit>", "()V")), "Bad method name"],
  ["a field with a method's descriptor", built((t) => t.memberRef(Tag.Fieldref, "T", "f", "()V")), "illegal signature"],

  ["255 dimensions", T().field("f", `${"[".repeat(255)}I`), "accepted"],
  ["256 dimensions", T().field("f", `${"[".repeat(256)}I`), "more than 255 dimensions"],
  ["an empty class name", T().field("f", "L;"), "Class name is empty"],
  ["an odd name", T().field("a-b <c>", "I"), "accepted"],
  ["an odd name in an old file", T({ version: 48 }).field("a-b", "I"), "Illegal field name"],
  ["a Hangul name in an old file", T({ version: 48 }).field("이름1", "I"), "accepted"],
  ["a constructor with a result", T().method("<init>", "()I", "return", { flags: 0 }), "illegal signature"],
  ["255 slots of arguments", T().method("m", `(${"J".repeat(127)}I)V`, null, { flags: 0x108 }), "accepted"],
  ["256 slots of arguments", T().method("m", `(${"J".repeat(127)}I)V`, null, { flags: 0x100 }), "Too many arguments"],

  ["an array as superclass", T({ superName: "[I" }), "Bad superclass name"],
  ["an interface with a superclass", T({ ...INTERFACE, superName: "java/lang/Number" }), "Interfaces must have"],
  ["an interface named twice", T({ interfaces: ["java/lang/Runnable", "java/lang/Runnable"] }), "Duplicate interface"],
  ["an abstract final class", T({ flags: Access.abstract | Access.final }), "Illegal class modifiers in class T: 0x410"],
  ["an instance field in an interface", T(INTERFACE).field("f", "I", Access.public), "Illegal field modifiers"],
  ["a constructor in an interface", T(INTERFACE).method("<init>", "()V", "return"), "Interface cannot have"],
  ["a static method in an old interface", T({ ...INTERFACE, version: 51 }).method("m", "()V", "return"), "illegal modifiers"],
  ["an instance <clinit>", T().method("<clinit>", "()V", "return", { flags: 0 }), "is not static"],
  ["an instance <clinit> in an old file", T({ version: 50 }).method("<clinit>", "()V", "return", { flags: 0, maxLocals: 0 }), "accepted"],
  ["a field declared twice", T().field("f", "La/B;").field("f", "La/B;"), 'Duplicate field name "f" with signature "La.B;"'],
  ["a method with no code", T().method("m", "()V", null), "Absent Code attribute"],
  ["empty code", T().method("m", "()V", ""), "Invalid method Code length 0"],
  ["too few locals for the arguments", T().method("m", "(J)V", "return", { maxLocals: 1 }), "Arguments can't fit"],

  ["an int as a long's value", constantField("J", Access.static), "Inconsistent constant value type"],
  ["an int as an object's value", constantField("Ljava/lang/Object;", Access.static), "Bad string initial value"],
  ["an instance field's value is ignored", constantField("J", 0), "accepted"],
  ["a long variable in the last slot", variables([LVT, "J", 7]), "Invalid index 7"],
  ["a variable listed twice", variables([LVT, "I", 0], [LVT, "F", 0]), "Duplicated LocalVariableTable"],
  ["a generic type for no variable", variables([LVT, "I", 0], [LVTT, "TT;", 1]), "does not match any LVT entry"],
  ["attributes that mean nothing", T().attribute("constructor", [1]).attribute("constructor", []), "accepted"],
  ["a repeated attribute", built((t) => classList(classList(t, "NestMembers"), "NestMembers")), "Multiple NestMembers"],
  ["an attribute that is too new to matter", T({ version: 54 }).attribute("NestHost", [9]), "accepted"],
  ["a nest's host and member at once", built((t) => classList(t, "NestMembers").attribute("NestHost", u2(2))), "Conflicting"],
  ["a final sealed class", built((t) => classList(t, "PermittedSubclasses"), { flags: Access.final }), "in final class"],
  ["a record with a spare byte", T().attribute("Record", [0, 0, 0]), "Record attribute has wrong length"],
  ["a call site with no bootstrap methods", built(callSite), "Missing BootstrapMethods"],
  ["too few bootstrap methods", built(callSite).attribute("BootstrapMethods", u2(0)), "Short length on BootstrapMethods"],
  ["an inner class listed twice", innerClasses("AB", "AB"), "Duplicate entry in InnerClasses"],
  ["a repeat after a contradiction", innerClasses("CD", "CE", "AB", "AB"), "accepted"],
  ["a repeat after a cycle", innerClasses("CD", "DC", "AB", "AB"), "accepted"],
]);

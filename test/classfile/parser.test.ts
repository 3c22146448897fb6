import fc from "fast-check";
import { expect, test } from "vitest";
import { Access, FIELD_FLAGS } from "../../src/classfile/access-flags.js";
import { annotationNames, attributeBytes, lineNumberAt, sourceFile } from "../../src/classfile/attributes.js";
import { Tag } from "../../src/classfile/constant-pool.js";
import { parseMethodDescriptor, typeName } from "../../src/classfile/descriptors.js";
import { checkClassFile } from "../../src/classfile/format-check.js";
import { parseClassFile } from "../../src/classfile/parser.js";
import { JavaError } from "../../src/control/java-error.js";
import { ClassAssembler, table, u2, u4 } from "../support/assembler.js";
import { ClassWorld, VERSIONS } from "../support/class-world.js";

const RUNS = { seed: 17, numRuns: 300 };

/** Any UTF-16, with U+0000 and lone surrogates. */
const text = fc.string({ unit: fc.oneof(fc.nat(0x900), fc.nat(0xffff)).map((unit) => String.fromCharCode(unit)) });
const name = text.map((value) => `n${value.replace(/[.;[/<>]/g, "")}`);
const element = fc.oneof(
  fc.constantFrom(..."BCDFIJSZ"),
  name.map((value) => `Lp/${value};`),
);
const fieldType = fc.tuple(fc.nat(3), element).map(([dimensions, type]) => "[".repeat(dimensions) + type);

const model = fc.record({
  name,
  interfaces: fc.uniqueArray(name),
  fields: fc.uniqueArray(fc.tuple(name, fieldType), { selector: ([value]) => value }),
  methods: fc.uniqueArray(fc.tuple(name, fc.array(fieldType), fc.uint8Array({ minLength: 1 })), {
    selector: ([value]) => value,
  }),
  int: fc.integer(),
  long: fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
  string: text,
  custom: fc.uint8Array(),
});

test("generated class files read back as they were written", () => {
  const property = fc.property(model, (written) => {
    const assembler = new ClassAssembler(written.name, { interfaces: written.interfaces });
    const long = assembler.constant(Tag.Long, u4(Number(written.long >> 32n)), u4(Number(written.long & 0xffffffffn)));
    const int = assembler.constant(Tag.Integer, u4(written.int));
    const string = assembler.constant(Tag.String, u2(assembler.utf8(written.string)));
    for (const [field, type] of written.fields) assembler.field(field, type);
    for (const [method, parameters, code] of written.methods) {
      assembler.method(method, `(${parameters.join("")})V`, `bytes ${code.join(" ")}`, { maxLocals: 255 });
    }
    const bytes = assembler.attribute("Custom", [...written.custom]).toBytes();

    for (const file of [parseClassFile(bytes), checkClassFile(bytes, { name: null, ...VERSIONS })]) {
      expect({
        name: file.name,
        interfaces: file.interfaceNames,
        fields: file.fields.map((field) => [field.name, field.descriptor]),
        methods: file.methods.map((each) => [
          each.name,
          parseMethodDescriptor(each.descriptor).parameters,
          each.code!.bytecode,
        ]),
        int: file.pool.bits32(int),
        long: file.pool.bits64(long),
        string: file.pool.string(string),
        custom: attributeBytes(file, file, "Custom"),
      }).toEqual(written);
    }
  });
  fc.assert(property, RUNS);
});

const world = new ClassWorld();
const originals = ["java/util/Optional", "java/lang/Thread$State", "java/util/Map$Entry"].map((each) =>
  world.read(each)!,
);

/** Forces everything that the parser puts off. */
function readAll(bytes: Uint8Array): unknown[] {
  const file = parseClassFile(bytes);
  const parts = file.methods.map(({ code }) => code && [code.attributes, lineNumberAt(file, code, 0)]);
  const members = [...file.fields, ...file.methods].map((each) => [
    each.name,
    each.descriptor,
    annotationNames(file, each),
  ]);
  return [parts, members, sourceFile(file)];
}

function errorOf(work: () => unknown): string | null {
  try {
    work();
    return null;
  } catch (error) {
    if (error instanceof JavaError) return error.className;
    throw error;
  }
}

test("every truncation is a ClassFormatError", () => {
  const [bytes] = originals;
  for (let length = 0; length < bytes.length; length++) {
    const cut = bytes.subarray(0, length);
    expect(errorOf(() => parseClassFile(cut))).toBe("java/lang/ClassFormatError");
    expect(errorOf(() => checkClassFile(cut, { name: null, ...VERSIONS }))).toBe("java/lang/ClassFormatError");
  }
});

test("a mutation gives a class or a JavaError, and what passes the checks can be read in full", () => {
  const changes = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.nat(255)), { minLength: 1, maxLength: 3 });
  const property = fc.property(fc.constantFrom(...originals), changes, (original, edits) => {
    const bytes = original.slice();
    for (const [at, value] of edits) bytes[at % bytes.length] = value;
    const lazyError = errorOf(() => readAll(bytes));
    if (errorOf(() => checkClassFile(bytes, { name: null, ...VERSIONS })) === null) expect(lazyError).toBeNull();
  });
  fc.assert(property, { ...RUNS, numRuns: 3000 });
});

test("flags are read as the JVMS means them", () => {
  const assembler = new ClassAssembler("T", { version: 48, flags: Access.interface | 0x0900 })
    .field("all", "I", 0xffff)
    .field("made", "I", 0, [["Synthetic", []]])
    .method("<clinit>", "()V", "return", { flags: Access.native });
  const file = parseClassFile(assembler.toBytes());
  expect(file.accessFlags).toBe(Access.interface | Access.abstract);
  expect(file.fields.map((field) => field.accessFlags)).toEqual([FIELD_FLAGS, Access.synthetic]);
  expect(file.methods[0].accessFlags).toBe(Access.static);
});

test("a bci has the line of the nearest entry before it, in any table", () => {
  const lines = (...pairs: number[][]) => ["LineNumberTable", table(pairs.map((pair) => pair.flatMap(u2)))] as const;
  const codeAttributes = [lines([3, 30], [1, 10]), lines([2, 20])];
  const file = parseClassFile(
    new ClassAssembler("T").method("m", "()V", "bytes 0 0 0 0 177", { codeAttributes }).toBytes(),
  );
  expect([0, 1, 2, 3, 4].map((bci) => lineNumberAt(file, file.methods[0].code!, bci))).toEqual([-1, 10, 20, 30, 30]);
});

test("annotations are skipped however deeply their values nest", () => {
  const assembler = new ClassAssembler("T");
  const nested = new Array<number[]>(50_000).fill([0x5b, 0, 1]).flat().concat(0x65, 0, 1, 0, 1);
  const first = u2(assembler.utf8("LFirst;")).concat(table([u2(1).concat(nested)]));
  assembler.attribute("RuntimeVisibleAnnotations", table([first, [...u2(assembler.utf8("LSecond;")), 0, 0]]));
  const file = parseClassFile(assembler.toBytes());
  expect(annotationNames(file, file)).toEqual(["LFirst;", "LSecond;"]);
});

test("types are spelt as in source", () => {
  expect(["[[I", "Ljava/lang/String;", "[La/B;", "V"].map(typeName)).toEqual([
    "int[][]",
    "java.lang.String",
    "a.B[]",
    "void",
  ]);
});

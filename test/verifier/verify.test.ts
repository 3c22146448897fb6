import { describe, expect, test } from "vitest";
import { Access } from "../../src/classfile/access-flags.js";
import { parseClassFile } from "../../src/classfile/parser.js";
import { JavaError } from "../../src/control/java-error.js";
import type { VerifiedType } from "../../src/verifier/hierarchy.js";
import { verifyClass } from "../../src/verifier/verify.js";
import { ClassAssembler, type MethodOptions } from "../support/assembler.js";
import { ACCEPTED, ClassWorld } from "../support/class-world.js";

const world = new ClassWorld();
const method = (version: number, descriptor: string, source: string, options?: MethodOptions) =>
  new ClassAssembler("T", { version }).method("m", descriptor, source, options).toBytes();
const repeat = (count: number, make: (index: number) => string) => Array.from({ length: count }, (_, at) => make(at));

test.each([49, 52])("version %i loads a class only to compare it with another, the expected one first", (version) => {
  const source = `
    aload_0, putstatic T a LUnused;, aload_0, putstatic T b Ljava/lang/Object;
    aload_1, putstatic T c Ljava/util/List;, aload_2, putstatic T d Ljava/lang/Number;, return`;
  world.verify("T", method(version, "(LUnused;LUnused2;Ljava/lang/Long;)V", source));
  expect(world.requests).toEqual(["java/util/List", "java/lang/Number", "java/lang/Long"]);
});

test("a rejection says where and why", () => {
  const details = "  Location:\n    T.m(F)I @1: ireturn\n  Reason:\n    Type float is not assignable to integer\n";
  expect(() => world.verify("T", method(52, "(F)I", "fload_0, ireturn"))).toThrow(
    expect.objectContaining({ message: `Bad type on operand stack\nException Details:\n${details}` }),
  );
});

test("a common superclass is not mistaken for another loader's class of the same name", () => {
  const type = (name: string, superclass: VerifiedType | null): VerifiedType => ({
    name,
    superclass,
    isInterface: false,
    isInSamePackageAs: () => true,
    memberAccessFlags: () => Access.public,
  });
  const object = type("java/lang/Object", null);
  const base = type("Base", object);
  const source = "iconst_0, ifeq b, aload_0, goto join, b: aload_1, join: getfield Base f I, return";
  const verifyWith = (visibleBase: VerifiedType) => () =>
    verifyClass(parseClassFile(method(49, "(LA;LB;)V", source)), {
      current: type("T", object),
      *load(name) {
        return name === "Base" ? visibleBase : type(name, base);
      },
    }).next();
  expect(verifyWith(base)).not.toThrow();
  expect(verifyWith(type("Base", object))).toThrow(expect.any(JavaError));
});

describe("work is proportional to size", () => {
  const TOO_COMPLEX = "VerifyError: Class T is too complex to verify";
  const huge = { maxLocals: 0xffff, maxStack: 0xffff };

  test.each([49, 52])("in version %i, declaring room costs nothing", (version) => {
    const type = new ClassAssembler("T", { version });
    for (const name of repeat(3000, (at) => `m${at}`)) type.method(name, "()V", "return", huge);
    expect(world.verdict("T", type.toBytes())).toBe(ACCEPTED);
  });

  test.each([49, 52])("in version %i, a method may use every local", (version) => {
    expect(
      world.verdict("T", method(version, "()I", "iconst_0, wide istore 65534, wide iload 65534, ireturn", huge)),
    ).toBe(ACCEPTED);
  });

  test("a long method with many locals and handlers is accepted", () => {
    const blocks = repeat(1000, (at) => `a${at}: ldc x, wide astore ${at}, goto c${at}, h${at}: pop, c${at}: nop`);
    const handlers = repeat(1000, (at) => `a${at} h${at} h${at}`);
    expect(world.verdict("T", method(49, "()V", `${blocks.join()}, return`, { ...huge, handlers }))).toBe(ACCEPTED);
  });

  test("thousands of different huge frames are refused", () => {
    const stores = repeat(5000, () => "iconst_0, wide istore 65000, fconst_0, wide fstore 65000");
    expect(world.verdict("T", method(49, "()V", `${stores.join()}, return`, huge))).toBe(TOO_COMPLEX);
  });

  test("so are thousands of handlers over thousands of stores", () => {
    const source = `a: ${repeat(2000, () => "iconst_0, istore_0, fconst_0, fstore_0").join()}, b: return, h: return`;
    const options = { ...huge, handlers: repeat(2000, () => "a b h"), frames: { h: "| top" } };
    expect(world.verdict("T", method(52, "()V", source, options))).toBe(TOO_COMPLEX);
  });

  test("so is a method that the collector could not analyse", () => {
    const source = `top: iconst_0, wide istore 65000, ${repeat(8000, () => "iconst_0, ifeq top").join()}, return`;
    expect(world.verdict("T", method(52, "()V", source, { ...huge, frames: { top: "" } }))).toBe(TOO_COMPLEX);
  });
});

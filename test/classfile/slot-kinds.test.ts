import { expect, test } from "vitest";
import { subroutineClass } from "../../scripts/class-mutants/seeds.js";
import { Random } from "../../scripts/random-programs/random.js";
import { Op } from "../../src/classfile/opcodes.js";
import { analyzeSlots } from "../../src/classfile/slot-kinds.js";
import { ClassAssembler, type MethodOptions } from "../support/assembler.js";
import { ACCEPTED, ClassWorld } from "../support/class-world.js";
import { walkSlots } from "../support/slot-walk.js";

const world = new ClassWorld();

/** The kinds at the one `nop`, a letter each. `slots` gives the frame's return addresses. */
function kindsAtNop(descriptor: string, source: string, options: MethodOptions, slots: Record<number, number> = {}) {
  const file = world.verify(
    "T",
    new ClassAssembler("T", { version: 49 }).method("m", descriptor, source, options).toBytes(),
  );
  const [method] = file.methods;
  const bci = method.code!.bytecode.findLastIndex((byte, at, all) => byte === Op.nop && all[at - 1] === Op.nop);
  const kinds = analyzeSlots(file, method).kindsAt(bci, (slot) => slots[slot]);
  return Array.from(kinds, (kind) => ".IFJDAR"[kind]).join("");
}

test("arguments, unset locals and the stack", () => {
  const source = "aconst_null, lconst_0, dup2_x1, new T, nop, nop, return";
  expect(kindsAtNop("(D[IF)V", source, { maxLocals: 6, flags: 0 })).toBe("AD.AF." + "J.AJ.A");
});

test("a local is a reference only if it is one on every path", () => {
  const source = "iload_0, ifeq join, aconst_null, astore_0, aconst_null, astore_2, join: nop, nop, return";
  expect(kindsAtNop("(ILT;)V", source, { maxLocals: 3 })).toBe(".A.");
});

test("a handler sees every state of its range, but not the range's last store", () => {
  const source = "a: iconst_0, istore_0, aconst_null, astore_0, iconst_0, istore_1, b: return, h: nop, nop, athrow";
  expect(kindsAtNop("(LT;LT;)V", source, { maxLocals: 2, handlers: ["a b h"] })).toBe(".A" + "A");
});

test("overwriting the second half of a long spoils the first", () => {
  expect(kindsAtNop("(J)V", "aconst_null, astore_1, nop, nop, return", { maxLocals: 2 })).toBe(".A");
});

test("locals that no instruction names still have their places", () => {
  expect(kindsAtNop("(I)V", "aconst_null, nop, nop, return", { maxLocals: 1000 })).toBe(`I${".".repeat(999)}A`);
});

test("inside subroutines a local has the kind that the actual caller gave it", () => {
  const source = `
    jsr outer, iconst_0, istore_0, jsr outer, return
    outer: astore_1, jsr inner, ret 1
    inner: astore_2, nop, nop, ret 2`;
  expect(kindsAtNop("(LT;)V", source, { maxLocals: 3 }, { 1: 3, 2: 13 })).toBe("ARR");
  expect(kindsAtNop("(LT;)V", source, { maxLocals: 3 }, { 1: 8, 2: 13 })).toBe("IRR");
});

test("no path through random subroutines meets a wrong kind or reads a lost reference", () => {
  let accepted = 0;
  for (let seed = 0; seed < 1000; seed++) {
    const random = new Random(seed);
    const verdict = world.verdict("T", subroutineClass("T", random), (file) =>
      walkSlots(file, file.methods[0], random, 300),
    );
    if (verdict === ACCEPTED) accepted++;
  }
  expect(accepted).toBeGreaterThan(200);
});

test.each(["java/util/concurrent/ConcurrentHashMap", "java/math/BigDecimal", "java/io/ObjectInputStream"])(
  "nor does any path through %s",
  (name) => {
    const file = world.verify(name, world.read(name)!);
    const methods = file.methods.filter((method) => method.code);
    expect(methods.length).toBeGreaterThan(50);
    for (const method of methods) expect(() => walkSlots(file, method, new Random(1), 300)).not.toThrow();
  },
);

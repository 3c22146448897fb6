// Each pass on a small graph, in the text form that `-XX:PrintIR` prints.
import { describe, expect, test } from "vitest";
import type { NodeBuilder } from "../../src/engine/jit/ir/node-builder.js";
import { verifyGraph } from "../../src/engine/jit/ir/verifier.js";
import { removeDeadCode } from "../../src/engine/jit/passes/dead-code.js";
import { convertBranches } from "../../src/engine/jit/passes/if-conversion.js";
import { optimizeLoops } from "../../src/engine/jit/passes/loop-optimization.js";
import { removeRedundantPhis } from "../../src/engine/jit/passes/redundant-phis.js";
import { replaceScalars } from "../../src/engine/jit/passes/scalar-replacement.js";
import { IrText } from "./ir-text.js";

/** Runs a pass and then removes dead code, and checks the graph before and after. */
function after(pass: (b: NodeBuilder) => void, text: string): string {
  const ir = new IrText(text);
  expect(verifyGraph(ir.b.graph)).toBeNull();
  pass(ir.b);
  expect(verifyGraph(ir.b.graph)).toBeNull();
  removeDeadCode(ir.b.graph);
  return `\n${ir.toString()}`;
}

const choice = (share: number) => `
  b0 (1):
    v0 = parameter I+0
    v1 = i32.lt_s v0 0
    branch v1 b1 b2
  b1 (${1 - share}) from b0:
    v2 = i32.sub 0 v0
    goto b3
  b2 (${share}) from b0:
    goto b3
  b3 (1) from b1 b2:
    v3 = phi v2 v0
    return v3`;

const summing = (body: string) => `
  b0 (1):
    v0 = parameter A+0
    v1 = parameter I+4
    anchor [sum@0 v0 v1]
    goto b1
  b1 loop (8) from b0 b2:
    v2 = phi 0 v9
    v3 = phi 0 v8
    poll 1 [sum@4 v0 v1 v2 v3]
    v4 = i32.lt_s v2 v1
    branch v4 b2 b3
  b2 (7) from b1:
    v5 = load I+8:fixed v0
    v6 = i32.lt_u v2 v5
    v10 = i32.eqz v6
    guard (check) v10 [sum@9 v0 v1 v2 v3]
    v7 = load I+16:element v0 v2
    ${body}
    v9 = i32.add v2 1
    goto b1
  b3 (1) from b1:
    return v3`;

describe("the verifier", () => {
  test.each([
    [
      "a value from the other arm",
      "v3 = phi v2 v0",
      "v3 = phi v2 v2",
      "phi 0 of b3 has an input that is not defined on its edge",
    ],
    [
      "a use that its value does not dominate",
      "return v3",
      "return v2",
      "b3 ends with a value that does not dominate it",
    ],
    [
      "a guard with nowhere to go",
      "v2 = i32.sub 0 v0",
      "v2 = i32.sub 0 v0\nguard (check) v2",
      "node 1 (guard) of b1 has no state",
    ],
  ])("finds %s", (_, right, wrong, fault) => {
    expect(verifyGraph(new IrText(choice(0.5).replace(right, wrong)).b.graph)).toBe(fault);
  });
});

describe("folding", () => {
  const folded = (compute: (a: ReturnType<NodeBuilder["int"]>) => unknown): string => {
    const ir = new IrText("b0 (1):\nv0 = parameter I+0\nreturn v0");
    const { entry } = ir.b.graph;
    entry.control = compute(entry.control!) as typeof entry.control;
    removeDeadCode(ir.b.graph);
    return ir.toString().split("\n").slice(1, -1).join(";").replaceAll("  ", "");
  };

  test("joins constants", () => {
    expect(folded((a) => a.add(5).sub(2))).toBe("v0 = parameter I+0;v1 = i32.add v0 3;return v1");
  });

  test("knows that a masked index is inside a table", () => {
    expect(folded((a) => a.and(255).below(256))).toBe("return 1");
    expect(folded((a) => a.and(255).below(255))).toContain("i32.lt_u");
  });

  test("computes an equal value once", () => {
    expect(folded((a) => a.mul(3).eq(a.mul(3)))).toBe("return 1");
  });
});

test("a phi of one value is that value", () => {
  expect(after((b) => removeRedundantPhis(b.graph), choice(0.5).replace("phi v2 v0", "phi v0 v0"))).toContain(
    "return v0",
  );
});

describe("if-conversion", () => {
  test("makes an even choice a select", () => {
    expect(after(convertBranches, choice(0.5))).toMatchInlineSnapshot(`
      "
      b0 (1):
        v0 = parameter I+0
        v1 = i32.lt_s v0 0
        v2 = i32.sub 0 v0
        v3 = select v2 v0 v1
        goto b1
      b1 (1) from b0:
        return v3
      "
    `);
  });

  test("leaves a branch that is easy to predict", () => {
    expect(after(convertBranches, choice(0.01))).toContain("branch");
  });
});

describe("scalar replacement", () => {
  test("turns fields into values, and tells a state how to make the object after all", () => {
    const graph = `
      b0 (1):
        v0 = parameter I+0
        v1 = allocate Point [m@0 v0]
        store I+8:x v0 v1
        guard (check) v0 [m@7 v1]
        v2 = load I+8:x v1
        v3 = load I+12:y v1
        v4 = i32.add v2 v3
        return v4`;
    expect(after(replaceScalars, graph)).toMatchInlineSnapshot(`
      "
      b0 (1):
        v0 = parameter I+0
        guard (check) v0 [m@7 v2] v2={v0}
        v1 = i32.add v0 0
        return v1
      "
    `);
  });

  test("narrows what an element of a small array gives back", () => {
    const graph = `
      b0 (1):
        v0 = parameter I+0
        v1 = allocate bytes*2 [m@0 v0]
        store B+17:element v0 v1
        v2 = load B+17:element v1
        return v2`;
    expect(after(replaceScalars, graph)).toMatchInlineSnapshot(`
      "
      b0 (1):
        v0 = parameter I+0
        v1 = i32.extend8_s v0
        return v1
      "
    `);
  });

  const escaping = (afterwards: string) => `
    b0 (1):
      v0 = parameter I+0
      v1 = allocate Point [m@0 v0]
      store I+8:x v0 v1
      branch v0 b1 b2
    b1 (0.1) from b0:
      anchor [m@9 v1]
      call log v1 [m@9 v1]
      goto b3
    b2 (0.9) from b0:
      goto b3
    b3 (1) from b1 b2:
      ${afterwards}`;

  test("allocates only on the path where the object escapes", () => {
    expect(after(replaceScalars, escaping("return v0"))).toMatchInlineSnapshot(`
      "
      b0 (1):
        v0 = parameter I+0
        branch v0 b1 b2
      b1 (0.1) from b0:
        v1 = allocate Point [m@9 v2] v2={v0}
        store I+8:x v0 v1
        call log v1 [m@9 v1]
        goto b3
      b2 (0.9) from b0:
        goto b3
      b3 (1) from b1 b2:
        return v0
      "
    `);
  });

  test("keeps an object that is used where it may or may not have escaped", () => {
    expect(after(replaceScalars, escaping("v2 = load I+8:x v1\nreturn v2"))).toMatch(
      /allocate Point.*\n.*store.*\n.*branch/,
    );
  });
});

describe("loop optimisation", () => {
  const optimize = (b: NodeBuilder) => optimizeLoops(b, false);

  test("moves the length, the bounds check and the poll out of a counted loop", () => {
    expect(after(optimize, summing("v8 = i32.add v3 v7"))).toMatchInlineSnapshot(`
      "
      b0 (1):
        v0 = parameter A+0
        v1 = parameter I+4
        v2 = load I+8:fixed v0
        v3 = i64.extend_i32_s v1
        v4 = i64.add v3 -1L
        v5 = i64.extend_i32_s v2
        v6 = i64.lt_s v4 v5
        v7 = i32.eqz v6
        guard (hoisted) v7 [sum@0 v0 v1]
        v8 = i32.lt_s 0 v1
        v9 = i32.shr_s v1 2
        v10 = select v9 0 v8
        poll v10 [sum@0 v0 v1]
        goto b1
      b1 loop (8) from b0 b2:
        v11 = phi 0 v16
        v12 = phi 0 v15
        v13 = i32.lt_s v11 v1
        branch v13 b2 b3
      b2 (7) from b1:
        v14 = load I+16:element v0 v11
        v15 = i32.add v12 v14
        v16 = i32.add v11 1
        goto b1
      b3 (1) from b1:
        return v12
      "
    `);
  });

  test("leaves a loop that calls", () => {
    const loop = after(optimize, summing("v8 = call next v7 [sum@12 v0 v1 v2]")).split("loop")[1];
    expect(loop).toMatch(/poll[^]*guard \(check\)/);
  });
});

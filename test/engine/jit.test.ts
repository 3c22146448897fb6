// That the JIT optimises, as its dumps show. test/programs checks that the results are right.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { compile, dalgona } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";

const folder = scratchFolder({
  "Subject.java": `
    public class Subject {
      record Point(int x, int y) {}
      static class Shape { int area() { return 1; } }
      static class Circle extends Shape { int area() { return 3; } }
      static final int SCALE = Integer.parseInt("6");
      static Shape shape = new Shape();

      static int scalars(int a) { Point p = new Point(a, a + 1); return p.x() * p.y(); }
      static int folded(int a) { return a + SCALE * 7; }
      static int devirtualised() { return shape.area(); }
      static int summed(int[] values) { int sum = 0; for (int value : values) sum += value; return sum; }

      static int afterLoop(int n) { int sum = 0; for (int i = 0; i < 2000; i++) sum ^= i * n; return mixed(sum); }
      static int mixed(int a) { return (a ^ a >>> 16) * 0x45d9f3b + (a << 3) - (a >> 5); }

      public static void main(String[] args) throws Exception {
        int[] values = {1, 2, 3};
        long total = 0;
        for (int i = 0; i < 200_000; i++) total += scalars(i) + folded(i) + devirtualised() + summed(values);
        for (int i = 0; i < 100; i++) total += afterLoop(i);
        shape = (Shape) Class.forName("Subject$Circle").getDeclaredConstructor().newInstance();
        System.out.println("area " + devirtualised());
      }
    }`,
});

let output: string;

beforeAll(async () => {
  await compile(folder, [join(folder, "Subject.java")]);
  const options = ["-XX:PrintIR=Subject::", "-XX:+PrintCompilation", "-XX:CompileThresholdScaling=0.05"];
  options.push("-XX:+PrintDeoptimization", `-XX:DumpWasm=${folder}`);
  output = (await dalgona([...options, "-cp", folder, "Subject"])).stdout;
});

function graphOf(method: string): string {
  return new RegExp(`^Subject::${method}\\n((?:(?:b\\d|  [a-z]).*\\n)+)`, "m").exec(output)![1];
}

test("an object that does not escape is not allocated", () => {
  expect(graphOf("scalars")).toContain("i32.mul");
  expect(graphOf("scalars")).not.toMatch(/allocate|call|load/);
});

test("a static final field is a constant", () => {
  expect(graphOf("folded")).toMatch(/i32\.add v\d+ 42\n/);
});

test("a method that nothing overrides is inlined, until something does", () => {
  expect(graphOf("devirtualised")).toMatch(/return 1\n/);
  expect(output).toMatch(/Subject::devirtualised \(\d+ bytes\) +made not entrant/);
  expect(output).toContain("area 3");
});

test("a loop over an array has neither a check nor a poll inside", () => {
  const loop = graphOf("summed").split(/^b\d+ loop/m)[1];
  expect(loop).toContain("load");
  expect(loop).not.toMatch(/guard|poll/);
});

test("a running loop is replaced on the stack", () => {
  expect(output).toMatch(/% +Subject::main @ \d+/);
});

test("a call after a long loop is not taken for a rare one", () => {
  expect(graphOf("afterLoop")).not.toContain("call");
});

test("each compilation's Wasm is dumped under its number", () => {
  const id = /(\d+) +Subject::folded /.exec(output)![1];
  const module = new WebAssembly.Module(readFileSync(join(folder, `${id}.wasm`)));
  expect(WebAssembly.Module.exports(module)).toEqual([{ name: "Subject::folded", kind: "function" }]);
});

test("deoptimisations are totalled by cause", () => {
  const totals = output.split("Deoptimisations by cause:\n")[1];
  expect(totals).toMatch(new RegExp(`^ +${output.match(/: unreached$/gm)!.length} unreached$`, "m"));
});

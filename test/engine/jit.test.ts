// That the JIT optimises, as its dumps show. test/programs checks that the results are right.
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

      public static void main(String[] args) throws Exception {
        int[] values = {1, 2, 3};
        long total = 0;
        for (int i = 0; i < 200_000; i++) total += scalars(i) + folded(i) + devirtualised() + summed(values);
        shape = (Shape) Class.forName("Subject$Circle").getDeclaredConstructor().newInstance();
        System.out.println("area " + devirtualised());
      }
    }`,
});

let output: string;

beforeAll(async () => {
  await compile(folder, [join(folder, "Subject.java")]);
  const options = ["-XX:PrintIR=Subject::", "-XX:+PrintCompilation", "-XX:CompileThresholdScaling=0.05"];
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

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

      static int smallArray(int a) { int[] pair = {a, a + 1}; return pair[0] * pair[1]; }
      static int hash(Object key) { return key.hashCode(); }
      static int bounded(Integer key) { return hash(key); }
      static final Object[] KEYS = {1, 1, 1, 1, 1, 2L, 'c', 1, 1};
      static int megamorphic(int i) { return hash(KEYS[i % KEYS.length]); }
      static int forgiving(int[] values, int i) { try { return values[i]; } catch (RuntimeException e) { return 0; } }

      static final StringBuffer SHARED = new StringBuffer();
      static int locked() { return SHARED.length(); }
      static int lockedLocally(int a) { int[] cell = {a}; synchronized (cell) { return ++cell[0]; } }

      interface Sized { int size(); }
      static abstract class Base implements Sized { public int size() { return 77; } }
      static final Sized[] SIZED = {new Base() {}, new Base() {}, new Base() {}, new Base() {}, new Base() {}, new Base() {}};
      static int inherited(int i) { return SIZED[i % SIZED.length].size(); }

      static int iterated(java.util.List<Integer> list) { int sum = 0; for (int value : list) sum += value; return sum; }
      static int characters(String text) { int sum = 0; for (int i = 0; i < text.length(); i++) sum += text.charAt(i); return sum; }
      static int searched(int[] values) { for (int i = 0; i < values.length; i++) if (values[i] != 0) return i; return -1; }
      static void copied(int[] from, int[] to) { System.arraycopy(from, 0, to, 1, 2); }

      public static void main(String[] args) throws Exception {
        int[] values = {1, 2, 3};
        long total = 0;
        for (int i = 0; i < 200_000; i++) total += scalars(i) + folded(i) + devirtualised() + summed(values);
        for (int i = 0; i < 100_000; i++) total += megamorphic(i) + smallArray(i) + forgiving(values, i & 3);
        for (int i = 0; i < 10_000; i++) total += bounded(i) + locked() + lockedLocally(i) + inherited(i);
        var list = new java.util.ArrayList<>(java.util.List.of(1, 2, 3));
        int[] many = new int[4_000_000];
        for (int i = 0; i < 20_000; i++) {
          copied(values, many);
          total += iterated(list) + characters("abc") + searched(many) + searched(new int[1]);
        }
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
  options.push("-XX:+PrintDeoptimization", "-XX:+VerifyIR", `-XX:DumpWasm=${folder}`);
  output = (await dalgona([...options, "-cp", folder, "Subject"])).stdout;
});

function graphOf(method: string): string {
  return new RegExp(`^Subject::${method}\\n((?:(?:b\\d|  [a-z]).*\\n)+)`, "m").exec(output)![1];
}

test("an object that does not escape is not allocated", () => {
  expect(graphOf("scalars")).toContain("i32.mul");
  expect(graphOf("scalars")).not.toMatch(/allocate|call|load/);
});

test("nor is a small array", () => {
  expect(graphOf("smallArray")).not.toMatch(/allocate|helper|load/);
});

test("a declared type settles a call that the profile cannot", () => {
  expect(graphOf("bounded")).not.toMatch(/call|branch/);
});

test("the commonest receiver of a megamorphic call is inlined", () => {
  expect(graphOf("megamorphic")).toMatch(
    /i32\.eq v\d+ &java\/lang\/Integer\n[^]*load I\+8:fixed[^]*call java\/lang\/Object\.hashCode virtual/,
  );
});

test("one test serves all the classes that inherit an interface's method", () => {
  expect(graphOf("inherited")).toMatch(/i32\.eq v\d+ &Subject\$Base\n[^]*phi 77 /);
});

test("a monitor with no call inside is only tested, and not even that if its object stays in the method", () => {
  expect(graphOf("locked").match(/helper \w+/g)).toEqual(["helper mayEnterMonitor"]);
  expect(graphOf("lockedLocally")).not.toMatch(/allocate|helper/);
});

test("a check that fails often stays in compiled code", () => {
  expect(output.match(/forgiving @ \d+: check$/gm)!.length).toBeLessThanOrEqual(10_000);
});

test("a static final field is a constant", () => {
  expect(graphOf("folded")).toMatch(/i32\.mul #\d+ 7\n/);
  expect(graphOf("folded")).not.toContain("load");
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

test.each(["iterated", "characters"])("nor has one over a list or a string a bounds check: %s", (method) => {
  const loop = graphOf(method).split(/^b\d+ loop/m)[1];
  expect(loop).toMatch(/load \w\+16:element/);
  expect(loop).not.toMatch(/guard \((check|unreached)\)|poll|phi 1 0/);
});

test("a loop that ends early does not use up the time slice", () => {
  expect(graphOf("searched")).toContain("charge");
  expect(output.match(/searched @ \d+: slow path$/gm)?.length ?? 0).toBeLessThan(500);
});

test("a copy between arrays of a known type needs no test of their classes", () => {
  expect(graphOf("copied").match(/helper \w+/g)).toEqual(["helper copyElements"]);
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
  expect(Buffer.from(WebAssembly.Module.customSections(module, "name")[0]).toString()).toContain("Subject::folded");
  expect(WebAssembly.Module.exports(module)).toEqual([{ name: "0", kind: "function" }]);
});

test("deoptimisations are totalled by cause", () => {
  const totals = output.split("Deoptimisations by cause:\n")[1];
  expect(totals).toMatch(new RegExp(`^ +${output.match(/: unreached$/gm)!.length} unreached$`, "m"));
});

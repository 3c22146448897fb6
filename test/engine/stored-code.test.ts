// Compiled code that one run leaves for the next must be used where it holds, and only there.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compile, dalgona } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";

const folder = scratchFolder({
  "Stored.java": `
    public class Stored {
      static final int PIN = Integer.getInteger("pin");
      static final Part PART = Boolean.getBoolean("sub") ? new Sub() : new Part();
      static Part part = PART;
      static int pinned(int i) { return i > PIN ? 0 : PIN; }
      static int inlining() { return part.value() + PART.count; }
      public static void main(String[] args) {
        int pinned = 0, inlined = 0;
        for (int i = 0; i < 60_000; i++) { pinned = pinned(i); inlined = inlining(); }
        System.out.println("results " + pinned + " " + inlined);
      }
    }
    class Sub extends Part { int value() { return 500; } }`,
  "Twice.java": `
    public class Twice {
      static int depth(int n) { return n == 0 ? 0 : 3 + depth(n - 1); }
      static int tooLargeToInline(int n) { ${"n = ~n; ".repeat(200)} return depth(n); }
      static int twice(int n) { return tooLargeToInline(1) + (n == 0 ? 0 : tooLargeToInline(n)); }
      public static void main(String[] args) {
        int often = Integer.parseInt(args[0]);
        for (int i = 0; i < 60_000; i++) twice(often & i);
        System.out.println("result " + twice(9000));
      }
    }`,
  "Part.java": "class Part extends Base { int count = 20; int value() { return 1; } }",
  "Base.java": "class Base {}",
});

async function run(...options: string[]) {
  const env = { XDG_CACHE_HOME: join(folder, "cache") };
  const { stdout } = await dalgona([...options, "-XX:+PrintCompilation", "-cp", folder, "Stored"], { env });
  const reused = Array.from(stdout.matchAll(/Stored::(pinned|inlining) .* from the cache/g), ([, name]) => name).sort();
  return { results: /^results (.*)/m.exec(stdout)![1], reused };
}

async function replace(name: string, source: string) {
  writeFileSync(join(folder, name), source);
  await compile(folder, ["-cp", folder, join(folder, name)]);
}

test("stored code follows every change in what it counted on", async () => {
  await compile(
    folder,
    ["Stored.java", "Part.java", "Base.java"].map((name) => join(folder, name)),
  );
  expect(await run("-Dpin=1234567890")).toEqual({ results: "1234567890 21", reused: [] });
  expect(await run("-Dpin=987654321")).toEqual({ results: "987654321 21", reused: ["inlining", "pinned"] });
  expect(await run("-Dpin=7", "-Dsub=true")).toMatchObject({ results: "0 520", reused: ["pinned"] });

  await replace("Base.java", "class Base { long before = -1; int more = -1; }");
  expect(await run("-Dpin=70000")).toMatchObject({ results: "70000 21" });
  await replace("Part.java", "class Part extends Base { int count = 20; int value() { return 2; } }");
  expect(await run("-Dpin=70000")).toEqual({ results: "70000 22", reused: ["pinned"] });

  // The first pin, as four bytes and as LEB128.
  const traces = [Buffer.from(Int32Array.of(1234567890).buffer), Buffer.of(0xd2, 0x85, 0xd8, 0xcc, 0x04)];
  const programs = join(folder, "cache/dalgona/programs");
  const files = readdirSync(programs).map((name) => readFileSync(join(programs, name)));
  expect(files.length).toBeGreaterThan(0);
  expect(files.filter((file) => traces.some((trace) => file.includes(trace)))).toEqual([]);
});

test("the interpreter takes over at a call that only stored code has made", async () => {
  await compile(folder, [join(folder, "Twice.java")]);
  const env = { XDG_CACHE_HOME: join(folder, "other-cache") };
  await dalgona(["-cp", folder, "Twice", "3"], { env });
  const { stdout } = await dalgona(["-XX:+PrintCompilation", "-cp", folder, "Twice", "0"], { env });
  expect(stdout).toMatch(/Twice::twice .* from the cache[^]*result 27003\n/);
});

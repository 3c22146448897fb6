import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { createJvm, type JavaObject, type Jvm, type JvmOptions } from "../../src/api/node/index.js";
import { hotSpot } from "../support/processes.js";
import { compiledFixture } from "./fixtures.js";

const { classes } = compiledFixture("Warm");
const classPath = [join(classes, "warm.jar")];
const warmOf = (jvm: Jvm) => jvm.type("fixtures.Warm");
let original: Jvm;
let checkpoint: Uint8Array;
let total: bigint;
let savedAt: bigint;

async function copy(options: JvmOptions = {}): Promise<Jvm> {
  const jvm = await createJvm({ checkpoint, classPath, ...options });
  onTestFinished(() => jvm.dispose());
  return jvm;
}

beforeAll(async () => {
  await hotSpot("jar", ["cf", classPath[0], "-C", classes, "fixtures"]);
  original = await createJvm({ classPath, properties: { colour: "green" }, maxHeap: "32m" });
  const Warm = warmOf(original);
  total = await original.async(Warm).sum(500_000);
  for (const warmUp of ["random", "broken", "read"]) Warm[warmUp]();
  savedAt = original.type("java.lang.System").nanoTime();
  checkpoint = original.checkpoint();
});
afterAll(() => original.dispose());

test("copies and the original go on from the same state, each by itself", async () => {
  for (const jvm of [await copy(), await copy(), original]) {
    const Warm = warmOf(jvm);
    expect(await jvm.async(Warm).sum(500_000)).toBe(2n * total);
    expect([Warm.read(), Warm.broken(), Warm.late(), Warm.cleans()]).toEqual([
      98,
      "NoClassDefFoundError",
      "late",
      true,
    ]);
    expect(jvm.type("java.lang.System").getProperty("colour")).toBe("green");
    expect(jvm.type("java.lang.System").nanoTime()).toBeGreaterThan(savedAt);
  }
});

test("each copy has fresh randomness, but for a generator that the program seeded", async () => {
  const [one, other] = [warmOf(await copy()), warmOf(await copy())];
  const values = [...other.random()];
  for (const value of one.random()) expect(values).not.toContain(value);
  expect(one.nextSeeded()).toBe(other.nextSeeded());
});

test("a copy has its own streams and files, and can be saved in turn", async () => {
  let printed = "";
  const jvm = await copy({ files: { "new.txt": "new" }, onStdout: (text) => (printed += text) });
  jvm.type<{ out: JavaObject }>("java.lang.System").out.print("mine");
  expect(printed).toBe("mine");
  expect(Object.keys((await copy({ checkpoint: jvm.checkpoint() })).readFiles())).toEqual(["text", "new.txt"]);
});

test("a VM with a live thread of its own is not saved", async () => {
  const jvm = await copy();
  const timer = new (jvm.type("java.util.Timer"))("ticker");
  expect(() => jvm.checkpoint()).toThrow('The VM cannot be saved while the thread "ticker" is alive');
  timer.cancel();
  expect(jvm.checkpoint().length).toBeGreaterThan(0);
});

test("bytes that do not fit are refused", async () => {
  const otherBuild = Buffer.from(checkpoint);
  otherBuild[otherBuild.indexOf('"build":"') + '"build":"'.length] = "x".charCodeAt(0);
  await expect(copy({ checkpoint: otherBuild })).rejects.toThrow("is from another build of Dalgona");
  await expect(copy({ checkpoint: checkpoint.subarray(0, -1) })).rejects.toThrow("is cut short");
  await expect(copy({ checkpoint: Uint8Array.of(1, 2) })).rejects.toMatchObject({ code: "BAD_CHECKPOINT" });
  await expect(copy({ classPath: [] })).rejects.toThrow("warm.jar is missing or has changed");
  await expect(copy({ maxHeap: "64m" })).rejects.toThrow(TypeError);
});

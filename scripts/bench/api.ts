import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type * as Api from "../../src/api/node/index.js";
import { median, scratch } from "./measure.js";
import { ROOT } from "./suites.js";

const VMS = 21;
const CALLS = 1000;
const ROUNDS = 501;

async function medianMs(times: number, action: () => unknown): Promise<number> {
  const samples = [];
  for (let i = 0; i < times; i++) {
    const started = performance.now();
    await action();
    samples.push(performance.now() - started);
  }
  return median(samples);
}

/** The costs of the API, each with its unit. */
export async function* measureApi(): AsyncGenerator<[what: string, value: number, unit: string]> {
  // What users run is the build, whose calls are quicker than the sources'.
  const { createJvm, runJava } = (await import(pathToFileURL(join(ROOT, "dist/index.js")).href)) as typeof Api;
  yield ["createJvm", await medianMs(VMS, async () => (await createJvm()).dispose()), "ms"];
  const warm = await createJvm();
  const checkpoint = warm.checkpoint();
  warm.dispose();
  yield [
    "createJvm from a checkpoint",
    await medianMs(VMS, async () => (await createJvm({ checkpoint })).dispose()),
    "ms",
  ];
  for (const host of ["sandbox", "node"] as const) {
    const hello = () => runJava({ mainClass: "Hello", classPath: [scratch], host });
    yield [`runJava, hello world, ${host}`, await medianMs(VMS, hello), "ms"];
  }
  const jvm = await createJvm();
  const Integer = jvm.type("java.lang.Integer");
  const Objects = jvm.type("java.util.Objects");
  const map = new (jvm.type("java.util.HashMap"))();
  const repeated = (call: () => unknown) => () => {
    for (let i = 0; i < CALLS; i++) call();
  };
  const batches = {
    "a static call with two ints": repeated(() => Integer.sum(1, 2)),
    "a static call with two strings": repeated(() => Objects.toString("key", "value")),
    "a virtual call with two strings": repeated(() => map.put("key", "value")),
    "a virtual call with two boxed ints": repeated(() => map.put(1, 2)),
    "a callback": () =>
      jvm
        .type("java.util.stream.IntStream")
        .range(0, CALLS)
        .map((i: number) => i)
        .sum(),
    async "an asynchronous call"() {
      for (let i = 0; i < CALLS; i++) await jvm.async(Integer).sum(1, 2);
    },
  };
  for (const [what, batch] of Object.entries(batches))
    yield [what, ((await medianMs(ROUNDS, batch)) * 1000) / CALLS, "us"];
  jvm.dispose();
}

// Prints Dalgona's figures beside those of the HotSpot whose class library it uses. Run it on a quiet machine.
// Usage: npm run bench -- [startup] [api] [browser] [inspector] [growth] [features] [native] [kernels] [apps]
import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { LIBRARY, REFERENCE_HOME } from "../test/support/jdk.js";
import { measureApi } from "./bench/api.js";
import { median, memoryMeter, run, scratch } from "./bench/measure.js";
import { DALGONA, hasSuite, ROOT, suiteFolder } from "./bench/suites.js";

const HOTSPOT = join(REFERENCE_HOME, "bin/java");
const JAVAC = join(REFERENCE_HOME, "bin/javac");
const FEATURE_SECONDS = 4;
const STARTS = 21;
const GROWTH_RUNS = 7;

function row(what: string, hotSpot: number | null, dalgona: number, unit: string): void {
  const cell = (value: number | null): string =>
    (value === null ? "" : `${value.toFixed(value < 20 ? 2 : 0)} ${unit}`).padStart(12);
  console.log(
    `${what.padEnd(44)}${cell(hotSpot)}${cell(dalgona)}${hotSpot === null ? "" : (dalgona / hotSpot).toFixed(2).padStart(9)}`,
  );
}

function startup(): void {
  for (const [name, what] of [
    ["Hello", "hello world"],
    ["Lambda", "with a lambda and a concatenation"],
  ]) {
    const args = ["-cp", scratch, name];
    const times = Array.from({ length: STARTS }, (_, round) => [
      run(HOTSPOT, args).ms,
      run(DALGONA, args).ms,
      run(DALGONA, args, false, { XDG_CACHE_HOME: join(scratch, `cache-${name}-${round}`) }).ms,
    ]);
    const [hotSpot, repeated, first] = times[0].map((_, column) => median(times.map((round) => round[column])));
    row(`Start-up: ${what}`, hotSpot, repeated, "ms");
    row("  with an empty cache", hotSpot, first, "ms");
  }
  const [hotSpot, dalgona] = [HOTSPOT, DALGONA].map((java) => {
    const meter = memoryMeter("hello", java);
    if (meter) run(meter.command, ["-cp", scratch, "Hello"]);
    return meter && Math.max(...meter.takePeaks().values());
  });
  if (dalgona !== null) row("Memory: hello world", hotSpot, dalgona, "MB");
}

function growth(): void {
  for (const [what, count] of [
    ["heap", 150],
    ["classes", 1000],
    ["threads", 1000],
  ] as const) {
    const [hotSpot, dalgona] = [[HOTSPOT, "-XX:+UseSerialGC"], [DALGONA]].map(([java, ...options]) => {
      const time = (size: number): number =>
        Number(run(java, [...options, "-Xmx2g", "-cp", scratch, "Growth", what, String(size)]).stdout);
      return [count, 10 * count].map((size) => Array.from({ length: GROWTH_RUNS }, () => time(size)));
    });
    // In a virtual machine, the first touch of a page can cost ten times as much in one run as in the next.
    for (const [name, pick] of Object.entries({ median, quickest: (times: number[]) => Math.min(...times) })) {
      const ratio = ([small, large]: number[][]): number => pick(large) / pick(small);
      row(`Growth: 10 times the ${what}, ${name}`, ratio(hotSpot), ratio(dalgona), "x");
    }
  }
}

/** Each suite's folder, its seconds of warm-up, and the first release that can run it. */
const KERNEL_SUITES = [
  ["Peak", ".", 2, 17],
  ["Warm", "warm", 20, 17],
  ["Breadth", "breadth", 2, 17],
  ["Breadth 25", "breadth25", 2, 25],
] as const;

function kernels(): void {
  const suite = suiteFolder("kernels");
  for (const [what, folder, warmUp, release] of KERNEL_SUITES) {
    if (LIBRARY.release < release) continue;
    const args = ["--java", DALGONA, "--reference", HOTSPOT, "--dir", join(suite, folder), "--warmup", String(warmUp)];
    const { stdout } = run(join(suite, "run"), args, true, { XDG_CACHE_HOME: join(scratch, `cache-${what}`) });
    for (const [, name, hotSpot, dalgona] of stdout.matchAll(/^(\w+) +([\d.]+) +([\d.]+) +[\d.]+$/gm))
      row(`${what}: ${name}`, Number(hotSpot), Number(dalgona), "ms");
    console.log(`${what}: ${stdout.trimEnd().split("\n").at(-1)}`);
  }
}

/** One feature of the language or the library each. They are part of this repository, so a plain clone can run them. */
function features(): void {
  const folder = join(ROOT, "scripts/bench/features");
  const names = readdirSync(folder).map((file) => basename(file, ".java"));
  run(JAVAC, ["-d", scratch, join(folder, "../Peak.java"), ...names.map((name) => join(folder, `${name}.java`))]);
  for (const name of names) {
    const [[hotSpot, expected], [dalgona, result]] = [HOTSPOT, DALGONA].map((java) =>
      run(java, ["-cp", scratch, "Peak", name, String(FEATURE_SECONDS)]).stdout.split(" "),
    );
    if (result !== expected) throw new Error(`${name} gave ${result} where HotSpot gave ${expected}`);
    row(`Feature: ${name}`, Number(hotSpot), Number(dalgona), "ms");
  }
}

/** Calls between Java and C, and C's memory. The foreign linker needs the library of Java 22 or later. */
function native(): void {
  const source = (name: string) => join(ROOT, "scripts/bench/native", name);
  const includes = ["include", "include/linux"].map((path) => `-I${join(REFERENCE_HOME, path)}`);
  for (const name of ["plain", "threaded"])
    run("cc", ["-O2", "-shared", "-fPIC", ...includes, "-o", join(scratch, `lib${name}.so`), source(`${name}.c`)]);
  const programs = LIBRARY.release >= 22 ? ["Crossings", "Linked"] : ["Crossings"];
  run(JAVAC, ["-d", scratch, ...programs.map((name) => source(`${name}.java`))]);
  for (const name of programs) {
    const args = ["--enable-native-access=ALL-UNNAMED", `-Djava.library.path=${scratch}`, "-cp", scratch, name];
    const [hotSpot, dalgona] = [HOTSPOT, DALGONA].map((java) =>
      Array.from(run(java, args).stdout.matchAll(/^(.*)\t(.*)$/gm)),
    );
    dalgona.forEach(([, what, ns], index) => row(`Native: ${what}`, Number(hotSpot[index][2]), Number(ns), "ns"));
  }
}

function apps(): void {
  mkdirSync(join(scratch, "reference"));
  const [hotSpot, dalgona] = [memoryMeter("reference/java", HOTSPOT), memoryMeter("dalgona", DALGONA)];
  // The suite looks for the reference's compiler beside it.
  if (hotSpot) symlinkSync(JAVAC, join(dirname(hotSpot.command), "javac"));
  const args = ["--java", dalgona?.command ?? DALGONA, "--reference", hotSpot?.command ?? HOTSPOT];
  for (const [what, earlierRuns] of Object.entries({ "First run": 0, "Repeated run": 3 })) {
    const { stdout } = run(
      join(suiteFolder("apps"), "compare"),
      [...args, "--earlier-runs", String(earlierRuns)],
      true,
    );
    for (const [, name, reference, tested] of stdout.matchAll(
      /^ok +(\S+) +reference +([\d.]+) s +tested +([\d.]+) s/gm,
    ))
      row(`${what}: ${name}`, Number(reference), Number(tested), "s");
    for (const line of stdout.trimEnd().split("\n")) if (!line.startsWith("ok")) console.log(`${what}: ${line}`);
  }
  const hotSpotPeaks = hotSpot?.takePeaks();
  for (const [name, peak] of dalgona?.takePeaks() ?? [])
    if (hotSpotPeaks!.has(name)) row(`Memory: ${name}`, hotSpotPeaks!.get(name)!, peak, "MB");
}

async function api(): Promise<void> {
  for await (const [what, value, unit] of measureApi()) row(`API: ${what}`, null, value, unit);
}

/** The browser's driver is loaded late, as a larger JavaScript heap makes each `createJvm` slower. */
async function browser(): Promise<void> {
  const { measureBrowser } = await import("./bench/browser.js");
  for await (const [what, ms] of measureBrowser()) row(`Browser: ${what}`, null, ms, "ms");
}

async function inspector(): Promise<void> {
  const { measureInspector } = await import("./bench/inspector.js");
  for await (const [what, ms] of measureInspector()) row(`Inspector: ${what}`, null, ms, "ms");
}

const PARTS: Readonly<Record<string, () => unknown>> = {
  startup,
  api,
  browser,
  inspector,
  growth,
  features,
  native,
  kernels,
  apps,
};
const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) throw new Error(`There is no benchmark "${unknown}". Choose from: ${Object.keys(PARTS).join(", ")}`);

run(JAVAC, [
  "-d",
  scratch,
  ...["examples/Hello", "scripts/bench/Lambda", "scripts/bench/Growth"].map((name) => join(ROOT, `${name}.java`)),
]);
console.log(
  `Library ${LIBRARY.fullVersion}, Node ${process.version}\n${"".padEnd(44)}${"HotSpot".padStart(12)}${"Dalgona".padStart(12)}${"ratio".padStart(9)}`,
);
for (const [name, part] of Object.entries(PARTS)) {
  const isAvailable = (name !== "kernels" && name !== "apps") || hasSuite(name);
  if (asked.length > 0 ? asked.includes(name) : isAvailable) await part();
}

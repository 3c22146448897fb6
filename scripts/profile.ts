// Runs a Java program under V8's sampling profiler, and says where the time went.
// Usage: npm run profile -- [java's arguments]
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import type { Profiler } from "node:inspector";
import { join } from "node:path";
import { scratch } from "./bench/measure.js";
import { DALGONA } from "./bench/suites.js";

const TOP = 15;

/** A sample belongs to the innermost of these functions that is on its stack, above the last Wasm frame. */
const ACTIVITIES: Readonly<Record<string, string>> = {
  "(garbage collector)": "V8's own collector",
  runCollection: "collecting",
  codeFor: "compiling",
  unpack: "deoptimising",
  verifyClass: "verifying",
  checkClassFile: "verifying",
  findBootClass: "loading",
  defineClass: "loading",
  loadDirectly: "loading",
  link: "loading",
  prepare: "resolving",
  serve: "resolving",
  callNative: "native methods",
};

const args = ["--cpu-prof", `--cpu-prof-dir=${scratch}`, "--cpu-prof-name=run.json", DALGONA, ...process.argv.slice(2)];
process.exitCode = spawnSync(process.execPath, args, { stdio: "inherit", cwd: process.env.INIT_CWD }).status ?? 1;
const {
  nodes,
  samples = [],
  timeDeltas = [],
} = JSON.parse(readFileSync(join(scratch, "run.json"), "utf8")) as Profiler.Profile;

const byId = new Map(nodes.map((node) => [node.id, node]));
const parents = new Map(nodes.flatMap((node) => (node.children ?? []).map((child) => [child, node])));
const isWasm = (node: Profiler.ProfileNode): boolean => node.callFrame.url.startsWith("wasm:");

function activityOf(leaf: Profiler.ProfileNode): string {
  const name = leaf.callFrame.functionName;
  if (isWasm(leaf))
    return name === "interpret" ? "interpreting" : name.includes("::") ? "compiled code" : "stubs and intrinsics";
  for (let node: Profiler.ProfileNode | undefined = leaf; node && !isWasm(node); node = parents.get(node.id)) {
    if (Object.hasOwn(ACTIVITIES, node.callFrame.functionName)) return ACTIVITIES[node.callFrame.functionName];
  }
  return name === "(idle)" ? "waiting" : "start-up and the rest";
}

function report(title: string, keyOf: (node: Profiler.ProfileNode) => string): void {
  const totals = new Map<string, number>();
  samples.forEach((id, index) => {
    const key = keyOf(byId.get(id)!);
    totals.set(key, (totals.get(key) ?? 0) + timeDeltas[index] / 1000);
  });
  const all = [...totals.values()].reduce((sum, ms) => sum + ms, 0);
  console.error(`\n${title}`);
  for (const [key, ms] of [...totals].sort((a, b) => b[1] - a[1]).slice(0, TOP)) {
    console.error(`${ms.toFixed(0).padStart(8)} ms ${((100 * ms) / all).toFixed(0).padStart(3)}%  ${key}`);
  }
}

report("By activity", activityOf);
report("By function", ({ callFrame }) => callFrame.functionName || "(anonymous)");

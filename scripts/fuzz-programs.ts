// Runs random Java programs on HotSpot and in each of Dalgona's modes, and reports every difference.
//   npm run fuzz:programs -- --seed 1 --count 2000 [--mode=default --mode=-Xcomp]
import { mkdirSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { ROOT } from "../test/support/processes.js";
import { comparePrograms, FUZZED_MODES } from "./random-programs/compare.js";

const BATCH_SIZE = 200;

const { values } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    count: { type: "string", default: "200" },
    mode: { type: "string", multiple: true },
  },
});
if (!/^\d+$/.test(values.seed) || !/^[1-9]\d*$/.test(values.count)) {
  console.error("--seed and --count take whole numbers");
  process.exit(2);
}
if (values.mode?.some((mode) => !(mode in FUZZED_MODES))) {
  console.error(`--mode takes one of: ${Object.keys(FUZZED_MODES).join(", ")}`);
  process.exit(2);
}
const count = Number(values.count);
const waiting = Array.from({ length: count }, (_, index) => Number(values.seed) + index);
const failed = new Set<string>();
let done = 0;

/** A batch with a difference keeps its folder. */
async function work(): Promise<void> {
  while (waiting.length > 0) {
    const seeds = waiting.splice(0, BATCH_SIZE);
    const folder = join(ROOT, "build/random-programs", String(seeds[0]));
    mkdirSync(folder, { recursive: true });
    const differences = await comparePrograms(seeds, folder, values.mode);
    for (const { program, mode, expected, actual } of differences) {
      failed.add(program);
      console.log(`${join(folder, program)}.java, ${mode}\n  HotSpot: ${expected}\n  Dalgona: ${actual}`);
    }
    if (differences.length === 0) rmSync(folder, { recursive: true });
    console.log(`${(done += seeds.length)} of ${count} programs run, ${failed.size} with a difference`);
  }
}

await Promise.all(Array.from({ length: availableParallelism() }, work));
process.exitCode = failed.size > 0 ? 1 : 0;

// Runs random class files that no compiler would write on HotSpot and on Dalgona, and reports every difference.
//   npm run fuzz:hierarchies -- --seed 1 --count 20000
//   --mode=NAME   only this mode: default, -Xint, -Xcomp or "GC stress"; may be repeated
//   --messages    also compare the messages of exceptions
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { MODES } from "../test/support/modes.js";
import { ROOT } from "../test/support/processes.js";
import { generateProgram } from "./random-hierarchies/class-files.js";
import { Batch, compileRunner, isBreakdown } from "./random-hierarchies/compare.js";

const BATCH_SIZE = 5000;

const { values } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    count: { type: "string", default: "2500" },
    mode: { type: "string", multiple: true, default: ["default", "-Xint", "-Xcomp"] },
    messages: { type: "boolean", default: false },
  },
});
if (!/^\d+$/.test(values.seed) || !/^[1-9]\d*$/.test(values.count) || !values.mode.every((mode) => mode in MODES)) {
  console.error(`--seed and --count take whole numbers, and --mode one of: ${Object.keys(MODES).join(", ")}`);
  process.exit(2);
}

const folder = join(ROOT, "build/random-hierarchies", values.seed);
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
await compileRunner(folder);

/** Leaves a program's class files for `javap`. */
function keep(seed: number): string {
  for (const { name, bytes } of generateProgram(seed).classes) {
    const path = join(folder, String(seed), `${name}.class`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, bytes);
  }
  return join(folder, String(seed));
}

const waiting = Array.from({ length: Number(values.count) }, (_, index) => Number(values.seed) + index);
while (waiting.length > 0) {
  const seeds = waiting.splice(0, BATCH_SIZE);
  const batch = new Batch(seeds.map(generateProgram), folder, values.messages);
  const range = `Seeds ${seeds[0]} to ${seeds.at(-1)}`;
  console.log(`${range}: ${(await batch.expected).filter(isBreakdown).length} break HotSpot and are left out`);
  for (const mode of values.mode) {
    const differences = await batch.differencesIn(mode);
    for (const { seed, expected, actual } of differences)
      console.log(`${keep(seed)}, ${mode}\n  HotSpot: ${expected}\n  Dalgona: ${actual}`);
    console.log(`${range}, ${mode}: ${differences.length} with a difference`);
    if (differences.length > 0) process.exitCode = 1;
  }
}

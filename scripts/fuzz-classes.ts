// Changes bytes in valid class files, and compares whether Dalgona and HotSpot accept the result.
//   npm run fuzz:classes -- --seed 1 --count 100000
//   --classes FOLDER   mutate these class files instead of the test programs
//   --verifier-only    call the format checks and the verifier directly instead of running the VM
//   --messages         also list the mutants that both reject, but with different errors
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { ACCEPTED } from "../test/support/class-world.js";
import { ROOT } from "../test/support/processes.js";
import { isFailure, MutantComparer } from "./class-mutants/compare.js";
import { compileJudge } from "./class-mutants/judge.js";
import { writeDefaultSeeds } from "./class-mutants/seeds.js";

const BATCH_SIZE = 5000;

const { values } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    count: { type: "string", default: "10000" },
    classes: { type: "string" },
    "verifier-only": { type: "boolean", default: false },
    messages: { type: "boolean", default: false },
  },
});
if (!/^\d+$/.test(values.seed) || !/^[1-9]\d*$/.test(values.count)) {
  console.error("--seed and --count take whole numbers");
  process.exit(2);
}

const folder = join(ROOT, "build/class-mutants");
const seedFolder = values.classes === undefined ? join(folder, "originals") : resolve(values.classes);
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
await compileJudge(folder);
if (values.classes === undefined) await writeDefaultSeeds(seedFolder);

const comparer = new MutantComparer(folder, seedFolder);
const waiting = Array.from({ length: Number(values.count) }, (_, index) => Number(values.seed) + index);
const tally = new Map<string, number>();
while (waiting.length > 0) {
  for (const comparison of await comparer.compare(waiting.splice(0, BATCH_SIZE), !values["verifier-only"])) {
    const { seed, bytes, expected, actual, agreement } = comparison;
    const label = agreement !== "same" ? agreement : actual === ACCEPTED ? "both accept" : "same error";
    tally.set(label, (tally.get(label) ?? 0) + 1);
    if (isFailure(comparison)) process.exitCode = 1;
    else if (!values.messages || agreement !== "other error") continue;
    const path = join(folder, `${seed}.mutant`);
    writeFileSync(path, bytes);
    console.log(`${path}: ${agreement}\n  HotSpot: ${expected}\n  Dalgona: ${actual}`);
  }
  console.log(Array.from(tally, ([label, count]) => `${count} ${label}`).join(", "));
}

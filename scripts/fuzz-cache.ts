// Edits a program's classes at random between runs, and compares each run with one that has no cache.
// Usage: npm run fuzz:cache -- [--seed N] [--count N]
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { ROOT } from "../test/support/processes.js";
import { EditedProgram } from "./edited-classes/edited-program.js";

const { values } = parseArgs({
  options: { seed: { type: "string", default: "1" }, count: { type: "string", default: "100" } },
});
const folder = join(ROOT, "build/edited-classes", values.seed);
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
const program = new EditedProgram(folder, Number(values.seed));
await program.create();
for (let round = 1; round <= Number(values.count); round++) {
  await program.settle();
  const [cached, plain] = await Promise.all([program.run([]), program.run(["-Xshare:off"])]);
  if (JSON.stringify(cached) !== JSON.stringify(plain)) {
    writeFileSync(join(folder, "cached.txt"), cached.stdout + cached.stderr);
    writeFileSync(join(folder, "plain.txt"), plain.stdout + plain.stderr);
    console.log(`Run ${round} differs: see cached.txt and plain.txt in ${folder}`);
    process.exit(1);
  }
  console.log(`Run ${round} agrees, with ${plain.stdout.match(/VerifyError/g)?.length ?? 0} failures to verify`);
  if (round % 4 === 0) program.patchJar();
  else await program.edit();
}
rmSync(folder, { recursive: true });

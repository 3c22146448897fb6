// Runs OpenJDK's regression tests through the conformance suite, and fails on any failure that is not a known one.
// Usage: npm run conformance -- [the suite's options, such as --sample 100 or --java-option -Xcomp] [PATH-PREFIX...]
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { DALGONA, ROOT, suiteFolder } from "./bench/suites.js";
import { LIBRARY, REFERENCE_HOME } from "../test/support/jdk.js";

const KNOWN_FAILURES = join(ROOT, "test/conformance-failures.txt");

if (LIBRARY.release !== 17) {
  console.error("These are the tests of Java 17: name a JDK 17 in DALGONA_JAVA_HOME.");
  process.exit(2);
}

const known = new Set(readFileSync(KNOWN_FAILURES, "utf8").match(/^[^#\s]\S*(?=:)/gm));
const suite = spawn(
  join(suiteFolder("conformance"), "run"),
  ["--java", DALGONA, "--jobs", String(availableParallelism()), ...process.argv.slice(2)],
  {
    env: { ...process.env, REFERENCE_JAVA: join(REFERENCE_HOME, "bin/java") },
    stdio: ["ignore", "pipe", "inherit"],
  },
);

const unexpected: string[] = [];
let hasEnded = false;
for await (const line of createInterface(suite.stdout)) {
  const failed = /^FAIL (\S+):/.exec(line)?.[1];
  if (failed && !known.has(failed)) unexpected.push(failed);
  const totals = /^(\d+) passed, (\d+) failed$/.exec(line);
  hasEnded ||= totals !== null;
  if (totals)
    console.log(`${totals[1]} passed, ${unexpected.length} failed, ${Number(totals[2]) - unexpected.length} skipped`);
  else console.log(failed && known.has(failed) ? line.replace("FAIL", "KNOWN") : line);
}
process.exitCode = hasEnded && unexpected.length === 0 ? 0 : 1;

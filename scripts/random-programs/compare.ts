import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { MODES, REFERENCE_OPTIONS } from "../../test/support/modes.js";
import { compile, dalgona, hotSpot } from "../../test/support/processes.js";
import { className, generateProgram } from "./program.js";

export interface Difference {
  readonly program: string;
  readonly mode: string;
  readonly expected: string;
  readonly actual: string;
}

const BATCH = `class Batch {
    public static void main(String[] names) throws Exception {
        for (String name : names) Class.forName(name).getMethod("main", String[].class).invoke(null, (Object) names);
    }
}
`;

/** The last starts with the code that the default mode has compiled. */
export const FUZZED_MODES: typeof MODES = { ...MODES, repeated: [] };

const TIMEOUT_MS_PER_PROGRAM = 20_000;

/** Writes the programs to `folder`, and runs them all in one VM for each mode. */
export async function comparePrograms(
  seeds: readonly number[],
  folder: string,
  modes = Object.keys(FUZZED_MODES),
): Promise<Difference[]> {
  const names = seeds.map(className);
  writeFileSync(join(folder, "Batch.java"), BATCH);
  for (const seed of seeds) writeFileSync(join(folder, `${className(seed)}.java`), generateProgram(seed));
  const sources = ["Batch", ...names].map((name) => join(folder, `${name}.java`));
  await compile(folder, ["-nowarn", "-XDstringConcat=inline", ...sources]);

  const reference = await hotSpot(
    "java",
    [...REFERENCE_OPTIONS, "-XX:TieredStopAtLevel=1", "-cp", folder, "Batch", ...names],
    { timeoutMs: names.length * TIMEOUT_MS_PER_PROGRAM },
  );
  if (reference.status !== 0) throw new Error(`HotSpot ended with ${reference.status}:\n${reference.stderr}`);
  const expected = reference.stdout.split("\n");

  const differences: Difference[] = [];
  for (const mode of modes) {
    const actual = await runBatch([...FUZZED_MODES[mode], "-cp", folder, "Batch"], names, join(folder, "cache"));
    names.forEach((program, i) => {
      if (actual[i] !== expected[i]) differences.push({ program, mode, expected: expected[i], actual: actual[i] });
    });
  }
  return differences;
}

/** Gives a line for each program. After one that ends its VM, a new VM runs the rest. */
async function runBatch(command: readonly string[], names: readonly string[], cache: string): Promise<string[]> {
  const lines: string[] = [];
  while (lines.length < names.length) {
    const { status, stdout, stderr } = await dalgona([...command, ...names.slice(lines.length)], {
      env: { XDG_CACHE_HOME: cache },
      timeoutMs: names.length * TIMEOUT_MS_PER_PROGRAM,
    });
    lines.push(...stdout.split("\n").slice(0, -1));
    if (lines.length < names.length) lines.push(`ended with ${status}: ${stderr.split("\n")[0]}`);
  }
  return lines;
}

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

/** Writes the programs to `folder`, and runs them all in one VM for each mode. */
export async function comparePrograms(seeds: readonly number[], folder: string): Promise<Difference[]> {
  const names = seeds.map(className);
  writeFileSync(join(folder, "Batch.java"), BATCH);
  for (const seed of seeds) writeFileSync(join(folder, `${className(seed)}.java`), generateProgram(seed));
  const sources = ["Batch", ...names].map((name) => join(folder, `${name}.java`));
  await compile(folder, ["-nowarn", "-XDstringConcat=inline", ...sources]);

  const reference = await hotSpot("java", [...REFERENCE_OPTIONS, "-cp", folder, "Batch", ...names]);
  if (reference.status !== 0) throw new Error(`HotSpot ended with ${reference.status}:\n${reference.stderr}`);
  const expected = reference.stdout.split("\n");

  const differences: Difference[] = [];
  // The last run starts with the code that the default mode has compiled.
  for (const [mode, options] of Object.entries({ ...MODES, repeated: [] })) {
    const actual = await runBatch([...options, "-cp", folder, "Batch"], names, join(folder, "cache"));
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
    });
    lines.push(...stdout.split("\n").slice(0, -1));
    if (lines.length < names.length) lines.push(`ended with ${status}: ${stderr.split("\n")[0]}`);
  }
  return lines;
}

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { u2, u4 } from "../../test/support/assembler.js";
import { MODES, REFERENCE_OPTIONS } from "../../test/support/modes.js";
import { compile, dalgona, hotSpot, type Outcome } from "../../test/support/processes.js";
import type { Program } from "./class-files.js";

export interface Difference {
  readonly seed: number;
  readonly mode: string;
  /** The traces, around the first site at which they differ. */
  readonly expected: string;
  readonly actual: string;
}

const RUN_OPTIONS = { timeoutMs: 600_000 };

export function compileRunner(folder: string): Promise<void> {
  const sources = ["Runner.java", "Subject.java"].map((name) => join(import.meta.dirname, name));
  return compile(folder, ["-XDstringConcat=inline", ...sources]);
}

/** Runs the programs in one VM for each mode. `folder` is where `compileRunner` wrote. */
export async function compareHierarchies(
  programs: readonly Program[],
  folder: string,
  modes: readonly string[],
  withMessages = false,
): Promise<{ expected: string[]; differences: Difference[] }> {
  const batch = join(folder, `${programs[0].seed}.batch`);
  writeFileSync(batch, encode(programs));
  const argsFrom = (first: number) => ["-cp", folder, "Runner", batch, String(first), String(withMessages)];
  // HotSpot's compilers and its interpreter do not always throw the same linkage error.
  const reference = [...REFERENCE_OPTIONS, "-Xint", "-XX:+SuppressFatalErrorMessage"];
  const expected = await traces(programs, (first) => hotSpot("java", [...reference, ...argsFrom(first)], RUN_OPTIONS));

  const differences: Difference[] = [];
  for (const mode of modes) {
    const actual = await traces(programs, (first) => dalgona([...MODES[mode], ...argsFrom(first)], RUN_OPTIONS));
    programs.forEach(({ seed }, index) => {
      if (actual[index] !== expected[index]) differences.push({ seed, mode, ...contrast(expected[index], actual[index]) });
    });
  }
  return { expected, differences };
}

function encode(programs: readonly Program[]): Buffer {
  const records = programs.flatMap(({ isHot, classes }) => [
    [Number(isHot), classes.length],
    ...classes.flatMap(({ name, loader, bytes }) => [
      [...u2(name.length), ...Buffer.from(name.replaceAll("/", ".")), loader, ...u4(bytes.length)],
      bytes,
    ]),
  ]);
  return Buffer.concat([u4(programs.length), ...records].map((record) => Buffer.from(record)));
}

/** Gives a line for each program, without identity hashes. After one that ends its VM, a new VM runs the rest. */
async function traces(programs: readonly Program[], runFrom: (first: number) => Promise<Outcome>): Promise<string[]> {
  const lines: string[] = [];
  while (lines.length < programs.length) {
    const { status, stdout, stderr } = await runFrom(lines.length);
    lines.push(...stdout.replace(/@(0x)?[0-9a-f]+/g, "@").split("\n").slice(0, -1));
    if (lines.length < programs.length) lines.push(`ended with ${status}: ${stderr.slice(0, 1000)}`);
  }
  return lines;
}

function contrast(expected: string, actual: string): Pick<Difference, "expected" | "actual"> {
  const [left, right] = [expected, actual].map((trace) => trace.split(/ (?=#\d|\|)/));
  const at = left.concat("").findIndex((step, index) => step !== right[index]);
  const receiver = left.slice(0, at).findLast((step) => step.startsWith("|")) ?? "";
  return { expected: `${receiver} ${left[at] ?? ""}`, actual: `${receiver} ${right[at] ?? ""}` };
}

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { u2, u4 } from "../../test/support/assembler.js";
import { MODES, REFERENCE_OPTIONS } from "../../test/support/modes.js";
import { compile, dalgona, hotSpot, type Outcome } from "../../test/support/processes.js";
import type { Program } from "./class-files.js";

export interface Difference {
  readonly seed: number;
  /** The traces, around the first site at which they differ. */
  readonly expected: string;
  readonly actual: string;
}

const MAX_RUNS = 20;
const RUN_OPTIONS = { timeoutMs: 3_600_000 };

export function compileRunner(folder: string): Promise<void> {
  const sources = ["Runner.java", "Subject.java"].map((name) => join(import.meta.dirname, name));
  return compile(folder, ["-XDstringConcat=inline", ...sources]);
}

/** Programs that run in one VM, and what HotSpot makes of them. */
export class Batch {
  readonly expected: Promise<string[]>;
  private readonly path: string;

  /** `folder` is where `compileRunner` wrote. */
  constructor(
    private readonly programs: readonly Program[],
    private readonly folder: string,
    private readonly withMessages = false,
  ) {
    this.path = join(folder, `${programs[0].seed}.batch`);
    writeFileSync(this.path, encode(programs));
    // HotSpot's compilers and its interpreter do not always throw the same linkage error.
    const options = [...REFERENCE_OPTIONS, "-Xint", "-XX:+SuppressFatalErrorMessage"];
    this.expected = this.traces((args) => hotSpot("java", [...options, ...args], RUN_OPTIONS));
  }

  async differencesIn(mode: string): Promise<Difference[]> {
    const expected = await this.expected;
    const actual = await this.traces((args) => dalgona([...MODES[mode], ...args], RUN_OPTIONS));
    return this.programs.flatMap(({ seed }, index) =>
      actual[index] === expected[index] || isBreakdown(expected[index])
        ? []
        : { seed, ...contrast(expected[index], actual[index]) },
    );
  }

  /** Gives a line for each program, without identity hashes. After one that ends its VM, a new VM runs the rest. */
  private async traces(run: (args: string[]) => Promise<Outcome>): Promise<string[]> {
    const { programs, folder, path, withMessages } = this;
    const lines: string[] = [];
    for (let runs = 0; lines.length < programs.length; runs++) {
      if (runs === MAX_RUNS) throw new Error(`The VM keeps ending early. The last run ${lines.at(-1)}`);
      const { status, stdout, stderr } = await run([
        "-cp",
        folder,
        "Runner",
        path,
        `${lines.length}`,
        `${withMessages}`,
      ]);
      lines.push(
        ...stdout
          .replace(/@(0x)?[0-9a-f]+/g, "@")
          .split("\n")
          .slice(0, -1),
      );
      if (lines.length < programs.length) lines.push(`ended with ${status}: ${stderr.slice(0, 1000)}`);
    }
    return lines;
  }
}

/** A few hierarchies corrupt HotSpot's tables. It then aborts, or recurses though no program does, and there is nothing to compare with. */
export function isBreakdown(trace: string): boolean {
  return trace.startsWith("ended with") || trace.includes("StackOverflowError");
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

function contrast(expected: string, actual: string): Pick<Difference, "expected" | "actual"> {
  const [left, right] = [expected, actual].map((trace) => trace.split(/ (?=#\d|\|)/));
  const at = left.concat("").findIndex((step, index) => step !== right[index]);
  const receiver = left.slice(0, at).findLast((step) => step.startsWith("|")) ?? "";
  return { expected: `${receiver} ${left[at] ?? ""}`, actual: `${receiver} ${right[at] ?? ""}` };
}

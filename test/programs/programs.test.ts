// Each Java program in this folder must give HotSpot's output and exit status in every mode.
// A first line `// options: ...` gives options to both VMs.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { MODES, REFERENCE_OPTIONS } from "../support/modes.js";
import { compile, dalgona, hotSpot, type Outcome } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";

const classes = scratchFolder();

const programs = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(".java"))
  .map((file) => {
    const path = join(import.meta.dirname, file);
    const source = readFileSync(path, "utf8");
    const options = /^\/\/ options: (.*)/.exec(source)?.[1].split(" ") ?? [];
    return { name: basename(file, ".java"), path, options, usesInvoke: source.includes("import java.lang.invoke") };
  });

beforeAll(async () => {
  const exported = programs.flatMap(({ options }) => options.filter((option) => option.startsWith("--add-exports")));
  // Only programs that are about java.lang.invoke concatenate through it. The others start sooner and fail on their own subject.
  const compileGroup = (usesInvoke: boolean) =>
    compile(classes, [
      "-g",
      `-XDstringConcat=${usesInvoke ? "indyWithConstants" : "inline"}`,
      ...new Set(exported),
      ...programs.filter((program) => program.usesInvoke === usesInvoke).map(({ path }) => path),
    ]);
  await Promise.all([compileGroup(false), compileGroup(true)]);
});

describe.concurrent.each(programs)("$name", ({ name, options }) => {
  const args = [...options, "-cp", classes, name];
  let reference: Promise<Outcome> | undefined;

  test.each(Object.keys(MODES))("%s", async (mode) => {
    const expected = await (reference ??= hotSpot("java", [...REFERENCE_OPTIONS, ...args]));
    expect(expected.stdout).not.toBe("");
    expect(await dalgona([...MODES[mode], ...args])).toEqual(expected);
  });
});

// Each Java program in this folder must give HotSpot's output and exit status in every mode.
// A line `// options: ...` gives options to both VMs, and `// until: 21` names the last release that can run the program.
import { ASM_PACKAGE, isAsmAvailable, provideAsm } from "../support/asm.js";
import { LIBRARY } from "../support/jdk.js";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { MODES, REFERENCE_OPTIONS } from "../support/modes.js";
import { compile, dalgona, hotSpot, type Outcome } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";

/** `-Xcomp` takes longer than the other modes together, so it has a script of its own. */
const modes = Object.keys(MODES).filter((mode) => (mode === "-Xcomp") === (process.env.MODE === "xcomp"));

const classes = scratchFolder();

const programs = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(".java"))
  .map((file) => {
    const path = join(import.meta.dirname, file);
    const source = readFileSync(path, "utf8");
    const options = /^\/\/ options: (.*)/m.exec(source)?.[1].split(" ") ?? [];
    const [usesInvoke, usesAsm] = ["import java.lang.invoke", ASM_PACKAGE].map((text) => source.includes(text));
    const until = Number(/^\/\/ until: (\d+)/m.exec(source)?.[1] ?? Infinity);
    return {
      name: basename(file, ".java"),
      path,
      options,
      usesInvoke,
      usesAsm,
      until,
      endsAbruptly: source.includes("// ends abruptly"),
    };
  })
  .filter(({ usesAsm, until }) => LIBRARY.release <= until && (isAsmAvailable || !usesAsm));

beforeAll(async () => {
  const isAsmCopied = provideAsm(classes);
  const exported = programs
    .flatMap(({ options }) => options.filter((option) => option.startsWith("--add-exports")))
    .filter((option) => !(isAsmCopied && option.includes(ASM_PACKAGE)));
  // Only programs that are about java.lang.invoke concatenate through it. The others start sooner and fail on their own subject.
  const compileGroup = (usesInvoke: boolean) =>
    compile(classes, [
      "-g",
      "-cp",
      classes,
      `-XDstringConcat=${usesInvoke ? "indyWithConstants" : "inline"}`,
      ...new Set(exported),
      ...programs.filter((program) => program.usesInvoke === usesInvoke).map(({ path }) => path),
    ]);
  await Promise.all([compileGroup(false), compileGroup(true)]);
});

describe.concurrent.each(programs)("$name", ({ name, options, endsAbruptly }) => {
  const args = [...options, "-cp", classes, name];
  let reference: Promise<Outcome> | undefined;

  test.each(modes)("%s", async (mode) => {
    const expected = await (reference ??= hotSpot("java", [...REFERENCE_OPTIONS, ...args]));
    expect(expected.stdout).not.toBe("");
    // A program that stops early on both VMs has proved little.
    if (!endsAbruptly) expect(expected.status, expected.stderr).toBe(0);
    expect(await dalgona([...MODES[mode], ...args])).toEqual(expected);
  });
});

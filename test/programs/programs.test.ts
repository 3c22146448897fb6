// Each Java program in this folder must give HotSpot's output and exit status in every mode.
import { ASM_PACKAGE, provideAsm } from "../support/asm.js";
import { beforeAll, describe, expect, test } from "vitest";
import { MODES, REFERENCE_OPTIONS, TESTED_MODES } from "../support/modes.js";
import { compile, dalgona, hotSpot, type Outcome } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";
import { PROGRAMS } from "./catalogue.js";

const classes = scratchFolder();

beforeAll(async () => {
  const isAsmCopied = provideAsm(classes);
  const exported = PROGRAMS.flatMap(({ options }) =>
    options.filter((option) => option.startsWith("--add-exports")),
  ).filter((option) => !(isAsmCopied && option.includes(ASM_PACKAGE)));
  // Only programs that are about java.lang.invoke concatenate through it. The others start sooner and fail on their own subject.
  const compileGroup = (usesInvoke: boolean) =>
    compile(classes, [
      "-g",
      "-cp",
      classes,
      `-XDstringConcat=${usesInvoke ? "indyWithConstants" : "inline"}`,
      ...new Set(exported),
      ...PROGRAMS.filter((program) => program.usesInvoke === usesInvoke).map(({ path }) => path),
    ]);
  await Promise.all([compileGroup(false), compileGroup(true)]);
});

describe.concurrent.each(PROGRAMS)("$name", ({ name, options, endsAbruptly }) => {
  const args = [...options, "-cp", classes, name];
  let reference: Promise<Outcome> | undefined;

  test.each(TESTED_MODES)("%s", async (mode) => {
    const expected = await (reference ??= hotSpot("java", [...REFERENCE_OPTIONS, ...args]));
    expect(expected.stdout).not.toBe("");
    // A program that stops early on both VMs has proved little.
    if (!endsAbruptly) expect(expected.status, expected.stderr).toBe(0);
    expect(await dalgona([...MODES[mode], ...args])).toEqual(expected);
  });
});

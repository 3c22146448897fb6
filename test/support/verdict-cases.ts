import { expect, test } from "vitest";
import { compileJudge, judge } from "../../scripts/class-mutants/judge.js";
import type { ClassAssembler } from "./assembler.js";
import { ClassWorld } from "./class-world.js";
import { scratchFolder } from "./scratch.js";

/** A title, a class, and "accepted" or part of the error that it earns. */
export type VerdictCase = readonly [title: string, subject: ClassAssembler, expected: string];

/** The verifier's messages are HotSpot 17's. Later releases have reworded these two. */
function inWordsOf17(verdict: string): string {
  return verdict
    .replace("find uninitialized object", "find unitialized object")
    .replace("format error: wrong attribute size", "format error: access beyond the end of attribute");
}

/** Tests that each class earns its verdict, and that HotSpot's is the same to the letter. */
export function testVerdicts(cases: readonly VerdictCase[]): void {
  const folder = scratchFolder();
  const world = new ClassWorld();
  test.each(cases)("%s", (_title, subject, expected) => {
    expect(world.verdict(subject.name, subject.toBytes())).toContain(expected);
  });

  test("HotSpot gives the same verdicts", async () => {
    const classes = cases.map(([, subject]) => ({ name: subject.name, bytes: subject.toBytes() }));
    const titled = (verdicts: string[]) => verdicts.map((verdict, at) => `${cases[at][0]}: ${inWordsOf17(verdict)}`);
    await compileJudge(folder);
    const actual = classes.map(({ name, bytes }) => world.verdict(name, bytes));
    expect(titled(actual)).toEqual(titled(await judge("HotSpot", classes, folder)));
  });
}

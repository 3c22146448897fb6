import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { isFailure, MutantComparer } from "../../scripts/class-mutants/compare.js";
import { compileJudge } from "../../scripts/class-mutants/judge.js";
import { writeDefaultSeeds } from "../../scripts/class-mutants/seeds.js";
import { ACCEPTED } from "../support/class-world.js";
import { scratchFolder } from "../support/scratch.js";

const folder = scratchFolder();
const originals = join(folder, "originals");
const seeds = Array.from({ length: 2000 }, (_, index) => index + 1);

beforeAll(() => Promise.all([compileJudge(folder), writeDefaultSeeds(originals)]).then(() => {}));

test.each([
  ["the verifier", false],
  ["the VM", true],
])("%s accepts exactly the mutants that HotSpot accepts", async (_who, wholeVm) => {
  const comparisons = await new MutantComparer(folder, originals).compare(seeds, wholeVm);
  expect(comparisons.filter(isFailure).map(({ seed, expected, actual }) => ({ seed, expected, actual }))).toEqual([]);
  expect(comparisons.filter(({ actual }) => actual === ACCEPTED).length).toBeGreaterThan(seeds.length / 10);
  expect(comparisons.filter(({ agreement }) => agreement === "same").length).toBeGreaterThan(seeds.length * 0.97);
});

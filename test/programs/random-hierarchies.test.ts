import { beforeAll, expect, test } from "vitest";
import { generateProgram } from "../../scripts/random-hierarchies/class-files.js";
import { Batch, compileRunner } from "../../scripts/random-hierarchies/compare.js";
import { TESTED_MODES } from "../support/modes.js";
import { scratchFolder } from "../support/scratch.js";

/** Each of these meets a rule of linking or selection that few hierarchies do. */
const RARE_SEEDS = [
  182, 243, 399, 713, 730, 798, 1045, 1095, 1186, 1461, 1524, 1551, 2019, 2753, 2819, 5456, 9402, 19547, 18368,
];
const SEEDS = [...Array.from({ length: 160 }, (_, index) => index + 1), ...RARE_SEEDS];

const folder = scratchFolder();
let batch: Batch;

beforeAll(async () => {
  await compileRunner(folder);
  batch = new Batch(SEEDS.map(generateProgram), folder);
});

test("a seed decides its hierarchy", () => {
  expect(generateProgram(7)).toEqual(generateProgram(7));
  expect(generateProgram(8).classes).not.toEqual(generateProgram(7).classes);
});

test("the class files are valid, and many hierarchies get as far as running their method", async () => {
  const traces = await batch.expected;
  expect(traces.filter((trace) => /VerifyError|ClassFormatError|^ended with/.test(trace))).toEqual([]);
  expect(traces.filter((trace) => / \w\/[CI]\d /.test(trace)).length).toBeGreaterThan(SEEDS.length / 3);
});

test.each(TESTED_MODES)("random hierarchies give HotSpot's results: %s", async (mode) => {
  expect(await batch.differencesIn(mode)).toEqual([]);
});

import { expect, test } from "vitest";
import { comparePrograms } from "../../scripts/random-programs/compare.js";
import { generateProgram } from "../../scripts/random-programs/program.js";
import { scratchFolder } from "../support/scratch.js";

const folder = scratchFolder();

test("a seed decides its program", () => {
  expect(generateProgram(7)).toBe(generateProgram(7));
  expect(generateProgram(8).replaceAll("Program8", "Program7")).not.toBe(generateProgram(7));
});

test("random programs give HotSpot's results in every mode", async () => {
  const seeds = Array.from({ length: 12 }, (_, index) => index + 1);
  expect(await comparePrograms(seeds, folder)).toEqual([]);
});

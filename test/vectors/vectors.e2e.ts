// Every operation of the Vector API on every species must give HotSpot's results once it is compiled. It takes minutes.
import { join } from "node:path";
import { expect, test } from "vitest";
import { LIBRARY } from "../support/jdk.js";
import { compile, dalgona, hotSpot } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";

const classes = scratchFolder();
const MODULE = "--add-modules=jdk.incubator.vector";

test.skipIf(LIBRARY.release < 25)("vectors, masks and shuffles", async () => {
  await compile(classes, [MODULE, join(import.meta.dirname, "VectorOperations.java")]);
  const args = [MODULE, `-Dstride=${process.env.STRIDE ?? 1}`, "-cp", classes, "VectorOperations"];
  const options = { timeoutMs: 500_000 };
  const [expected, actual] = await Promise.all([
    // Its first tier runs the library's own code for each lane.
    hotSpot("java", ["-XX:TieredStopAtLevel=1", ...args], options),
    dalgona(["-XX:CompileThresholdScaling=0.01", "-XX:+VerifyIR", ...args], options),
  ]);
  expect(expected.status).toBe(0);
  expect(actual).toEqual(expected);
});

import { expect, test } from "vitest";
import { run } from "../support/processes.js";

test("the grader example accepts, stops and confines its submissions", async () => {
  const verdicts = [
    "Correct.java: accepted",
    "Endless.java: too slow",
    'Peeking.java: failed: Exception in thread "main" java.nio.file.NoSuchFileException: examples/grader/grader.js',
  ];
  const outcome = await run(process.execPath, ["examples/grader/grader.js"], { timeoutMs: 200_000 });
  expect(outcome).toEqual({ status: 0, stdout: `${verdicts.join("\n")}\n`, stderr: "" });
});

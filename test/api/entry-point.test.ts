import { expect, test } from "vitest";
import { CONSUMER, CONSUMER_OUTCOME, consumerClasses } from "../package/consumer.js";
import { run, RUNTIME_COMMAND } from "../support/processes.js";

const classes = consumerClasses();

test("a program uses the entry point that the build has made", async () => {
  const [runtime, ...options] = RUNTIME_COMMAND;
  expect(await run(runtime, [...options, CONSUMER, classes])).toEqual(CONSUMER_OUTCOME);
});

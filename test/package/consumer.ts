import { join } from "node:path";
import { beforeAll } from "vitest";
import { compile } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";

export const CONSUMER = join(import.meta.dirname, "consumer-program.js");
export const CONSUMER_OUTCOME = {
  status: 0,
  stdout: "Hello, world!\na child\ntrue\nHello, world!\ntrue\n",
  stderr: "",
};

/** The folder of classes that the consumer takes as its argument. */
export function consumerClasses(): string {
  const classes = scratchFolder();
  beforeAll(() => compile(classes, ["examples/Hello.java"]));
  return classes;
}

import { expect, test } from "vitest";
import { runJava } from "../../src/api/node/index.js";
import { compile } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";
import { expectChart } from "./chart.js";

const classes = scratchFolder();

test("the sandbox draws a chart in the shipped fonts as HotSpot does, and leaves no other file", async () => {
  await compile(classes, ["examples/Chart.java"]);
  const { files } = await runJava({ mainClass: "Chart", classPath: [classes] });
  expect(Object.keys(files)).toEqual(["chart.png"]);
  expectChart(Buffer.from(files["chart.png"]));
});

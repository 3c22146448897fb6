import { readdirSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { REFERENCE_HOME } from "../support/jdk.js";
import { compile, dalgona, hotSpot, ROOT } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";

const cwd = scratchFolder({
  manifest: `Premain-Class: Instrumenting
Agent-Class: Attaching
Can-Redefine-Classes: true
Can-Retransform-Classes: true
`,
});

beforeAll(async () => {
  const here = (name: string) => join(import.meta.dirname, name);
  const sources = readdirSync(import.meta.dirname).filter((name) => name.endsWith(".java"));
  await Promise.all([
    compile(cwd, ["-g", ...sources.map(here)]),
    compile(join(cwd, "second"), ["-g", here("second/Subject.java")]),
    hotSpot("jar", ["cfm", "agent.jar", "manifest"], { cwd }),
  ]);
});

test.concurrent.for([
  "-javaagent:agent.jar=early Instrumenting second",
  "-XX:+EnableDynamicAgentLoading -Djdk.attach.allowAttachSelf=true Attaching agent.jar",
])("%s prints what it does on HotSpot", async (line) => {
  const expected = await hotSpot("java", line.split(" "), { cwd });
  expect(expected).toMatchObject({ status: 0, stderr: "" });
  expect(await dalgona(line.split(" "), { cwd })).toEqual(expected);
});

test.concurrent("a debugger sees what it does on HotSpot", async () => {
  const debug = (...command: string[]) => hotSpot("java", ["Debugging", "second", ...command], { cwd });
  const expected = await debug(join(REFERENCE_HOME, "bin/java"), "-Xint");
  expect(expected).toMatchObject({ status: 0, stderr: "" });
  expect(await debug(process.execPath, join(ROOT, "bin/dalgona"))).toEqual(expected);
});

test.concurrent("an agent that cannot be loaded stops the VM", async () => {
  const { status, stderr } = await dalgona(["-javaagent:missing.jar", "Subject"], { cwd });
  expect([status, stderr]).toEqual([1, "Error opening zip file or JAR manifest missing : missing.jar\n"]);
});

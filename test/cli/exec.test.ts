import { spawn } from "node:child_process";
import { once } from "node:events";
import { delimiter, join } from "node:path";
import { text } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { javaEnv, spawnJava } from "../../src/api/node/index.js";
import { dalgona, ROOT } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";

const scratch = scratchFolder({ "not a program": "" });

describe.concurrent("dalgona exec", () => {
  test("gives a command java and JAVA_HOME, and its own words unchanged", async () => {
    const home = (await dalgona(["home"])).stdout.trim();
    const script = 'echo "$JAVA_HOME"; command -v java; printf "[%s]" "$@"; exit 7';
    expect(await dalgona(["exec", "sh", "-c", script, "sh", "a $b; 달", "", "@c"])).toEqual({
      status: 7,
      stdout: `${home}\n${home}/bin/java\n[a $b; 달][][@c]`,
      stderr: "",
    });
  });

  test.each([
    [[], 1, "Usage: dalgona exec <command> [args...]\n"],
    [["no-such-command"], 127, "Error: Command not found: no-such-command\n"],
    [["--", "./not a program"], 126, "Error: Cannot run (EACCES): ./not a program\n"],
  ])("refuses %j", async (args, status, stderr) => {
    expect(await dalgona(["exec", ...args], { cwd: scratch })).toEqual({ status, stdout: "", stderr });
  });

  test.each(["SIGTERM", "SIGINT"] as const)("passes %s on, and ends as the command does", async (signal) => {
    const args = [join(ROOT, "bin/dalgona"), "exec", "sh", "-c", "echo ready; exec sleep 20"];
    const child = spawn(process.execPath, args);
    await once(child.stdout, "data");
    child.kill(signal);
    const sent = performance.now();
    // The streams close only once the command has ended too.
    expect(await once(child, "close")).toEqual([null, signal]);
    expect(performance.now() - sent).toBeLessThan(15_000);
  });
});

describe.concurrent("the API", () => {
  test("spawnJava needs no PATH, and takes a tool's name for a class as java does", async () => {
    const env = { DALGONA_JAVA_HOME: process.env.DALGONA_JAVA_HOME };
    const child = spawnJava(["jar"], { cwd: scratch, env });
    const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "close")]);
    expect([status, stderr]).toEqual([1, expect.stringContaining("Could not find or load main class jar")]);
  });

  test("javaEnv keeps the other variables, and may be applied twice", () => {
    const env = javaEnv({ env: { PATH: "/a", OTHER: "b" } });
    expect(env).toEqual({ PATH: `${env.JAVA_HOME}/bin${delimiter}/a`, OTHER: "b", JAVA_HOME: expect.any(String) });
    expect(javaEnv({ env })).toEqual(env);
  });

  test("a library that is none is refused", () => {
    expect(() => spawnJava([], { library: scratch })).toThrow(expect.objectContaining({ code: "NOT_FOUND" }));
    expect(() => javaEnv({ library: 17 as never })).toThrow(TypeError);
  });
});

// javac writes other bytecode for each older release: accessors instead of nestmates, `invokespecial` of private methods,
// concatenation without `invokedynamic`. So the programs also run as compiled for each release whose language they fit.
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { LIBRARY } from "../support/jdk.js";
import { REFERENCE_OPTIONS } from "../support/modes.js";
import { compile, dalgona, hotSpot } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";
import { PROGRAMS } from "./catalogue.js";

const folder = scratchFolder();
// Those that use the JDK's internals cannot be compiled for a release without modules.
const programs = PROGRAMS.filter(({ options }) => !options.some((option) => option.startsWith("--add-exports")));
const supported = /Supported releases:([\d,\s]+)/.exec((await hotSpot("javac", ["--help"])).stdout)![1];
const releases = supported
  .split(",")
  .map(Number)
  .filter((release) => release < LIBRARY.release);

/** Gives the paths that compile. Unlike `--release`, these options leave the programs the whole library. */
async function compileFitting(classes: string, release: number, paths: readonly string[]): Promise<readonly string[]> {
  try {
    await compile(classes, [
      "-g",
      "-nowarn",
      "-Xmaxerrs",
      "10000",
      "-source",
      `${release}`,
      "-target",
      `${release}`,
      ...paths,
    ]);
    return paths;
  } catch (error) {
    const lines = String(error).split("\n");
    const fitting = paths.filter((path) => !lines.some((line) => line.startsWith(path) && line.includes(": error: ")));
    if (fitting.length === paths.length) throw error;
    return compileFitting(classes, release, fitting);
  }
}

describe.each(releases)("release %i", (release) => {
  const classes = join(folder, String(release));
  let compiled: readonly string[];

  beforeAll(async () => {
    compiled = await compileFitting(
      classes,
      release,
      programs.map(({ path }) => path),
    );
  });

  test.concurrent.for(programs)("$name", async ({ name, path, options, endsAbruptly }, { skip }) => {
    skip(!compiled.includes(path), "it uses a later release's language");
    const args = [...options, "-cp", classes, name];
    const expected = await hotSpot("java", [...REFERENCE_OPTIONS, ...args]);
    expect(expected.stdout).not.toBe("");
    if (!endsAbruptly) expect(expected.status, expected.stderr).toBe(0);
    expect(await dalgona(args)).toEqual(expected);
  });
});

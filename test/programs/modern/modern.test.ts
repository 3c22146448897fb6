// Each Java program in this folder must give HotSpot's output and exit status. Its first line, `// since: 21`,
// names the release that it needs, and a line `// options: ...` gives options to both VMs.
// They run on the library under test, or if that is Java 17's, on the newest JDK that is installed.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { installedJdks } from "../../../scripts/class-library/sources.js";
import { LIBRARY, REFERENCE_HOME } from "../../support/jdk.js";
import { MODES, REFERENCE_OPTIONS } from "../../support/modes.js";
import { dalgona, type Outcome, run } from "../../support/processes.js";
import { scratchFolder } from "../../support/scratch.js";

const underTest = { release: LIBRARY.release, home: REFERENCE_HOME };
const newest = installedJdks(process.env).sort((a, b) => b.release - a.release)[0] ?? underTest;
const { release, home } = LIBRARY.release > 17 ? underTest : newest;
const env = { DALGONA_JAVA_HOME: home };
const classes = scratchFolder();

const programs = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(".java"))
  .map((file) => {
    const path = join(import.meta.dirname, file);
    const source = readFileSync(path, "utf8");
    const options = /^\/\/ options: (.*)/m.exec(source)?.[1].split(" ") ?? [];
    return { name: basename(file, ".java"), path, options, since: Number(/^\/\/ since: (\d+)/.exec(source)![1]) };
  })
  .filter(({ since }) => since <= release);

describe.skipIf(programs.length === 0)(`Java ${release}`, () => {
  beforeAll(async () => {
    const visible = programs.flatMap(({ options }) => options.filter((option) => option.startsWith("--add-")));
    const args = ["-J-XX:TieredStopAtLevel=1", "-g", "-d", classes, ...visible, ...programs.map(({ path }) => path)];
    expect(await run(join(home, "bin/javac"), args)).toMatchObject({ status: 0 });
  });

  describe.concurrent.each(programs)("$name", ({ name, options }) => {
    const args = [...options, "-cp", classes, name];
    let reference: Promise<Outcome> | undefined;

    // Hot frames are frozen in the default mode too, and compiling all of the library that these use would take long.
    test.each(["default", "GC stress"])("%s", async (mode) => {
      const expected = await (reference ??= run(join(home, "bin/java"), [...REFERENCE_OPTIONS, ...args]));
      expect(expected.status).toBe(0);
      expect(await dalgona([...MODES[mode], ...args], { env })).toEqual(expected);
    });
  });

  test("100,000 virtual threads are parked at once", async () => {
    const outcome = await dalgona(["-cp", classes, "VirtualThreads", "100000"], { env });
    expect(outcome).toEqual({ status: 0, stdout: "sum 4999950000\n", stderr: "" });
  });
});

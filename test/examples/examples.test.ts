import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { compile, dalgona, hotSpot, ROOT } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";

const scratch = scratchFolder();
const classes = join(scratch, "examples");

const example = (name: string, args: string[] = [], options: string[] = []) =>
  dalgona([...options, "-cp", classes, name, ...args]);
const printed = (...lines: string[]) => ({ status: 0, stdout: lines.map((line) => `${line}\n`).join(""), stderr: "" });

beforeAll(() => {
  const sources = readdirSync(join(ROOT, "examples")).filter((file) => file.endsWith(".java"));
  return compile(
    classes,
    sources.map((file) => join("examples", file)),
  );
});

describe.concurrent("examples", () => {
  test("Hello runs from its source", async () => {
    expect(await dalgona(["examples/Hello.java"])).toEqual(printed("Hello, world!"));
  });

  test("Hello runs with the heap checked at each of many collections", async () => {
    const outcome = await example("Hello", ["heap"], ["-XX:StressGCInterval=211", "-XX:+VerifyHeap"]);
    expect(outcome).toEqual(printed("Hello, heap!"));
  });

  test("Caller is compiled and shown byte for byte as on HotSpot, then run", async () => {
    const sources = ["examples/calling/Caller.java", "examples/calling/Adder.java"];
    const [ours, theirs] = [join(scratch, "ours"), join(scratch, "theirs")];
    expect(await dalgona(["javac", "-d", ours, ...sources])).toEqual(printed());
    await compile(theirs, sources);
    for (const file of ["Caller.class", "Adder.class"]) {
      expect(readFileSync(join(ours, file))).toEqual(readFileSync(join(theirs, file)));
    }

    const options = ["-v", "-p", "-s", join(ours, "Caller.class")];
    const listing = await dalgona(["javap", ...options]);
    expect(listing.stdout).toContain("// Method Adder.add:(I)I");
    expect(listing).toEqual(await hotSpot("javap", options));

    expect(await dalgona(["-cp", ours, "Caller"])).toEqual(printed("42"));
  });

  test("LoadByName finds each class through its own loader", async () => {
    expect(await example("LoadByName", ["java.util.BitSet", "java.sql.Date", "no.such.Type"])).toEqual(
      printed(
        "class java.util.BitSet extends class java.lang.Object",
        "  from module java.base, by the bootstrap loader",
        "class java.sql.Date extends class java.util.Date",
        "  from module java.sql, by the platform loader",
        "no.such.Type was not found",
      ),
    );
  });

  test("-verbose:class shows the class that LoadByName asks for", async () => {
    const { stdout } = await example("LoadByName", ["java.sql.Date"], ["-verbose:class"]);
    expect(stdout).toMatch(/^\[[\d.]+s\]\[info *\]\[class,load\] java\.sql\.Date source: jrt:\/java\.sql$/m);
    expect(stdout).toContain(`LoadByName source: file:${classes}/\n`);
  });

  test("CustomLoader makes two classes of one name", async () => {
    expect(await example("CustomLoader")).toEqual(
      printed(
        "first defines CustomLoader$Counter",
        "second defines CustomLoader$Counter",
        "first counts 1",
        "first counts 2",
        "second counts 1",
        "Same class: false",
      ),
    );
  });

  test("Ageing's array is 1, 2 and 3 collections old, then leaves the young generation", async () => {
    const options = ["-Xmx128m", "-Xmn40m", "-XX:MaxTenuringThreshold=3", "-Xlog:gc", "-Xlog:gc+age"];
    const { status, stdout } = await example("Ageing", [], options);
    const logs = stdout.split("The array is in Eden\n")[1].split(/Collections survived: \d\n/, 4);
    const ageOfArray = (log: string) =>
      [...log.matchAll(/- age +(\d+): +(\d+) bytes/g)].find(([, , bytes]) => Number(bytes) >= 1024 * 1024)?.[1];
    for (const log of logs) expect(log).toMatch(/GC\(\d+\) Pause Young \(Allocation Failure\) \d+M->\d+M\(\d+M\)/);
    expect(logs.map(ageOfArray)).toEqual(["1", "2", "3", undefined]);
    expect(status).toBe(0);
  });

  test("HotLoop's method is compiled, and its running loop too", async () => {
    const { status, stdout } = await example("HotLoop", [], ["-XX:+PrintCompilation"]);
    expect(stdout).toMatch(/^ *\d+ +\d+ .*HotLoop::collatzSteps \(\d+ bytes\)$/m);
    expect(stdout).toMatch(/^ *\d+ +\d+ %.*HotLoop::main @ \d+ \(\d+ bytes\)$/m);
    expect(stdout).toMatch(/Longest Collatz chain below a million: .*524\n/s);
    expect(status).toBe(0);
  });
});

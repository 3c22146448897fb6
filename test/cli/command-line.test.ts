import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parseCommandLine } from "../../src/cli/command-line.js";
import { splitArgumentFile } from "../../src/cli/words.js";
import { GB, KB, MAX_HEAP_SIZE, MB } from "../../src/memory/address-map.js";
import { scratchFolder } from "../support/scratch.js";

const folder = scratchFolder({
  "lib/a.jar": "",
  "lib/b.JAR": "",
  "lib/c.zip": "",
  "Program.java": "",
  options: "-Dfrom=file\r\nMain @kept\r\n",
  "vm-options": "-Xint '-Da=b c'",
  "old/release": 'JAVA_VERSION="11.0.2"\nOS_NAME="Linux"\n',
  "old/lib/modules": "",
});

function parse(line: string | string[], env: Record<string, string> = {}, physicalMemory = 4 * GB) {
  const notes: string[] = [];
  const { PATH, JAVA_HOME, DALGONA_JAVA_HOME } = process.env;
  const command = parseCommandLine(typeof line === "string" ? line.split(" ") : line, {
    env: { PATH, JAVA_HOME, DALGONA_JAVA_HOME, ...env },
    physicalMemory: () => physicalMemory,
    note: (note) => notes.push(note),
  });
  if (command.kind !== "run") throw new Error(JSON.stringify(command));
  return { ...command, notes, properties: Object.fromEntries(command.options.properties) };
}

describe("what runs", () => {
  test("words after the program's name are the program's", () => {
    const { launch, properties } = parse("-Da=1=2 -Db Main -Dc=3 @file");
    expect(launch).toMatchObject({ mode: "class", what: "Main", args: ["-Dc=3", "@file"] });
    expect(properties).toMatchObject({ a: "1=2", b: "", "sun.java.command": "Main -Dc=3 @file" });
  });

  test.each(["-m app/a.Main -x", "--module app/a.Main -x", "--module=app/a.Main -x"])("%s", (line) => {
    const { launch, properties } = parse(line);
    expect(launch).toMatchObject({ mode: "module", what: "app/a.Main", args: ["-x"] });
    expect(properties).toMatchObject({ "jdk.module.main": "app", "java.class.path": "" });
  });

  test("a source file is one that exists, or any file after --source", () => {
    const path = join(folder, "Program.java");
    expect(parse([path, "a"]).launch).toMatchObject({ mode: "source", args: [path, "a"] });
    expect(parse("Absent.java").launch.mode).toBe("class");
    expect(parse("--source 17 script").properties["jdk.internal.javac.source"]).toBe("17");
  });

  test("a tool's -J options go to the VM", () => {
    const { launch, options } = parse(["javac", "-J-Xint", "-cp", `${folder}/lib/*`, "@sources"]);
    expect(options.execution).toBe("interpreted");
    expect(launch).toMatchObject({ args: ["-cp", `${folder}/lib/a.jar:${folder}/lib/b.JAR`, "@sources"] });
  });
});

describe("where options come from", () => {
  test("the class path: the option, else CLASSPATH, else the current folder", () => {
    const classPath = (line: string, env = {}) => parse(line, env).properties["java.class.path"];
    expect(classPath("Main")).toBe(".");
    expect(classPath("Main", { CLASSPATH: `x:${folder}/lib/*` })).toBe(`x:${folder}/lib/a.jar:${folder}/lib/b.JAR`);
    expect(classPath("-cp a --class-path=b:none/* Main", { CLASSPATH: "x" })).toBe("b:none/*");
  });

  test("variables surround the command line in java's order", () => {
    const env = { JAVA_TOOL_OPTIONS: "'-Da=1 2'", JDK_JAVA_OPTIONS: "-p mods", _JAVA_OPTIONS: "-Dd" };
    expect(parse("-Dc Main", env).options.inputArguments).toEqual(["-Da=1 2", "--module-path=mods", "-Dc", "-Dd"]);
  });

  test("files of arguments and of VM options", () => {
    const { launch, options, properties } = parse([
      `-XX:VMOptionsFile=${folder}/vm-options`,
      `@${folder}/options`,
      "last",
    ]);
    expect(launch).toMatchObject({ what: "Main", args: ["@kept", "last"] });
    expect(properties).toMatchObject({ from: "file", a: "b c" });
    expect(options.execution).toBe("interpreted");
    expect(parse("@@Main").launch).toMatchObject({ what: "@Main" });
    expect(parse("--disable-@files @Main").launch).toMatchObject({ what: "@Main" });
  });

  test("an argument file's quotes, escapes and comments", () => {
    const text = 'a"b c"d # comment\n"tab\\t" c:\\dir "one \\\r\n    line" \'"\' "" "open\nlast';
    expect(splitArgumentFile(text)).toEqual(["ab cd", "tab\t", "c:\\dir", "one line", '"', "", "open", "last"]);
  });

  test("an unfit DALGONA_JAVA_HOME is named, with what is wrong", () => {
    expect(() => parse("Main", { DALGONA_JAVA_HOME: join(folder, "old") })).toThrow(/old, which is a Linux JDK 11/);
    expect(() => parse("Main", { DALGONA_JAVA_HOME: folder })).toThrow(/which is not a JDK/);
  });
});

describe("VM options", () => {
  test("sizes", () => {
    const { options } = parse("-Xmx1g -mx0x4000000 -Xms8M -Xmn4096k -Xss512K -XX:SurvivorRatio=6 Main");
    expect(options.heap).toMatchObject({ maxSize: 64 * MB, initialSize: 8 * MB, youngSize: 4 * MB, survivorRatio: 6 });
    expect(options.stackSize).toBe(512 * KB);
  });

  test("the default heap follows the machine and -Xms", () => {
    expect(parse("Main").options.heap.maxSize).toBe(1 * GB);
    expect(parse("Main", {}, 64 * GB).options.heap.maxSize).toBe(2 * GB);
    expect(parse("-Xms1500m Main").options.heap.maxSize).toBe(1500 * MB);
    expect(parse("-XX:InitialRAMPercentage=10 -XX:MaxRAMFraction=2 Main").options.heap).toMatchObject({
      initialSize: 429496729,
      maxSize: 2 * GB,
    });
    expect(parse("-XX:MaxRAMPercentage=12.5 Main").options.heap.maxSize).toBe(512 * MB);
  });

  test("above the limit, -Xmx is lowered with one line and -Xms is refused", () => {
    const { options, notes } = parse("-Xmx16g Main");
    expect(options.heap.maxSize).toBe(MAX_HEAP_SIZE);
    expect(notes).toEqual([expect.stringContaining("Maximum heap size lowered")]);
    expect(() => parse("-Xms8g -Xmx16g Main")).toThrow(/Initial heap size is above/);
  });

  test("module options become numbered properties", () => {
    expect(parse("--add-opens a/b=c --add-opens=d/e=f --add-modules g -p h Main").properties).toMatchObject({
      "jdk.module.addopens.0": "a/b=c",
      "jdk.module.addopens.1": "d/e=f",
      "jdk.module.addmods.0": "g",
      "jdk.module.path": "h",
    });
  });

  test("assertions", () => {
    expect(parse("-ea -esa -da:a.b... -enableassertions:a.b.C -ea:... Main").options.assertions).toEqual({
      user: true,
      system: true,
      directives: [
        { name: "a.b", isPackage: true, enabled: false },
        { name: "a.b.C", isPackage: false, enabled: true },
        { name: "", isPackage: true, enabled: true },
      ],
    });
  });

  test.each([
    ["-verbose:gc -verbose:class", ["gc", "class+load", "class+unload"]],
    ["-Xlog:gc*", ["gc", "gc+age", "gc+heap"]],
    ["-Xlog:age+gc=trace:stdout", ["gc+age"]],
    ["-Xlog:gc*,gc+heap=off", ["gc", "gc+age"]],
    ["-Xlog -Xlog:disable", []],
    ["-Xlog:gc:file=gc.log", []],
  ])("%s", (option, tags) => {
    expect([...parse(`${option} Main`).options.logs[0].tagSets]).toEqual(tags);
  });

  test("stress", () => {
    expect(parse("-XX:+StressGC -XX:+VerifyHeap Main").options.heap).toMatchObject({ stressInterval: 1, verify: true });
    expect(parse("-XX:StressGCInterval=9 -XX:+StressGC Main").options.heap.stressInterval).toBe(9);
  });

  test("HotSpot's tuning is accepted in silence, and what would be missed is refused", () => {
    const tuning = "-server -XX:+UseG1GC -Xshare:auto -XX:TieredStopAtLevel=1 -XX:MaxMetaspaceSize=1g -Xbatch";
    expect(parse(`${tuning} -XX:CompileCommand=quiet -XX:Typo=1 -XX:+IgnoreUnrecognizedVMOptions A`).notes).toEqual([]);
    expect(() => parse("-XX:+PrintAssembly Main")).toThrow("Dalgona does not support the VM option 'PrintAssembly'");
    expect(() => parse("-agentpath:a.so Main")).toThrow("Dalgona does not support native agents (-agentpath)");
    expect(() => parse("-agentlib:jdwp=transport=dt_socket Main")).toThrow("JDWP needs address=[host:]port");
  });
});

// The executable against `java`: the same command line must give the same output and exit status.
import { copyFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { LIBRARY } from "../support/jdk.js";
import { compile, dalgona, hotSpot, ROOT, run } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";

const cwd = scratchFolder({
  "Echo.java": `
    public class Echo {
      public static void main(String[] args) {
        System.out.println(java.util.List.of(args));
        for (String name : "java.class.path sun.java.command given".split(" ")) {
          System.out.println(System.getProperty(name));
        }
        assert args.length == 0 : "enabled";
        if (args.length == 1 && args[0].equals("exit")) System.exit(7);
      }
    }
    class Heir extends Echo { static { System.out.println("Heir"); } }
    class NoMain {}
    class NotStatic { public void main(String[] args) {} }
    class BadStart { static int value = Integer.parseInt(""); public static void main(String[] args) {} }`,
  "app/module-info.java": "module app {}",
  "app/a/Main.java": `package a;
    public class Main { public static void main(String[] args) { System.out.println(Main.class.getModule()); } }`,
  arguments: '-cp classes # the classes\r\n"-Dgiven=two words" Echo \'it is\' "a\\tb" "" gone#too\r\n',
  "junk.jar": "not a jar",
});
const at = (path: string) => join(cwd, path);

beforeAll(async () => {
  for (const name of ["cut", "future", "lib", "한글 folder"]) mkdirSync(at(name));
  await Promise.all([
    compile(at("classes"), [at("Echo.java")]),
    compile(at("mods/app"), [at("app/module-info.java"), at("app/a/Main.java")]),
  ]);
  const jar = (...args: string[]) => hotSpot("jar", [...args, "-C", "classes", "."], { cwd });
  await Promise.all([jar("cfe", "lib/echo.jar", "Echo"), jar("cf", "no-main.jar"), jar("cfM", "no-manifest.jar")]);

  const [echoClass, echoJar] = [readFileSync(at("classes/Echo.class")), readFileSync(at("lib/echo.jar"))];
  writeFileSync(at("cut/Echo.class"), echoClass.subarray(0, 100));
  writeFileSync(at("future/Echo.class"), echoClass.with(7, 99));
  writeFileSync(at("cut.jar"), echoJar.subarray(0, echoJar.length - 30));
  writeFileSync(at("script.jar"), Buffer.concat([Buffer.from("#!/bin/sh\nexit 1\n"), echoJar]));
  copyFileSync(at("lib/echo.jar"), at("한글 folder/에코.jar"));
});

async function expectSameAsJava(args: string[], status: number, env?: Record<string, string>): Promise<void> {
  const expected = await hotSpot("java", args, { cwd, env });
  expect(expected.status).toBe(status);
  expect(await dalgona(args, { cwd, env })).toEqual(expected);
}

describe.concurrent("refused before a VM starts", () => {
  test.each([
    ...["-cp", "-m", "-p", "--add-opens", "--add-modules -ea", "--module-path=", "--source", "@absent"],
    ...["-bogus", "--bogus=1", "-Xbogus", "-XX:+Bogus", "-XX:Bogus=1", "-eax", "-Xverify:x", "--patch-module x A"],
    ...["-XX:+SurvivorRatio", "-XX:SurvivorRatio=x", "-XX:PrintCompilation", "-Xbootclasspath/p:x"],
    ...["-Xmx1q", "-Xms-1", "-Xmn", "-Xss1.5m", "-Xss2g", "-Xmx1k A", "-Xms1k A", "-Xms2g -Xmx1g A"],
    ...["-jar absent.jar", "-jar junk.jar", "-jar cut.jar", "-jar no-manifest.jar", "-jar classes"],
  ])("%s", (line) => expectSameAsJava(line.split(" "), 1));

  test.each([
    ["JDK_JAVA_OPTIONS", "-jar"],
    ["JDK_JAVA_OPTIONS", "Echo"],
    ["JDK_JAVA_OPTIONS", "'open"],
    ["JAVA_TOOL_OPTIONS", "'open"],
    ["JAVA_TOOL_OPTIONS", "-bogus"],
  ])("%s=%s", (name, value) => expectSameAsJava(["Echo"], 1, { [name]: value }));
});

describe.concurrent("refused by the VM", () => {
  test.each([
    ...["Absent", "Absent.java", "-cp classes NoMain", "-cp classes BadStart"],
    ...["-cp cut Echo", "-cp future Echo", "-cp cut.jar Echo", "-jar no-main.jar", "classes/Echo"],
    ...["-m absent/a.Main", "-p mods -m app", "-p mods -m app/a.Absent"],
  ])("%s", (line) => expectSameAsJava(line.split(" "), 1));
});

describe.concurrent("run", () => {
  test.each([
    ["-cp lib/* -Dgiven=1 Echo a b", 0],
    ["-cp classes Heir", 0],
    ["-cp classes NotStatic", LIBRARY.release < 25 ? 1 : 0],
    ["-cp classes Echo exit", 7],
    ["-ea -cp classes Echo a", 1],
    ["--dry-run -cp classes BadStart", 0],
    ["-jar script.jar", 0],
    ["@arguments @last", 0],
    ["-p mods -m app/a.Main", 0],
    ["-p mods --describe-module app", 0],
    ["--list-modules", 0],
    ["--full-version", 0],
  ])("%s", (line, status) => expectSameAsJava(line.split(" "), status));

  test("spaces and Hangul", () => expectSameAsJava(["-Dgiven=값", "-jar", "한글 folder/에코.jar", "달 고나", ""], 0));

  test("the jar tool makes a jar that java runs", async () => {
    expect((await dalgona(["jar", "cfe", "made.jar", "Echo", "-C", "classes", "."], { cwd })).status).toBe(0);
    expect((await hotSpot("java", ["-jar", "made.jar", "a"], { cwd })).stdout).toMatch(/^\[a\]\n/);
  });

  test("-version names the library and the VM", async () => {
    const { status, stdout, stderr } = await dalgona(["-version"]);
    expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
    expect(stderr).toMatch(/^openjdk version "\d+.*\n.*Runtime Environment.*\nDalgona .* \(build .*, mixed mode\)\n$/);
  });

  test("help, through a link in another folder", async () => {
    symlinkSync(join(ROOT, "bin/dalgona"), at("java"));
    const help = await run(at("java"), ["--help"], { cwd });
    expect(help).toEqual({ status: 0, stdout: expect.stringMatching(/^Usage: dalgona/), stderr: "" });
    expect(await dalgona([])).toEqual({ status: 1, stdout: "", stderr: help.stdout });
  });
});

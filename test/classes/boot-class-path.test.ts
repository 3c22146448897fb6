import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { compile, dalgona, hotSpot } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";

const folder = scratchFolder({
  "src/extra/Appended.java": "package extra; public class Appended {}",
  "src/Main.java": `public class Main {
    public static void main(String[] names) {
      for (String name : names) {
        try {
          Class<?> type = Class.forName(name, true, null);
          System.out.println(type + " " + type.getModule().getName() + " " + type.getPackage());
        } catch (ClassNotFoundException e) {
          System.out.println(e);
        }
      }
    }
  }`,
  "patch/java/util/Patched.java": "package java.util; public class Patched {}",
  "damaged.jar": "PK",
});
const at = (path: string): string => join(folder, path);

beforeAll(async () => {
  await compile(at("classes"), [at("src/Main.java"), at("src/extra/Appended.java")]);
  await compile(at("classes"), [`--patch-module=java.base=${at("patch")}`, at("patch/java/util/Patched.java")]);
  await hotSpot("jar", ["cf", at("deflated 묶음.jar"), "-C", at("classes"), "."]);
  await hotSpot("jar", ["cf0", at("stored.jar"), "-C", at("classes"), "."]);
  writeFileSync(at("script.jar"), Buffer.concat([Buffer.from("#!/bin/sh\n"), readFileSync(at("stored.jar"))]));
});

test.concurrent.each([
  ["-Xbootclasspath/a:missing:damaged.jar:deflated 묶음.jar", "class extra.Appended null"],
  ["-Xbootclasspath/a:script.jar", "class extra.Appended null"],
  ["-Xbootclasspath/a:classes", "ClassNotFoundException: java/util/Patched"],
  ["--patch-module=java.base=missing:classes", "class java.util.Patched java.base"],
  ["--patch-module=java.base=stored.jar", "class java.util.Patched java.base"],
])("%s", async (option, expected) => {
  const args = [option, "-cp", "classes", "Main", "extra.Appended", "java.util.Patched"];
  const { stdout } = await dalgona(args, { cwd: folder });
  expect(stdout).toContain(expected);
  expect(stdout).toBe((await hotSpot("java", args, { cwd: folder })).stdout);
});

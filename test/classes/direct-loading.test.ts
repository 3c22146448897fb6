// The VM loads most classes for the built-in loaders. It must find what they would, and fail as they do.
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { compile, dalgona, hotSpot } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";

const KEY_STORE = ["-keystore", "keys", "-storepass", "password"];
const RACED = Array.from({ length: 60 }, (_, index) => `r.R${index}`);

/** By the folder or jar that they go in. Each class says where it is from. */
const CLASSES: Readonly<Record<string, readonly string[]>> = {
  folder: ["a.Shadowed", "f.One", "f.Two"],
  first: ["a.One", "a.Two", "a.Shadowed", "a.Both", "a.Versioned", "a.Missing", "a.Orphan extends Missing", ...RACED],
  versions: ["a.Versioned"],
  sealed: ["a.Both", "s.One", "s.Two", "a.Intruder"],
  signed: ["g.One", "g.Two", "g.Forged"],
  last: ["s.Outsider", "b.One", "b.Two", "b.Damaged", "b.한글"],
};

const sources = Object.entries(CLASSES).map(([place, types]) => {
  const files = types.map((type) => {
    const [packageName, declaration] = type.split(".");
    const text = `package ${packageName}; class ${declaration} { public static String place = "${place}"; }`;
    return [`src/${place}/${packageName}_${types.indexOf(type)}.java`, text] as const;
  });
  return { place, files };
});

const folder = scratchFolder({
  ...Object.fromEntries(sources.flatMap(({ files }) => files)),
  "first/META-INF/MANIFEST.MF": "Multi-Release: true\nImplementation-Version: 7\nClass-Path: sealed.jar\n",
  "sealed.mf": "Sealed: true\n",
  "Main.java": `public class Main {
    public static void main(String[] names) throws Exception {
      for (String name : names) {
        try {
          Class<?> type = Class.forName(name);
          var place = type.getModule().isNamed() ? null : type.getField("place");
          if (place != null) place.setAccessible(true);
          System.out.println(type + " " + (place == null ? type.getModule() : place.get(null)) + " " + type.getClassLoader().getName()
              + " " + type.getProtectionDomain().getCodeSource().getLocation() + " " + (type.getSigners() != null) + " " + type.getPackage().getImplementationVersion());
        } catch (Exception | LinkageError e) {
          System.out.println(e);
          for (var frame : e.getStackTrace()) System.out.println("  " + frame.getMethodName());
        }
      }
      Thread other = new Thread(() -> {
        for (int i = 0; i < ${RACED.length}; i++) {
          try { Main.class.getClassLoader().loadClass("r.R" + i); } catch (Throwable e) { System.out.println(e); }
        }
      });
      other.start();
      for (int i = 0; i < ${RACED.length}; i++) {
        Thread.yield();
        Class.forName("r.R" + i);
      }
      other.join();
    }
  }`,
});
const at = (path: string): string => join(folder, path);
const jar = async (...args: string[]) =>
  expect(await hotSpot("jar", args, { cwd: folder })).toMatchObject({ status: 0 });

beforeAll(async () => {
  await Promise.all([
    compile(at("main"), [at("Main.java")]),
    ...sources.map(({ place, files }) =>
      compile(at(place), ["-encoding", "UTF-8", ...files.map(([path]) => at(path))]),
    ),
  ]);
  cpSync(at("versions"), at("first/META-INF/versions/17"), { recursive: true });
  rmSync(at("first/a/Missing.class"));
  writeFileSync(at("last/b/Damaged.class"), readFileSync(at("last/b/Damaged.class")).subarray(0, 100));
  await Promise.all([
    jar("cfM", "first.jar", "-C", "first", "."),
    jar("cfm0", "sealed.jar", "sealed.mf", "-C", "sealed", "."),
    jar("cf", "last.jar", "-C", "last", "."),
    jar("cf", "signed.jar", "-C", "signed", "."),
    hotSpot("keytool", ["-genkeypair", "-keyalg", "EC", "-dname", "CN=test", ...KEY_STORE], { cwd: folder }),
  ]);
  await hotSpot("jarsigner", [...KEY_STORE, "signed.jar", "mykey"], { cwd: folder });
  const forged = readFileSync(at("signed/g/Forged.class"), "latin1").replace("signed", "forged");
  writeFileSync(at("signed/g/Forged.class"), forged, "latin1");
  await jar("uf", "signed.jar", "-C", "signed", "g/Forged.class");
  writeFileSync(at("last.jar"), Buffer.concat([Buffer.from("#!/bin/sh\n"), readFileSync(at("last.jar"))]));
});

test("classes come from where the library would take them", async () => {
  const names = `a.One a.Two a.Both a.Versioned a.Orphan a.Shadowed f.One f.Two s.One s.Two a.Intruder s.Outsider g.One g.Two g.Forged b.One
    b.Two b.Damaged b.한글 b.Absent java.sql.Date java.sql.Time java.sql.Absent com.sun.source.tree.Tree com.sun.source.tree.Scope`;
  const args = ["-cp", "main:folder:first.jar:signed.jar:last.jar", "Main", ...names.split(/\s+/)];
  const [actual, expected] = await Promise.all([
    dalgona(args, { cwd: folder }),
    hotSpot("java", args, { cwd: folder }),
  ]);
  expect(actual).toEqual(expected);
  for (const line of [
    "a.Versioned versions",
    "a.Shadowed folder",
    "a.Both first",
    "sealing violation",
    "digest error",
    "a/Missing",
  ])
    expect(actual.stdout).toContain(line);
});

import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { compressImage } from "../../scripts/class-library/compression.js";
import { sortSymbols } from "../../scripts/class-library/symbols.js";
import { ZipArchive } from "../../src/host/zip-archive.js";
import { LIBRARY } from "../support/jdk.js";
import { NodeHost } from "../../src/host/node/node-host.js";
import { Header, RuntimeImage, RuntimeImageError, SHORT_INDEX } from "../../src/host/runtime-image.js";
import { compile, hotSpot, run } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";

const host = new NodeHost();
const image = new RuntimeImage(host, LIBRARY.home);
const scratch = scratchFolder({ "short/release": 'JAVA_VERSION="17.0.1"\r\n', "empty/release": "" });

test("finds the module of a package that has classes", () => {
  const packages = ["java/lang", "java/sql", "java", "", "java.lang", "no/such"];
  expect(packages.map((name) => image.moduleOf(name))).toEqual(["java.base", "java.sql", ...Array(4).fill(undefined)]);
});

test("reads a resource by module and path", () => {
  expect([...image.read("java.base", "java/lang/Object.class")!.subarray(0, 4)]).toEqual([0xca, 0xfe, 0xba, 0xbe]);
  expect(image.read("java.sql", "java/lang/Object.class")).toBeNull();
});

test("reads an image that jlink has compressed", async () => {
  const home = join(scratch, "zipped");
  const options = ["--add-modules", "java.base", "--compress=2:filter=**/Object.class", "--output", home];
  expect(await hotSpot("jlink", options)).toMatchObject({ status: 0 });
  const object = ["java.base", "java/lang/Object.class"] as const;
  expect(new RuntimeImage(host, home).read(...object)).toEqual(image.read(...object));
});

test("refuses a folder that is no JDK, and an image that is cut short", () => {
  expect(() => new RuntimeImage(host, join(scratch, "empty"))).toThrow(RuntimeImageError);
  mkdirSync(join(scratch, "short/lib"));
  writeFileSync(join(scratch, "short/lib/modules"), image.index.subarray(0, 100));
  expect(() => new RuntimeImage(host, join(scratch, "short"))).toThrow(/is cut short/);
});

test("a short index answers as the image's own index does, without reading it", () => {
  const object = image.read("java.base", "java/lang/Object.class")!;
  const whole = readFileSync(image.path);
  const start = whole.indexOf(object);
  const home = join(scratch, "indexed");
  mkdirSync(join(home, "lib"), { recursive: true });
  copyFileSync(join(LIBRARY.home, "release"), join(home, "release"));
  writeFileSync(
    join(home, "lib/modules"),
    whole.fill(0, Header.size, image.index.length).subarray(0, start + object.length),
  );
  writeFileSync(join(home, SHORT_INDEX), image.shortIndexOf(new Set([start])));
  const indexed = new RuntimeImage(host, home);
  expect(indexed.read("java.base", "java/lang/Object.class")).toEqual(object);
  for (const name of ["java/lang", "java/sql", "java", "", "java.lang", "constructor"])
    expect(indexed.moduleOf(name), name).toBe(image.moduleOf(name));
});

test("the build's compression changes nothing that HotSpot or Dalgona reads", async () => {
  const home = join(scratch, "compressed");
  expect(await hotSpot("jlink", ["--add-modules", "java.logging", "--output", home])).toMatchObject({ status: 0 });
  const path = join(home, "lib/modules");
  const contents = async () => {
    const linked = new RuntimeImage(host, home);
    const hash = createHash("sha256");
    for (const name of linked.list("java.logging").sort()) hash.update(linked.read("java.logging", name)!);
    const walked = await run(join(home, "bin/java"), ["-cp", scratch, "ImageWalk"]);
    return { hash: hash.digest("hex"), module: linked.moduleOf("java/util/logging"), walked };
  };
  await compile(scratch, [join(import.meta.dirname, "ImageWalk.java")]);
  const [before, { size }] = [await contents(), statSync(path)];
  expect(before.walked).toMatchObject({ status: 0, stdout: expect.stringMatching(/^\d{4,} /) });
  compressImage(path);
  expect(statSync(path).size).toBeLessThan(size - 50_000);
  expect(await contents()).toEqual(before);
});

test("the build's sorting of ct.sym keeps every entry", async () => {
  const folder = join(scratch, "symbols");
  const texts = { "9/a/B.sig": "large ".repeat(500), "8/a/C.sig": "small ".repeat(5), "8/a/B.sig": "" };
  for (const [name, text] of Object.entries(texts)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  const path = join(scratch, "ct.sym");
  await hotSpot("jar", ["cfM", path, ...Object.keys(texts).flatMap((name) => ["-C", folder, name])]);
  sortSymbols(path);
  rmSync(folder, { recursive: true });
  mkdirSync(folder);
  expect(await hotSpot("jar", ["xf", path], { cwd: folder })).toMatchObject({ status: 0 });
  for (const [name, text] of Object.entries(texts)) expect(readFileSync(join(folder, name), "utf8")).toBe(text);
  expect(new ZipArchive(readFileSync(path)).names).toEqual(["9/a/B.sig", "8/a/B.sig", "8/a/C.sig"]);
});

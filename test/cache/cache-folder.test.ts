import { readdirSync, readFileSync, renameSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CacheFolder } from "../../src/cache/node/cache-folder.js";
import { StoredCache } from "../../src/cache/node/stored-cache.js";
import { scratchFolder } from "../support/scratch.js";

const root = scratchFolder({ file: "" });
const content = Uint8Array.from({ length: 100 }, (_, index) => index);

test("a file is private, and absent once it is cut, altered or misnamed", () => {
  const folder = new CacheFolder(join(root, "damage"));
  const path = join(folder.path, "a");
  folder.write("a", content);
  expect(folder.read("a")).toEqual(content);
  expect([folder.path, path].map((each) => statSync(each).mode & 0o777)).toEqual([0o700, 0o600]);
  const whole = readFileSync(path);
  for (let at = 0; at < whole.length; at++) {
    for (const damaged of [whole.subarray(0, at), whole.with(at, whole[at] ^ 1)]) {
      writeFileSync(path, damaged);
      expect(folder.read("a")).toBeUndefined();
    }
  }
  folder.write("a", content);
  renameSync(path, join(folder.path, "b"));
  expect(folder.read("b")).toBeUndefined();
});

test("the least recently used files go first", () => {
  const folder = new CacheFolder(join(root, "bounds"), { bytes: 350, files: 10 });
  for (const [time, name] of ["a", "b", "c", "d", "e"].entries()) {
    folder.write(name, content);
    utimesSync(join(folder.path, name), time, time);
  }
  folder.read("a");
  folder.trim();
  expect(readdirSync(folder.path)).toEqual(["a", "d", "e"]);
  new CacheFolder(folder.path, { bytes: 350, files: 1 }).trim();
  expect(readdirSync(folder.path)).toEqual(["a"]);
});

test("a folder that cannot be written keeps nothing", () => {
  const folder = new CacheFolder(join(root, "file/below"));
  folder.write("a", content);
  folder.trim();
  expect(folder.read("a")).toBeUndefined();
});

test("a shipped section stands in until the program has its own, and is never replaced", () => {
  const [own, shipped] = ["own", "shipped"].map((key) => ({ folder: new CacheFolder(join(root, key)), key }));
  shipped.folder.write("shipped.a", content);
  const readThenWrite = (cache: StoredCache) => {
    const found = cache.read("a");
    cache.writeAtExit("a", () => Uint8Array.of(1));
    cache.close();
    return found;
  };
  const found = [null, own, own, null].map((each) => readThenWrite(new StoredCache("library", each, shipped)));
  expect(found).toEqual([content, content, Uint8Array.of(1), content]);
});

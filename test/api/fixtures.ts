import { join } from "node:path";
import { beforeAll } from "vitest";
import { compile } from "../support/processes.js";
import { scratchFolder } from "../support/scratch.js";

/** Compiles one of the classes in java/fixtures/ before the file's tests, into `classes` of a scratch folder. */
export function compiledFixture(name: string, files?: Record<string, string>): { folder: string; classes: string } {
  const folder = scratchFolder(files);
  const classes = join(folder, "classes");
  beforeAll(() => compile(classes, ["-encoding", "UTF-8", join(import.meta.dirname, `java/fixtures/${name}.java`)]));
  return { folder, classes };
}

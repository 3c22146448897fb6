import { basename, delimiter, dirname, join } from "node:path";
import { CacheFolder } from "../cache/node/cache-folder.js";
import { type Sections, StoredCache } from "../cache/node/stored-cache.js";
import type { ProgramCache } from "../cache/program-cache.js";
import { SOURCE_LAUNCHER } from "../vm/launcher.js";
import type { VmOptions } from "../vm/options.js";
import { type ClassLibrary, identityOf } from "./class-library.js";
import { hashOfText } from "./hashes.js";
import { built, EMBEDDED_LIBRARY } from "./installation.js";
import type { JavaHome } from "./java-home.js";
import { TOOLS } from "./tools.js";

/**
 * The cache of the program whose main class, module or jar is `main`. It lies beside the Java homes, in a folder that is
 * private to the user. A program is known by its files' names alone, so that it may move and be rebuilt: the key only
 * decides which runs learn from each other, and nothing is believed because of it.
 */
export function cacheFor(home: JavaHome, options: VmOptions, main: string): ProgramCache | undefined {
  const { path, library } = home;
  // A library that is its own home is not private.
  if (!options.usesSnapshot || path === library.home) return shippedCacheFor(home, options, main);
  const jars = (options.properties.get("java.class.path") ?? "")
    .split(delimiter)
    .filter((each) => /\.jar$/i.test(each));
  const identity = identityOf(library);
  const own = { folder: new CacheFolder(join(dirname(path), "programs")), key: keyOf(identity, [main, ...jars]) };
  return new StoredCache(identity, own, runsCompiler(main) ? compilerSections(library) : null);
}

/** Only what the build has left, and nothing is kept. So it is safe whatever the program does to its VM. */
export function shippedCacheFor({ library }: JavaHome, options: VmOptions, main: string): ProgramCache | undefined {
  if (!options.usesSnapshot || !runsCompiler(main)) return undefined;
  return new StoredCache(identityOf(library), null, compilerSections(library));
}

/** What a run of `javac` has learnt during the build. */
export function compilerSections(library: ClassLibrary): Sections {
  return { folder: new CacheFolder(join(EMBEDDED_LIBRARY, "../compiler-cache")), key: keyOf(identityOf(library), []) };
}

function runsCompiler(main: string): boolean {
  return main === SOURCE_LAUNCHER || main === TOOLS.get("javac")!.main;
}

function keyOf(library: string, paths: readonly string[]): string {
  return hashOfText([built("build-id").toString(), library, ...paths.map((each) => basename(each))].join("\0"));
}

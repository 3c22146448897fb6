import { basename, delimiter, dirname, join } from "node:path";
import { CacheFolder } from "../cache/node/cache-folder.js";
import { StoredCache } from "../cache/node/stored-cache.js";
import type { ProgramCache } from "../cache/program-cache.js";
import type { VmOptions } from "../vm/options.js";
import { identityOf } from "./class-library.js";
import { hashOfText } from "./hashes.js";
import { built } from "./installation.js";
import type { JavaHome } from "./java-home.js";

/**
 * The cache of the program whose main class, module or jar is `main`. It lies beside the Java homes, in a folder that is
 * private to the user. A program is known by its files' names alone, so that it may move and be rebuilt: the key only
 * decides which runs learn from each other, and nothing is believed because of it.
 */
export function cacheFor({ path, library }: JavaHome, options: VmOptions, main: string): ProgramCache | undefined {
  // A library that is its own home is not private.
  if (!options.usesSnapshot || path === library.home) return undefined;
  const jars = (options.properties.get("java.class.path") ?? "")
    .split(delimiter)
    .filter((each) => /\.jar$/i.test(each));
  const identity = identityOf(library);
  const key = [built("build-id").toString(), identity, ...[main, ...jars].map((each) => basename(each))].join("\0");
  return new StoredCache(new CacheFolder(join(dirname(path), "programs")), hashOfText(key), identity);
}

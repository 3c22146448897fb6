// Makes the cache that comes with Dalgona, so that even the first run of the compiler is like a repeated one.
import { chmodSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { CacheFolder } from "../src/cache/node/cache-folder.js";
import { findClassLibrary } from "../src/installation/class-library.js";
import { compilerSections } from "../src/installation/program-caches.js";

/** `dalgona` runs the new build. */
export function shipCompilerCache(
  sources: readonly string[],
  dalgona: (args: string[], env: NodeJS.ProcessEnv) => void,
): void {
  const { folder, key } = compilerSections(findClassLibrary({}));
  if (folder.list().some(({ path }) => path.includes(key))) return;
  folder.clear();
  const scratch = mkdtempSync(join(tmpdir(), "dalgona-build-"));
  try {
    dalgona(["javac", "-d", scratch, ...sources], { XDG_CACHE_HOME: scratch, DALGONA_JAVA_HOME: "" });
    const learnt = new CacheFolder(join(scratch, "dalgona/programs"));
    for (const name of readdirSync(learnt.path)) folder.write(key + extname(name), learnt.read(name)!);
    // Any user may run an installation.
    for (const { path } of folder.list()) chmodSync(path, 0o644);
    chmodSync(folder.path, 0o755);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

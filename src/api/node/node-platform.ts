import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, delimiter, resolve } from "node:path";
import { grantedInode } from "../../host/node/granted-files.js";
import { Libc } from "../../host/node/libc.js";
import { NodeClock } from "../../host/node/node-clock.js";
import { SystemHost } from "../../host/node/this-system.js";
import { releasePages } from "../../host/node/release-pages.js";
import { NodeMount } from "../../host/node/node-mount.js";
import { portableIdentityOf } from "../../installation/class-library.js";
import { expandEntry } from "../../installation/class-path.js";
import { built } from "../../installation/installation.js";
import { findJavaHome } from "../../installation/java-home.js";
import { cacheFor, shippedCacheFor } from "../../installation/program-caches.js";
import { snapshotFor } from "../../installation/snapshots.js";
import { DalgonaError } from "../errors.js";
import type { Platform } from "../platform.js";
import { libraryMount } from "./library-mount.js";

/** A wildcard that matches no jar is still found if its folder is. */
function pathsOf(given: string, cwd = "."): string[] | null {
  const entry = given && resolve(cwd, given);
  const paths = expandEntry(entry).filter((path) => existsSync(path));
  const isFound = paths.length > 0 || (basename(entry) === "*" && existsSync(resolve(entry, "..")));
  return isFound ? paths : null;
}

function realFolder(path: string): string {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return realpathSync.native(path);
  throw new DalgonaError("NOT_FOUND", `Cannot find the working folder ${path}`);
}

export function nodePlatform(): Platform {
  const home = findJavaHome(process.env);
  const libc = new Libc();
  return {
    core: new WebAssembly.Module(built("core.wasm")),
    library: libraryMount(home.library.home),
    clock: new NodeClock(false),
    releasePages: (pages) => releasePages(libc, pages),
    buildId: () => `${built("build-id").toString()} ${portableIdentityOf(home.library)}`,
    sleep: (ms) => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms),
    mountsOf: async (entry) =>
      pathsOf(entry)?.map((path) => ({ name: basename(path) || "root", mount: new NodeMount(path) })) ?? null,
    async folderOf(source, volume, isWritable) {
      if (typeof source !== "string") throw new TypeError('In Node, the option "folders" takes paths');
      return grantedInode(source, volume, isWritable);
    },
    snapshotFor: (parts) => snapshotFor(home, parts),
    cacheFor: (options, main, isSandboxed) => (isSandboxed ? shippedCacheFor : cacheFor)(home, options, main),
    print: (fd, text) => void (fd === 1 ? process.stdout : process.stderr).write(text),
    fullPowers: {
      createHost: (streams, { cwd, env }) => ({
        host: new SystemHost(streams, { cwd: cwd && realFolder(cwd), env }),
        libraryHome: home.library.home,
        javaHome: home.path,
        delimiter,
      }),
      pathsOf,
    },
  };
}

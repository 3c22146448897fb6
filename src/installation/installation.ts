import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, join } from "node:path";

/** The folder that holds bin/ and dist/. This file runs from dist/ once bundled, and from src/ in scripts and tests. */
export const INSTALLATION = join(import.meta.dirname, basename(import.meta.dirname) === "dist" ? ".." : "../..");

export const IS_WINDOWS = process.platform === "win32";

/** Windows runs the class library for Windows, and every other system that for Linux. */
export type LibrarySystem = "Linux" | "Windows";
export const LIBRARY_SYSTEM: LibrarySystem = IS_WINDOWS ? "Windows" : "Linux";

/** The name of the package that holds another's class library for one system. */
export const systemPackage = (parent: string, system: LibrarySystem): string => `${parent}-${system.toLowerCase()}`;

/** A checkout has its class library in dist/. A published package has it in another one, for this system. */
function systemFolder(): string {
  const dist = join(INSTALLATION, "dist");
  if (existsSync(join(dist, "library"))) return dist;
  const require = process.getBuiltinModule("node:module").createRequire(import.meta.filename);
  const name = systemPackage("dalgona", LIBRARY_SYSTEM);
  const found = require.resolve
    .paths(name)
    ?.map((parent) => join(parent, name))
    .find((path) => existsSync(path));
  return found ? realpathSync.native(found) : dist;
}

/** The class library that the build embeds. What the build has learnt from it lies beside it. */
export const EMBEDDED_LIBRARY = join(systemFolder(), "library");

/** A file that the build has made. */
export const built = (name: string): Buffer<ArrayBuffer> => readFileSync(join(INSTALLATION, "dist", name));

// Which files make up the archive. See `api/browser/manifest.ts`.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { libraryParts } from "../../installation/class-library.js";
import { EMBEDDED_LIBRARY } from "../../installation/installation.js";
import { GRAPHICS_FOLDER } from "../../natives/graphics/graphics-folder.js";

/** In `dist/`. It comes first in the archive. */
export const CORE_FILE = "browser/core.wasm";

/** Relative to the library's home. */
export function libraryFiles(home: string): string[] {
  return libraryParts(home).flatMap((part) => filesIn(home, part));
}

/** Those of them that a VM may read, and the graphics folder. `holderOf` says where each is. */
export function archiveFiles(home: string): string[] {
  const readable = libraryFiles(home).filter((path) => !/^(legal|include)\//.test(path));
  return [...readable, ...filesIn(EMBEDDED_LIBRARY, GRAPHICS_FOLDER)];
}

/** Follows links, and skips those that lead nowhere. */
function filesIn(home: string, path: string): string[] {
  const stats = statSync(join(home, path), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats ? [path] : [];
  const names = readdirSync(join(home, path)).sort();
  return names.flatMap((name) => filesIn(home, `${path}/${name}`));
}

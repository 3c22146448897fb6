import { basename, dirname } from "node:path/posix";
import { NodeMount } from "../../host/node/node-mount.js";
import type { Mount } from "../../host/sandbox/mount.js";
import { holderOf } from "../../installation/class-library.js";
import { EMBEDDED_LIBRARY } from "../../installation/installation.js";
import { GRAPHICS_FOLDER } from "../../natives/graphics/graphics-folder.js";

/** The class library at `home`, with the graphics folder. */
export function libraryMount(home: string): Mount {
  const library = new NodeMount(home, true);
  if (home === EMBEDDED_LIBRARY) return library;
  const embedded = new NodeMount(EMBEDDED_LIBRARY);
  const mountOf = (path: string) => (holderOf(home, path) === home ? library : embedded);
  return {
    stat: (path) => mountOf(path).stat(path),
    list: (path) => [
      ...new Set([
        ...mountOf(path).list(path),
        ...(path === dirname(GRAPHICS_FOLDER) ? [basename(GRAPHICS_FOLDER)] : []),
      ]),
    ],
    read: (path, into, position) => mountOf(path).read(path, into, position),
    release: () => [library, embedded].forEach((mount) => mount.release()),
  };
}

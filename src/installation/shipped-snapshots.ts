// The snapshots that the build makes have many pages in common, so a folder of them keeps each page once, in one file.
// A snapshot's own file lists the runs that make it up, as pairs of words: a position in that file, and a length.
import { closeSync, existsSync, openSync, readFileSync, readSync } from "node:fs";
import { join } from "node:path";
import type { Memory } from "../memory/memory.js";
import { readSnapshot, type Snapshot } from "../vm/snapshot/snapshot.js";

export const PAGES_FILE = "pages";
/** The position of a run of zeros, which new memory has already. */
export const ZEROS = -1;

/** It is part of the installation, and so is trusted as the VM's own code is. */
export function readShipped(path: string, newMemory: () => Memory): Snapshot | null {
  if (!existsSync(path)) return null;
  const runs = readFileSync(path);
  const pages = join(path, "..", PAGES_FILE);
  const fd = openSync(pages, "r");
  let next = 0;
  try {
    // No run lies across two of the parts that are asked for.
    return readSnapshot((into) => {
      for (let at = 0, length; at < into.length; at += length, next += 8) {
        const position = runs.readInt32LE(next);
        length = runs.readInt32LE(next + 4);
        if (position !== ZEROS && readSync(fd, into, at, length, position) < length)
          throw new Error(`${pages} is cut short`);
      }
    }, newMemory());
  } finally {
    closeSync(fd);
  }
}

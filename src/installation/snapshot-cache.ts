import {
  closeSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writevSync,
} from "node:fs";
import { join } from "node:path";

import { CARD_TABLE, KB } from "../memory/address-map.js";
import { Memory } from "../memory/memory.js";
import type { Snapshot, SnapshotState } from "../vm/snapshot/snapshot.js";
import { checksumOf, hashOfText } from "./hashes.js";

/** A file is: the length of its JSON, a checksum of the rest, the JSON, then each range of memory. */
const HEADER_BYTES = 8;
/** Of snapshots, and again of the small files that hold none. */
const MAX_FILES = 16;
const SMALL_FILE_BYTES = 64 * KB;

/** A file with no snapshot in it says that the key was seen once, or that its boot cannot be repeated. */
type Entry = { key: string; state: SnapshotState | "seen" | "unrepeatable" };

/** The snapshot for one key, in a folder of the user's. It is disposable: whatever is wrong with it, it counts as absent. */
export class SnapshotFile {
  private readonly path: string;

  constructor(
    private readonly folder: string,
    private readonly key: string,
  ) {
    this.path = join(folder, `${hashOfText(key)}.snapshot`);
  }

  read(): Snapshot | "seen" | "unrepeatable" | null {
    let fd;
    try {
      fd = openSync(this.path, "r");
      const header = new Uint32Array(HEADER_BYTES / Uint32Array.BYTES_PER_ELEMENT);
      readSync(fd, header);
      const json = Buffer.alloc(header[0]);
      readSync(fd, json);
      const { key, state } = JSON.parse(json.toString()) as Entry;
      if (key !== this.key) return null;
      if (typeof state === "string") return state;
      const snapshot = { memory: new Memory(), state };
      for (const range of rangesOf(snapshot)) readSync(fd, range);
      return checksum(snapshot, json) === header[1] ? snapshot : null;
    } catch {
      return null;
    } finally {
      if (fd !== undefined) closeSync(fd);
    }
  }

  /** Renaming is atomic, so another VM reads the whole of the old file or of the new. Without room or permission, nothing is kept. */
  write(content: Snapshot | "seen" | "unrepeatable"): void {
    const entry: Entry = { key: this.key, state: typeof content === "string" ? content : content.state };
    const parts = [Buffer.from(JSON.stringify(entry)), ...(typeof content === "string" ? [] : rangesOf(content))];
    const temporary = `${this.path}.${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      this.evictOldest();
      const fd = openSync(temporary, "w", 0o600);
      writevSync(fd, [
        Uint32Array.of(parts[0].length, typeof content === "string" ? 0 : checksum(content, parts[0])),
        ...parts,
      ]);
      closeSync(fd);
      renameSync(temporary, this.path);
    } catch {
      rmSync(temporary, { force: true });
    }
  }

  private evictOldest(): void {
    const files = readdirSync(this.folder).map((name) => ({
      path: join(this.folder, name),
      ...statSync(join(this.folder, name)),
    }));
    files.sort((one, other) => other.atimeMs - one.atimeMs);
    for (const isSmall of [true, false]) {
      const alike = files.filter(({ size }) => size < SMALL_FILE_BYTES === isSmall);
      for (const { path } of alike.slice(MAX_FILES)) rmSync(path, { force: true });
    }
  }
}

function rangesOf({ memory, state }: Snapshot): Uint8Array[] {
  return state.ranges.map(([start, end]) => memory.bytes(start, end - start));
}

/** The JSON borrows the start of the card table, whose cards describe no part of the heap. */
function checksum({ memory, state }: Snapshot, json: Uint8Array): number {
  memory.u8.set(json, CARD_TABLE);
  return checksumOf(memory, [[CARD_TABLE, CARD_TABLE + json.length], ...state.ranges]);
}

import {
  closeSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";

interface Bounds {
  readonly bytes: number;
  /** Keeping within the bounds takes a look at every file. */
  readonly files: number;
}

const DEFAULT_BOUNDS: Bounds = { bytes: 512 * 2 ** 20, files: 1000 };

/** A file is a checksum of its name and content, the content's length, then the content. */
const HEADER_BYTES = 8;

/** Loading zlib is left to the runs that find a file. */
function checksumOf(name: string, content: Uint8Array): number {
  const { crc32 } = process.getBuiltinModule("node:zlib");
  return crc32(content, crc32(name));
}

/** A failed system call costs only time. */
function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof Error && "code" in error)) throw error;
    return undefined;
  }
}

/** Disposable files, which any number of processes read and replace at once. Whatever is wrong with one, it counts as absent. */
export class CacheFolder {
  constructor(
    readonly path: string,
    private readonly bounds = DEFAULT_BOUNDS,
  ) {}

  read(name: string): Uint8Array | undefined {
    const content = this.peek(name);
    // The time of last use. Many file systems keep none of their own.
    if (content) attempt(() => utimesSync(join(this.path, name), new Date(), new Date()));
    return content;
  }

  /** Reads without counting as a use. */
  peek(name: string): Uint8Array | undefined {
    const path = join(this.path, name);
    const file = attempt(() => statSync(path, { throwIfNoEntry: false }) && readFileSync(path));
    if (!file || file.length < HEADER_BYTES) return undefined;
    const content = new Uint8Array(file.buffer, file.byteOffset + HEADER_BYTES, file.length - HEADER_BYTES);
    if (file.readUInt32LE(4) !== content.length || file.readUInt32LE(0) !== checksumOf(name, content)) return undefined;
    return content;
  }

  /** Renaming is atomic, so a reader gets the whole of the old file or of the new. */
  write(name: string, content: Uint8Array): void {
    const header = Buffer.alloc(HEADER_BYTES);
    header.writeUInt32LE(checksumOf(name, content), 0);
    header.writeUInt32LE(content.length, 4);
    const draft = join(this.path, `${name}.${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
    attempt(() => {
      mkdirSync(this.path, { recursive: true, mode: 0o700 });
      try {
        writeNew(draft, [header, content]);
        renameSync(draft, join(this.path, name));
      } finally {
        rmSync(draft, { force: true });
      }
    });
  }

  /** The most recently used first. */
  list(): { path: string; size: number }[] {
    const files = (attempt(() => readdirSync(this.path)) ?? []).flatMap((name) => {
      const path = join(this.path, name);
      const status = attempt(() => statSync(path));
      return status ? { path, size: status.size, usedMs: status.mtimeMs } : [];
    });
    return files.sort((one, other) => other.usedMs - one.usedMs);
  }

  /** Removes the least recently used files until the rest are within the bounds. The drafts of killed processes go the same way. */
  trim(): void {
    let bytes = 0;
    for (const [index, { path, size }] of this.list().entries()) {
      bytes += size;
      if (bytes > this.bounds.bytes || index >= this.bounds.files) remove(path);
    }
  }

  /** Gives the paths of the files that could not be removed. */
  clear(): string[] {
    return this.list().flatMap(({ path }) => (remove(path) ? [] : path));
  }
}

function writeNew(path: string, parts: readonly Uint8Array[]): void {
  const fd = openSync(path, "wx", 0o600);
  try {
    for (const part of parts) writeFileSync(fd, part);
  } finally {
    closeSync(fd);
  }
}

function remove(path: string): boolean {
  const removal = attempt(() => {
    rmSync(path, { force: true });
    return true;
  });
  return removal ?? false;
}

import { Descriptor } from "./descriptor.js";

/** The type bits of a mode. */
const S_IFMT = 0o170000;
export const S_IFREG = 0o100000;
export const S_IFDIR = 0o040000;
export const S_IFLNK = 0o120000;
export const S_IFCHR = 0o020000;
export const S_IFSOCK = 0o140000;
export const S_IFIFO = 0o010000;

/** A time since 1970. `nanos` is never negative. A time to be set is one number of nanoseconds. */
export interface Timespec {
  readonly seconds: number;
  readonly nanos: number;
}

export interface FileStatus {
  readonly mode: number;
  readonly dev: bigint;
  readonly ino: bigint;
  readonly rdev: bigint;
  readonly nlink: number;
  readonly uid: number;
  readonly gid: number;
  readonly size: number;
  readonly atime: Timespec;
  readonly mtime: Timespec;
  readonly ctime: Timespec;
  readonly birthtime: Timespec;
}

export interface OpenOptions {
  readonly read?: boolean;
  readonly write?: boolean;
  readonly append?: boolean;
  readonly create?: boolean;
  readonly exclusive?: boolean;
  readonly truncate?: boolean;
  readonly noFollow?: boolean;
  /** What each write must bring to the device before it returns. */
  readonly sync?: "data" | "all";
  /** The permissions of a new file, before the umask. */
  readonly mode?: number;
}

export type LockKind = "shared" | "exclusive" | "none";

/** Writes to a `shared` mapping reach the file. Writes to a `private` one do not, and a `readOnly` one has none. */
export type MappingKind = "shared" | "private" | "readOnly";

/**
 * Eight bytes of the linear memory, whose bits the host sets when a mapped page that the file no longer has is touched. Until
 * any mapping's `repair` is called, the page is ordinary memory.
 */
export type FaultAlarm = Uint8Array;

export interface Mapping {
  /** Where the host has put one that was given no pages. */
  readonly address?: number;
  repair?(): void;
  /** Brings a range of the mapping to the device. */
  sync(offset: number, length: number): void;
  isResident(offset: number, length: number): boolean;
  /** Makes the range ordinary memory again. */
  unmap(): void;
}

export interface ExtendedAttributes {
  /** Each name followed by a zero byte. This and `get` return the size needed if `into` is empty. */
  list(into: Uint8Array): number;
  get(name: string, into: Uint8Array): number;
  set(name: string, value: Uint8Array): void;
  remove(name: string): void;
}

/** A descriptor with a position: a regular file, a directory or a device. */
export abstract class OpenFile extends Descriptor {
  /** A path that leads to this very file even after it is renamed, if `FileSystem.hasStablePaths`. */
  abstract readonly stablePath: string;
  abstract readonly extendedAttributes: ExtendedAttributes;

  override get worksWithoutEventLoop(): boolean {
    return true;
  }

  /** As `FileSystem.list`, if the file system has stable paths. */
  list(files: FileSystem): string[] {
    return files.list(this.stablePath);
  }

  abstract position(): number;
  abstract seek(position: number): void;
  abstract readAt(into: Uint8Array, position: number): number;
  abstract writeAt(bytes: Uint8Array, position: number): number;
  abstract truncate(size: number): void;
  abstract sync(what: "data" | "all"): void;
  abstract setMode(mode: number): void;
  abstract setOwner(uid: number, gid: number): void;
  abstract setTimes(atime: bigint, mtime: bigint): void;
  /** Sets a range's lock, which other processes see. A length of 0 has no end. False if another holder is in the way. */
  abstract tryLock(kind: LockKind, position: bigint, length: bigint): boolean;
  /** From now on transfers bypass the system's cache. Gives the size to which they must be aligned. */
  abstract bypassCache(): number;
  /** Shows the file in `pages`. They, and `position`, are aligned to `FileSystem.pageSize`. */
  abstract map(kind: MappingKind, pages: Uint8Array | number, position: number, alarm: FaultAlarm): Mapping;

  /** Whether `map` takes a length in place of pages, and then finds room outside the VM's memory. */
  get canMapAnywhere(): boolean {
    return false;
  }

  /** Whether `map` takes pages at all. */
  get canMapInPlace(): boolean {
    return true;
  }

  /** Writes at the end, whatever the file was opened for. */
  append(bytes: Uint8Array): number {
    this.seek(this.status().size);
    return this.write(bytes);
  }
}

/** The room on a file system. */
export interface Space {
  readonly blockSize: number;
  readonly totalBlocks: number;
  readonly freeBlocks: number;
  /** The free blocks that an ordinary user may take. */
  readonly usableBlocks: number;
}

/** What happened to an entry of a watched directory. `gone` is about the directory itself, and comes last. */
export type DirectoryChange = "created" | "deleted" | "modified" | "gone";

/** Files by name, as POSIX has them. A relative path starts at `System.cwd`. See `system-text.ts` for names that are not UTF-8. */
export interface FileSystem {
  readonly pageSize: number;
  readonly hasStablePaths: boolean;
  /** Fails with `EAGAIN` for the writing end of a named pipe that has no reader yet. */
  open(path: string, options: OpenOptions): Descriptor;
  /** Null if there is no such file, which is too common to be worth an exception. */
  status(path: string, followLinks: boolean): FileStatus | null;
  /** `mode` is one digit of a mode, or 0 to ask only whether the file exists. */
  access(path: string, mode: number): void;
  realPath(path: string): string;
  readLink(path: string): string;
  /** A directory's entries in the file system's own order, without `.` and `..`. */
  list(path: string): string[];
  space(path: string): Space;
  makeDirectory(path: string, mode: number): void;
  /** Makes a named pipe or a device. */
  makeNode(path: string, mode: number, device: bigint): void;
  link(existing: string, path: string): void;
  symlink(target: string, path: string): void;
  rename(from: string, to: string): void;
  unlink(path: string): void;
  removeDirectory(path: string): void;
  setMode(path: string, mode: number): void;
  /** An id of -1 stays as it is. */
  setOwner(path: string, uid: number, gid: number, followLinks: boolean): void;
  setTimes(path: string, atime: bigint, mtime: bigint, followLinks: boolean): void;
  /** Reports changes to a directory until the returned function is called. */
  watch(path: string, report: (change: DirectoryChange, name: string) => void): () => void;
}

export function hasType(status: Pick<FileStatus, "mode"> | null, type: number): boolean {
  return status !== null && (status.mode & S_IFMT) === type;
}

const SECOND = 1_000_000_000n;

export function splitTime(time: bigint): Timespec {
  const seconds = (time < 0n ? time - SECOND + 1n : time) / SECOND;
  return { seconds: Number(seconds), nanos: Number(time - seconds * SECOND) };
}

export function joinTime({ seconds, nanos }: Timespec): bigint {
  return BigInt(seconds) * SECOND + BigInt(nanos);
}

/** A private mapping without `mmap`. Java does not promise that later changes to the file show in one. */
export function copyFile(file: OpenFile, pages: Uint8Array, position: number): Mapping {
  for (let done = 0, count = -1; count !== 0; done += count) count = file.readAt(pages.subarray(done), position + done);
  return { unmap() {}, sync() {}, isResident: () => true };
}

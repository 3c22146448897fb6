import { Descriptor } from "./descriptor.js";

/** The type bits of a mode. */
export const S_IFMT = 0o170000;
export const S_IFREG = 0o100000;
export const S_IFDIR = 0o040000;

/** What `access` asks for. */
export const R_OK = 4;
export const W_OK = 2;
export const X_OK = 1;

export interface FileStatus {
  readonly mode: number;
  readonly dev: bigint;
  readonly ino: bigint;
  readonly rdev: bigint;
  readonly nlink: number;
  readonly uid: number;
  readonly gid: number;
  readonly size: number;
  /** Times are nanoseconds since 1970. */
  readonly atime: bigint;
  readonly mtime: bigint;
  readonly ctime: bigint;
  readonly birthtime: bigint;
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

/** A descriptor with a position: a regular file, a directory or a device. */
export abstract class OpenFile extends Descriptor {
  abstract position(): number;
  abstract seek(position: number): void;
  abstract readAt(into: Uint8Array, position: number): number;
  abstract writeAt(bytes: Uint8Array, position: number): number;
  abstract status(): FileStatus;
  abstract truncate(size: number): void;
  abstract sync(what: "data" | "all"): void;
}

/** Files by name, as POSIX has them. A relative path starts at `System.cwd`. */
export interface FileSystem {
  open(path: string, options: OpenOptions): Descriptor;
  /** Null if there is no such file, which is too common to be worth an exception. */
  status(path: string, followLinks: boolean): FileStatus | null;
}

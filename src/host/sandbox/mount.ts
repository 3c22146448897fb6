export interface MountedStatus {
  readonly isDirectory: boolean;
  readonly size: number;
  /** Milliseconds since 1970. */
  readonly modifiedMs: number;
}

/**
 * A file or a tree of files that a sandbox shows, read-only. A path is "" for the mount itself, or else names joined by "/",
 * none of which is empty, "." or "..". A failure is a `HostError`.
 */
export interface Mount {
  /** Null if there is no such file. */
  stat(path: string): MountedStatus | null;
  list(path: string): string[];
  /** Fills `into`, which is not empty and lies within the size that `stat` gave. */
  read(path: string, into: Uint8Array, position: number): void;
  /** A sandbox that showed it has ended. Another may still read it. */
  release?(): void;
}

/** One file. */
export function mountOfBytes(bytes: Uint8Array): Mount {
  return {
    stat: () => ({ isDirectory: false, size: bytes.length, modifiedMs: 0 }),
    list: () => [],
    read: (_path, into, position) => into.set(bytes.subarray(position, position + into.length)),
  };
}

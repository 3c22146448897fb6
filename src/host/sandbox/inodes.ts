// What the sandbox's names lead to.
import { type FileStatus, type OpenOptions, S_IFCHR, S_IFDIR, S_IFLNK, S_IFREG, splitTime } from "../file-system.js";
import { HostError } from "../host-error.js";
import type { Mount, MountedStatus } from "./mount.js";

/** The id of the sandbox's one user, and of its group. */
export const GUEST_ID = 1000;
export const BLOCK_SIZE = 4096;
const PERMISSIONS = 0o7777;

const nanoseconds = (ms: number): bigint => BigInt(Math.floor(ms * 1000)) * 1000n;

/** The room that files share. A name costs a block, and a file in memory the whole of its buffer. */
export class Volume {
  capacity = Infinity;
  used = 0;
  /** For files outside memory: how many descriptors each has, by its number. */
  readonly openFiles = new Map<bigint, number>();
  private inodes = 0;

  constructor(private readonly epochMs: () => number) {}

  now(): bigint {
    return nanoseconds(this.epochMs());
  }

  nextInodeNumber(): bigint {
    return BigInt(++this.inodes);
  }

  take(bytes: number): void {
    if (this.used + bytes > this.capacity) throw new HostError("ENOSPC");
    this.used = Math.max(0, this.used + bytes);
  }
}

/** A mapping's copy of part of a file. */
export interface MappedCopy {
  readonly pages: Uint8Array;
  readonly position: number;
}

export abstract class Inode {
  atime: bigint;
  mtime: bigint;
  /** How many names it has. */
  links = 0;
  readonly mappedCopies = new Set<MappedCopy>();
  private readonly number: bigint;
  private readonly birthtime: bigint;

  constructor(
    readonly volume: Volume,
    public mode: number,
    readonly isReadOnly = false,
  ) {
    this.number = volume.nextInodeNumber();
    this.atime = this.mtime = this.birthtime = volume.now();
  }

  get size(): number {
    return 0;
  }

  status(): FileStatus {
    const { mode, size, number: ino, links: nlink } = this;
    const [atime, mtime, birthtime] = [this.atime, this.mtime, this.birthtime].map(splitTime);
    const identity = { dev: 1n, ino, rdev: 0n, uid: GUEST_ID, gid: GUEST_ID };
    return { ...identity, mode, nlink, size, atime, mtime, ctime: mtime, birthtime };
  }

  /** `wanted` is one digit of a mode. */
  checkAccess(wanted: number): void {
    if (wanted & WRITE) this.checkChangeable();
    if (((this.mode >> 6) & wanted) !== wanted) throw new HostError("EACCES");
  }

  setMode(mode: number): void {
    this.checkChangeable();
    this.mode = (this.mode & ~PERMISSIONS) | (mode & PERMISSIONS);
  }

  setOwner(uid: number, gid: number): void {
    if ([uid, gid].some((id) => id !== -1 && id !== GUEST_ID)) throw new HostError("EPERM");
  }

  setTimes(atime: bigint, mtime: bigint): void {
    this.checkChangeable();
    [this.atime, this.mtime] = [atime, mtime];
  }

  /** What a new descriptor is to use. */
  open({ write, truncate }: OpenOptions): Inode {
    if (write && truncate) this.truncate(0);
    return this;
  }

  /** Counts descriptors that open or close, and is told 0 when a name goes. */
  countOpeners(_change: number): void {}

  readAt(_into: Uint8Array, _position: number): number {
    throw new HostError("EISDIR");
  }

  writeAt(_bytes: Uint8Array, _position: number): void {
    throw new HostError("EINVAL");
  }

  truncate(_size: number): void {}

  /** Brings it to its device, if it has one. */
  sync(): void {}

  protected checkChangeable(): void {
    if (this.isReadOnly) throw new HostError("EROFS");
  }
}

export const READ = 4;
export const WRITE = 2;

export class Directory extends Inode {
  parent: Directory = this;
  protected readonly entries = new Map<string, Inode>();

  constructor(volume: Volume, permissions: number, isReadOnly = false) {
    super(volume, S_IFDIR | permissions, isReadOnly);
  }

  names(): string[] {
    return [...this.entries.keys()];
  }

  find(name: string): Inode | undefined {
    return this.entries.get(name);
  }

  /** Gives what the name then leads to: a directory outside memory makes an entry of its own after the one given. */
  add(name: string, inode: Inode): Inode {
    this.volume.take(BLOCK_SIZE);
    this.mtime = this.volume.now();
    return this.adopt(name, inode);
  }

  remove(name: string): void {
    const inode = this.entries.get(name)!;
    this.entries.delete(name);
    this.volume.used -= BLOCK_SIZE;
    this.mtime = this.volume.now();
    inode.links--;
  }

  /** For a directory outside memory, which renames by itself. The target is of the same volume. */
  move?(name: string, target: Directory, newName: string | null): void;

  protected adopt<Added extends Inode>(name: string, inode: Added): Added {
    this.entries.set(name, inode);
    inode.links++;
    if (inode instanceof Directory) inode.parent = this;
    return inode;
  }
}

export class SymbolicLink extends Inode {
  constructor(
    volume: Volume,
    readonly target: string,
    isReadOnly = false,
  ) {
    super(volume, S_IFLNK | 0o777, isReadOnly);
  }

  override get size(): number {
    return this.target.length;
  }
}

export class MemoryFile extends Inode {
  /** All zeros beyond `length`. */
  private buffer = new Uint8Array(0);
  private length = 0;
  private openers = 0;

  constructor(volume: Volume, permissions: number) {
    super(volume, S_IFREG | permissions);
  }

  override get size(): number {
    return this.length;
  }

  get contents(): Uint8Array {
    return this.buffer.subarray(0, this.length);
  }

  override countOpeners(change: number): void {
    this.openers += change;
    if (this.openers + this.links > 0) return;
    this.mappedCopies.clear();
    this.truncate(0);
  }

  override readAt(into: Uint8Array, position: number): number {
    const part = this.contents.subarray(position, position + into.length);
    into.set(part);
    return part.length;
  }

  override writeAt(bytes: Uint8Array, position: number): void {
    if (bytes.length === 0) return;
    const end = position + bytes.length;
    const { buffer, volume } = this;
    if (end > buffer.length) {
      // Spare room makes appending cheap, but must not fill the volume.
      const spare = Math.min(buffer.length, volume.capacity - volume.used) / 4;
      this.reallocate(Math.max(end, buffer.length + Math.floor(spare)));
    }
    this.updateCopies(position, end, bytes);
    this.buffer.set(bytes, position);
    this.length = Math.max(this.length, end);
    this.mtime = volume.now();
  }

  override truncate(size: number): void {
    this.updateCopies(size, this.length);
    this.length = Math.min(this.length, size);
    this.reallocate(size);
    this.length = size;
    this.mtime = this.volume.now();
  }

  /** Shows a coming change, to `bytes` or else to zeros, in each mapping. What a private one has changed itself stays. */
  private updateCopies(start: number, end: number, bytes?: Uint8Array): void {
    for (const { pages, position } of this.mappedCopies) {
      const limit = Math.min(end, position + pages.length);
      for (let at = Math.max(start, position); at < limit; at++)
        if (pages[at - position] === this.buffer[at]) pages[at - position] = bytes?.[at - start] ?? 0;
    }
  }

  private reallocate(capacity: number): void {
    this.volume.take(capacity - this.buffer.length);
    const { contents } = this;
    this.buffer = new Uint8Array(capacity);
    this.buffer.set(contents);
  }
}

/** It drops what is written to it. */
export class Device extends Inode {
  /** Without `fill` it is always at its end. */
  constructor(
    volume: Volume,
    private readonly fill?: (bytes: Uint8Array) => void,
  ) {
    super(volume, S_IFCHR | 0o666);
  }

  override readAt(into: Uint8Array): number {
    this.fill?.(into);
    return this.fill ? into.length : 0;
  }

  override writeAt(): void {}
}

class MountedFile extends Inode {
  constructor(
    volume: Volume,
    private readonly mount: Mount,
    private readonly path: string,
    private readonly found: MountedStatus,
  ) {
    super(volume, S_IFREG | 0o444, true);
  }

  override get size(): number {
    return this.found.size;
  }

  override readAt(into: Uint8Array, position: number): number {
    const count = Math.max(0, Math.min(into.length, this.size - position));
    if (count > 0) this.mount.read(this.path, into.subarray(0, count), position);
    return count;
  }
}

class MountedDirectory extends Directory {
  constructor(
    volume: Volume,
    private readonly mount: Mount,
    private readonly path: string,
  ) {
    super(volume, 0o555, true);
  }

  override names(): string[] {
    return this.mount.list(this.path).filter((name) => this.find(name));
  }

  override find(name: string): Inode | undefined {
    if (this.entries.has(name)) return this.entries.get(name);
    const inode = mountedInode(this.volume, this.mount, this.path === "" ? name : `${this.path}/${name}`);
    return inode && this.adopt(name, inode);
  }
}

export function mountedInode(volume: Volume, mount: Mount, path: string): Inode | undefined {
  const found = mount.stat(path);
  if (found === null) return undefined;
  const inode = found.isDirectory
    ? new MountedDirectory(volume, mount, path)
    : new MountedFile(volume, mount, path, found);
  inode.atime = inode.mtime = nanoseconds(found.modifiedMs);
  return inode;
}

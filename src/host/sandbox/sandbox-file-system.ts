import type { FileStatus, FileSystem, OpenOptions, Space } from "../file-system.js";
import { HostError } from "../host-error.js";
import {
  BLOCK_SIZE,
  Directory,
  type Inode,
  MemoryFile,
  mountedInode,
  READ,
  SymbolicLink,
  type Volume,
  WRITE,
} from "./inodes.js";
import type { Mount } from "./mount.js";
import { SandboxFile } from "./sandbox-file.js";

/** Linux's limits, counted here in characters. */
const MAX_PATH = 4096;
const MAX_NAME = 255;
const MAX_LINKS_FOLLOWED = 40;
const UMASK = 0o022;

export const WORKING_DIRECTORY = "/work";

/** Where a path leads. The directory exists, but the entry may not. */
interface Place {
  readonly directory: Directory;
  /** Null if the path ends at the root, or in "." or "..". */
  readonly name: string | null;
  readonly inode: Inode | undefined;
  /** The names from the root, with no link among them. */
  readonly trail: readonly string[];
}

/** A tree in memory. Paths and links are resolved within it, name by name, so that none can lead out. */
export class SandboxFileSystem implements FileSystem {
  readonly pageSize = BLOCK_SIZE;
  readonly hasStablePaths = false;
  private readonly root: Directory;

  constructor(
    private readonly volume: Volume,
    private readonly cwd: string,
  ) {
    this.root = new Directory(volume, 0o755);
    this.root.links = 1;
    this.makeDirectory(WORKING_DIRECTORY, 0o777);
    this.makeDirectory("/tmp", 0o777);
  }

  /** For the embedder: gives an inode a name, and makes the directories above it. One from outside replaces an empty one. */
  install(given: string, inode: Inode): void {
    const path = given.startsWith("/") ? given : `${this.cwd}/${given}`;
    this.makeDirectories(path.replace(/[^/]*\/*$/, ""));
    const { directory, name, inode: old, trail } = this.locate(path, false);
    if (inode.volume !== this.volume) {
      if (!this.isInMemory(old ?? directory)) throw new HostError("EBUSY");
      if (old instanceof Directory && inode instanceof Directory) this.removeDirectory(`/${trail.join("/")}`);
      else if (!name) throw new HostError("EISDIR");
    }
    this.create(this.locate(`/${trail.join("/")}`, false), inode);
  }

  /** For the embedder, as `mkdir -p`. */
  makeDirectories(path: string): void {
    for (const { index, 0: name } of path.matchAll(/[^/]+/g)) {
      const part = path.slice(0, index + name.length);
      if (!this.locate(part, true).inode) this.makeDirectory(part, 0o777);
    }
  }

  mount(path: string, mount: Mount): void {
    const inode = mountedInode(this.volume, mount, "");
    if (!inode) throw new HostError("ENOENT");
    this.install(path, inode);
  }

  /** For the embedder: makes or replaces a file. */
  writeFile(path: string, bytes: Uint8Array): void {
    if (!this.status(path, false)) this.install(path, new MemoryFile(this.volume, 0o644));
    const file = this.open(path, { write: true, truncate: true });
    try {
      file.write(bytes);
    } finally {
      file.close();
    }
  }

  /** For the embedder: a copy of each regular file in memory, by absolute path. Names of one file share a copy. */
  contents(): Map<string, Uint8Array> {
    const found = new Map<string, Uint8Array>();
    const copies = new Map<Inode, Uint8Array>();
    for (const [path, inode] of this.changeableEntries()) {
      if (!(inode instanceof MemoryFile)) continue;
      if (!copies.has(inode)) copies.set(inode, inode.contents.slice());
      found.set(path, copies.get(inode)!);
    }
    return found;
  }

  /** All that is in memory, by absolute path. A directory comes before its entries. */
  *changeableEntries(): Generator<[string, Inode]> {
    const directories: [string, Directory][] = [["", this.root]];
    for (const [prefix, directory] of directories) {
      for (const name of directory.names()) {
        const [path, inode] = [`${prefix}/${name}`, directory.find(name)!];
        if (!this.isInMemory(inode) || path.length >= MAX_PATH) continue;
        if (inode instanceof Directory) directories.push([path, inode]);
        yield [path, inode];
      }
    }
  }

  open(path: string, options: OpenOptions): SandboxFile {
    const place = this.locate(path, !options.noFollow && !options.exclusive);
    let { inode } = place;
    if (options.create && (!inode || options.exclusive)) {
      inode = this.create(place, new MemoryFile(this.volume, permissions(options.mode ?? 0o666)));
    } else {
      if (!inode) throw new HostError("ENOENT");
      if (inode instanceof SymbolicLink) throw new HostError("ELOOP");
      if (inode instanceof Directory && options.write) throw new HostError("EISDIR");
      inode.checkAccess((options.write ? WRITE : 0) | (options.read ? READ : 0));
    }
    return new SandboxFile(inode.open(options), `/${place.trail.join("/")}`, options);
  }

  status(path: string, followLinks: boolean): FileStatus | null {
    try {
      return this.locate(path, followLinks).inode?.status() ?? null;
    } catch (error) {
      if (error instanceof HostError && error.code === "ENOENT") return null;
      throw error;
    }
  }

  access(path: string, mode: number): void {
    this.existing(path, true).checkAccess(mode);
  }

  realPath(path: string): string {
    const { inode, trail } = this.locate(path, true);
    if (!inode) throw new HostError("ENOENT");
    return `/${trail.join("/")}`;
  }

  readLink(path: string): string {
    const inode = this.existing(path, false);
    if (inode instanceof SymbolicLink) return inode.target;
    throw new HostError("EINVAL");
  }

  list(path: string): string[] {
    const directory = asDirectory(this.existing(path, true));
    directory.checkAccess(READ);
    return directory.names();
  }

  space(path: string): Space {
    const { volume } = this.existing(path, true);
    const capacity = Math.min(volume.capacity, Number.MAX_SAFE_INTEGER);
    const [totalBlocks, freeBlocks] = [capacity, capacity - volume.used].map((bytes) => Math.floor(bytes / BLOCK_SIZE));
    return { blockSize: BLOCK_SIZE, totalBlocks, freeBlocks, usableBlocks: freeBlocks };
  }

  makeDirectory(path: string, mode: number): void {
    this.create(this.locate(path, false), new Directory(this.volume, permissions(mode)));
  }

  makeNode(): void {
    throw new HostError("EPERM");
  }

  link(existing: string, path: string): void {
    const inode = this.existing(existing, false);
    if (inode instanceof Directory) throw new HostError("EPERM");
    const place = this.locate(path, false);
    if (!this.isInMemory(inode) || place.directory.volume !== this.volume) throw new HostError("EXDEV");
    this.create(place, inode);
  }

  symlink(target: string, path: string): void {
    this.create(this.locate(path, false), new SymbolicLink(this.volume, checkedPath(target)));
  }

  rename(from: string, to: string): void {
    const [source, target] = [this.removable(from), this.locate(to, false)];
    if (source.inode === target.inode) return;
    target.directory.checkAccess(WRITE);
    if (source.directory.volume !== target.directory.volume) throw new HostError("EXDEV");
    if (source.directory.move) return source.directory.move(source.name, target.directory, target.name);
    for (let above = target.directory; above !== this.root; above = above.parent) {
      if (above === source.inode) throw new HostError("EINVAL");
    }
    if (target.inode && source.inode instanceof Directory) this.removeDirectory(to);
    else if (target.inode) this.unlink(to);
    source.directory.remove(source.name);
    target.directory.add(target.name!, source.inode);
  }

  unlink(path: string): void {
    const { directory, name, inode } = this.removable(path);
    if (inode instanceof Directory) throw new HostError("EISDIR");
    directory.remove(name);
    inode.countOpeners(0);
  }

  removeDirectory(path: string): void {
    const { directory, name, inode } = this.removable(path);
    if (asDirectory(inode).names().length > 0) throw new HostError("ENOTEMPTY");
    directory.remove(name);
  }

  setMode(path: string, mode: number): void {
    this.existing(path, true).setMode(mode);
  }

  setOwner(path: string, uid: number, gid: number, followLinks: boolean): void {
    this.existing(path, followLinks).setOwner(uid, gid);
  }

  setTimes(path: string, atime: bigint, mtime: bigint, followLinks: boolean): void {
    this.existing(path, followLinks).setTimes(atime, mtime);
  }

  watch(): () => void {
    throw new HostError("ENOTSUP", "The sandbox cannot watch directories");
  }

  private locate(path: string, followsLastLink: boolean): Place {
    const namesOf = (text: string) => text.split("/").filter(Boolean).reverse();
    const ahead = namesOf(checkedPath(path).startsWith("/") ? path : `${this.cwd}/${path}`);
    const trail: string[] = [];
    let directory = this.root;
    for (let linksFollowed = 0, name; (name = ahead.pop()) !== undefined;) {
      if (name === "..") {
        directory = directory.parent;
        trail.pop();
      }
      if (name === "." || name === "..") continue;
      if (name.length > MAX_NAME) throw new HostError("ENAMETOOLONG");
      const inode = directory.find(name);
      if (inode instanceof SymbolicLink && (ahead.length > 0 || followsLastLink)) {
        if (++linksFollowed > MAX_LINKS_FOLLOWED) throw new HostError("ELOOP");
        if (inode.target.startsWith("/")) [directory, trail.length] = [this.root, 0];
        ahead.push(...namesOf(inode.target));
        continue;
      }
      trail.push(name);
      if (ahead.length === 0) return { directory, name, inode, trail };
      if (!inode) throw new HostError("ENOENT");
      directory = asDirectory(inode);
    }
    return { directory, name: null, inode: directory, trail };
  }

  private isInMemory(inode: Inode): boolean {
    return inode.volume === this.volume && !inode.isReadOnly;
  }

  private existing(path: string, followLinks: boolean): Inode {
    const { inode } = this.locate(path, followLinks);
    if (!inode) throw new HostError("ENOENT");
    return inode;
  }

  private removable(path: string): { directory: Directory; name: string; inode: Inode } {
    const { directory, name, inode } = this.locate(path, false);
    if (!inode) throw new HostError("ENOENT");
    if (name === null) throw new HostError("EBUSY");
    if (inode.isReadOnly) throw new HostError("EROFS");
    if (inode.volume !== directory.volume) throw new HostError("EBUSY");
    directory.checkAccess(WRITE);
    return { directory, name, inode };
  }

  private create(place: Place, inode: Inode): Inode {
    if (place.inode) throw new HostError("EEXIST");
    place.directory.checkAccess(WRITE);
    return place.directory.add(place.name!, inode);
  }
}

const permissions = (mode: number): number => mode & 0o777 & ~UMASK;

function checkedPath(path: string): string {
  if (path === "") throw new HostError("ENOENT");
  if (path.length >= MAX_PATH) throw new HostError("ENAMETOOLONG");
  if (path.includes("\0")) throw new HostError("EINVAL");
  return path;
}

function asDirectory(inode: Inode): Directory {
  if (inode instanceof Directory) return inode;
  throw new HostError("ENOTDIR");
}

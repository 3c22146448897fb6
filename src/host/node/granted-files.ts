// Real files and folders in a sandbox's tree. The sandbox resolves each path name by name, so the system is never asked to
// follow a link or `..`. That holds even beside another guest, as none can make a link, or move one or a folder that has one.
import * as fs from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { type FileStatus, type OpenOptions } from "../file-system.js";
import { HostError, orElse } from "../host-error.js";
import { BLOCK_SIZE, Directory, GUEST_ID, Inode, MemoryFile, SymbolicLink, type Volume } from "../sandbox/inodes.js";
import { toNodeTime } from "./file-times.js";
import { systemCall } from "./node-errors.js";
import { toFileStatus } from "./node-file.js";

/** A guest cannot make a file setuid, or let other users write it. */
const SETTABLE_MODE = 0o755;
/** The files in memory are on device 1. */
const FIRST_DEVICE = 2n;
/** What Windows would take for more than one name. */
const UNFIT_NAME = sep === "/" ? /\p{Cs}/u : /[\p{Cs}\\:]/u;

interface Grant {
  /** A real path. */
  readonly root: string;
  readonly volume: Volume;
  readonly isReadOnly: boolean;
}

const statsOf = (path: string) => systemCall(() => fs.lstatSync(path, { bigint: true, throwIfNoEntry: false }));

/** Undefined if there is no such file or folder. */
export function grantedInode(path: string, volume: Volume, isWritable: boolean): Inode | undefined {
  const root = orElse(() => systemCall(() => fs.realpathSync.native(path)), undefined);
  return root === undefined ? undefined : inodeAt({ root, volume, isReadOnly: !isWritable }, root);
}

/** Devices, pipes and sockets are not shown, nor is a link that leads out. Nothing is remembered, so changes show at once. */
function inodeAt(grant: Grant, path: string): Inode | undefined {
  const stats = statsOf(path);
  if (stats?.isDirectory()) return new GrantedDirectory(grant, path, stats);
  if (stats?.isFile()) return new GrantedFile(grant, path, stats);
  const target = stats?.isSymbolicLink() && orElse(() => systemCall(() => fs.realpathSync.native(path)), null);
  if (!target) return undefined;
  const fromRoot = relative(grant.root, target);
  if (isAbsolute(fromRoot) || fromRoot.split(sep)[0] === "..") return undefined;
  return new SymbolicLink(grant.volume, relative(dirname(path), target).replaceAll(sep, "/") || ".", grant.isReadOnly);
}

function guestStatus(stats: fs.BigIntStats): FileStatus {
  return { ...toFileStatus(stats), dev: stats.dev + FIRST_DEVICE, uid: GUEST_ID, gid: GUEST_ID };
}

function holdsLink(path: string): boolean {
  const stats = statsOf(path);
  if (!stats?.isDirectory()) return stats?.isSymbolicLink() ?? true;
  return fs.readdirSync(path).some((name) => holdsLink(join(path, name)));
}

class GrantedDirectory extends Directory {
  constructor(
    private readonly grant: Grant,
    private readonly path: string,
    private readonly stats: fs.BigIntStats,
  ) {
    // Whether access is allowed is the system's to say.
    super(grant.volume, 0o777, grant.isReadOnly);
  }

  override status(): FileStatus {
    return guestStatus(this.stats);
  }

  override names(): string[] {
    const entries = systemCall(() => fs.readdirSync(this.path, { withFileTypes: true }));
    return entries.flatMap((each) => (each.isFile() || each.isDirectory() || this.find(each.name) ? each.name : []));
  }

  override find(name: string): Inode | undefined {
    const inode = inodeAt(this.grant, this.pathOf(name));
    if (inode instanceof Directory) inode.parent = this;
    return inode;
  }

  /** Both calls fail on a name that is taken by something hidden. */
  override add(name: string, model: Inode): Inode {
    const [path, mode] = [this.pathOf(name), model.mode & SETTABLE_MODE];
    return taking(this.volume, BLOCK_SIZE, () => {
      if (model instanceof MemoryFile) {
        fs.closeSync(fs.openSync(path, "wx", mode | fs.constants.S_IRUSR | fs.constants.S_IWUSR));
        return new GrantedFile(this.grant, path, statsOf(path)!, mode);
      }
      if (!(model instanceof Directory)) throw new HostError("EPERM", "The sandbox makes no links in a real folder");
      fs.mkdirSync(path, mode);
      return model;
    });
  }

  override remove(name: string): void {
    this.vacate(this.pathOf(name), (path) => (statsOf(path)?.isDirectory() ? fs.rmdirSync : fs.unlinkSync)(path));
  }

  override move(name: string, target: Directory, newName: string | null): void {
    if (newName === null) throw new HostError("EBUSY");
    const [from, to] = [this.pathOf(name), (target as GrantedDirectory).pathOf(newName)];
    if (systemCall(() => holdsLink(from))) throw new HostError("EPERM", "The sandbox moves no links in a real folder");
    if (statsOf(to) && !target.find(newName)) throw new HostError("EEXIST");
    this.vacate(to, () => fs.renameSync(from, to));
  }

  override setMode(mode: number): void {
    this.checkChangeable();
    if (this.path === this.grant.root) throw new HostError("EPERM");
    systemCall(() => fs.chmodSync(this.path, mode & SETTABLE_MODE));
  }

  override setTimes(atime: bigint, mtime: bigint): void {
    this.checkChangeable();
    systemCall(() => fs.lutimesSync(this.path, toNodeTime(atime), toNodeTime(mtime)));
  }

  /** Gives back the room of what `action` takes from a path. An open file keeps its bytes until it is closed. */
  private vacate(path: string, action: (path: string) => void): void {
    const before = statsOf(path);
    systemCall(() => action(path));
    if (!before || statsOf(path)?.ino === before.ino) return;
    const isFreed = before.isFile() && before.nlink === 1n && !this.volume.openFiles.has(before.ino);
    this.volume.take(-BLOCK_SIZE - (isFreed ? Number(before.size) : 0));
  }

  private pathOf(name: string): string {
    if (UNFIT_NAME.test(name)) throw new HostError("EINVAL");
    return join(this.path, name);
  }
}

/** Charges the volume for what `action` adds, unless it fails. */
function taking<Result>(volume: Volume, bytes: number, action: () => Result): Result {
  volume.take(Math.max(bytes, 0));
  try {
    const result = systemCall(action);
    volume.take(Math.min(bytes, 0));
    return result;
  } catch (error) {
    volume.take(-Math.max(bytes, 0));
    throw error;
  }
}

/** Each descriptor has one of its own. */
class GrantedFile extends Inode {
  private fd: number | null = null;

  constructor(
    private readonly grant: Grant,
    private readonly path: string,
    private readonly stats: fs.BigIntStats,
    /** For a new file, which may be opened whatever its mode is to be. */
    private readonly firstMode?: number,
  ) {
    super(grant.volume, Number(stats.mode), grant.isReadOnly);
  }

  override get size(): number {
    return this.status().size;
  }

  override status(): FileStatus {
    const { fd, path } = this;
    return guestStatus(
      fd === null ? (statsOf(path) ?? this.stats) : systemCall(() => fs.fstatSync(fd, { bigint: true })),
    );
  }

  override checkAccess(wanted: number): void {
    if (wanted & fs.constants.W_OK) this.checkChangeable();
    systemCall(() => fs.accessSync(this.path, wanted));
  }

  override open({ read, write, truncate }: OpenOptions): Inode {
    const { O_RDONLY, O_WRONLY, O_RDWR, O_NOFOLLOW } = fs.constants;
    const flags = (write ? (read ? O_RDWR : O_WRONLY) : O_RDONLY) | O_NOFOLLOW;
    const fd = systemCall(() => fs.openSync(this.path, flags));
    const file = new GrantedFile(this.grant, this.path, fs.fstatSync(fd, { bigint: true }));
    file.fd = fd;
    try {
      if (write && truncate) file.truncate(0);
      if (this.firstMode !== undefined && (~this.firstMode & 0o600) !== 0) file.setMode(this.firstMode);
      return file;
    } catch (error) {
      fs.closeSync(fd);
      throw error;
    }
  }

  override countOpeners(change: number): void {
    const { fd, volume, stats } = this;
    if (fd === null) return;
    const openers = (volume.openFiles.get(stats.ino) ?? 0) + change;
    if (openers > 0) volume.openFiles.set(stats.ino, openers);
    else volume.openFiles.delete(stats.ino);
    if (change > 0) return;
    const { nlink, size } = this.status();
    if (openers + nlink === 0) volume.take(-size);
    // The number may now go to another of the process's files.
    this.fd = -1;
    systemCall(() => fs.closeSync(fd));
  }

  override readAt(into: Uint8Array, position: number): number {
    if (position > Number.MAX_SAFE_INTEGER) return 0;
    return systemCall(() => fs.readSync(this.fd!, into, 0, into.length, position));
  }

  override writeAt(bytes: Uint8Array, position: number): void {
    const end = position + bytes.length;
    if (end > Number.MAX_SAFE_INTEGER) throw new HostError("EFBIG");
    if (bytes.length === 0) return;
    taking(this.volume, Math.max(0, end - this.size), () => {
      for (let at = 0; at < bytes.length;) at += fs.writeSync(this.fd!, bytes, at, bytes.length - at, position + at);
    });
  }

  override truncate(size: number): void {
    taking(this.volume, size - this.size, () => fs.ftruncateSync(this.fd!, size));
  }

  override sync(): void {
    systemCall(() => fs.fsyncSync(this.fd!));
  }

  override setMode(given: number): void {
    const [{ fd, path }, mode] = [this, given & SETTABLE_MODE];
    this.checkChangeable();
    systemCall(() => (fd === null ? fs.chmodSync(path, mode) : fs.fchmodSync(fd, mode)));
  }

  override setTimes(atime: bigint, mtime: bigint): void {
    const [{ fd, path }, times] = [this, [toNodeTime(atime), toNodeTime(mtime)] as const];
    this.checkChangeable();
    systemCall(() => (fd === null ? fs.lutimesSync(path, ...times) : fs.futimesSync(fd, ...times)));
  }
}

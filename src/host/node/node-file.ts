import {
  type BigIntStats,
  closeSync,
  fchmodSync,
  fchownSync,
  fdatasyncSync,
  fstatSync,
  fsyncSync,
  ftruncateSync,
  futimesSync,
  readSync,
  statfsSync,
  writeSync,
} from "node:fs";
import { WOULD_BLOCK } from "../descriptor.js";
import {
  copyFile,
  type ExtendedAttributes,
  type FaultAlarm,
  type FileStatus,
  type FileSystem,
  hasType,
  type LockKind,
  type Mapping,
  type MappingKind,
  OpenFile,
  S_IFCHR,
  S_IFREG,
  splitTime,
} from "../file-system.js";
import { HostError } from "../host-error.js";
import { F_OFD_SETLK, Flock, LockType } from "./file-abi.js";
import { toNodeTime, toTimespecs } from "./file-times.js";
import { Fcntl, Open, Seek } from "./linux/abi.js";
import { mapFile } from "./linux/file-mapping.js";
import type { Kernel } from "./linux/kernel.js";
import { systemCall, unlessBlocked } from "./node-errors.js";

/** Linux's numbers for `/dev/null` and its kin, and for `/dev/pts`. */
const DeviceMajor = { memory: 1, pseudoTerminal: 136 };

/** Node cannot say when a device has input, so one that had none is tried again after this long. */
const DEVICE_RETRY_MS = 10;

export function toFileStatus(stats: BigIntStats): FileStatus {
  return {
    mode: Number(stats.mode),
    dev: stats.dev,
    ino: stats.ino,
    rdev: stats.rdev,
    nlink: Number(stats.nlink),
    uid: Number(stats.uid),
    gid: Number(stats.gid),
    size: Number(stats.size),
    atime: splitTime(stats.atimeNs),
    mtime: splitTime(stats.mtimeNs),
    ctime: splitTime(stats.ctimeNs),
    birthtime: splitTime(stats.birthtimeNs),
  };
}

export function statusOf({ files }: Kernel, fd: number): FileStatus {
  return (files.takes("status") ? files.statusOf(fd) : undefined) ?? statusThroughNode(fd);
}

export function statusThroughNode(fd: number): FileStatus {
  return toFileStatus(systemCall(() => fstatSync(fd, { bigint: true })));
}

export class NodeFile extends OpenFile {
  private offset = 0;

  /**
   * Node has no `lseek`, so a file's position is kept here and every transfer names it. That will not do for a device,
   * an appended file, an inherited one or one that C may use: `isSequential` leaves the position to the kernel.
   */
  constructor(
    override readonly fd: number,
    protected readonly kernel: Kernel,
    private isSequential: boolean,
  ) {
    super();
    this.isSequential ||= kernel.isSharedWithC;
  }

  /** Leaves the position to the kernel from now on. */
  sharePosition(): void {
    if (!this.isSequential) this.libc.c.lseek(this.fd, this.offset, Seek.set);
    this.isSequential = true;
  }

  private get libc() {
    return this.kernel.libc;
  }

  get stablePath(): string {
    return `/proc/self/fd/${this.fd}`;
  }

  override get isTerminal(): boolean {
    const status = this.status();
    if (!hasType(status, S_IFCHR)) return false;
    // Node's module for terminals takes longer to load than a JVM should to start, so the commonest devices are known by number.
    const major = process.platform === "linux" ? Number(status.rdev >> 8n) : 0;
    if (major === DeviceMajor.memory) return false;
    return major === DeviceMajor.pseudoTerminal || process.getBuiltinModule("node:tty").isatty(this.fd);
  }

  override read(into: Uint8Array): number {
    if (!this.isSequential) return this.advance(this.readAt(into, this.offset));
    return this.advance(unlessBlocked(() => readSync(this.fd, into, 0, into.length, null)));
  }

  override write(bytes: Uint8Array): number {
    if (!this.isSequential) return this.advance(this.writeAt(bytes, this.offset));
    return this.advance(unlessBlocked(() => writeSync(this.fd, bytes, 0, bytes.length, null)));
  }

  private advance(count: number): number {
    if (count === WOULD_BLOCK) setTimeout(() => this.notifyWatchers(), DEVICE_RETRY_MS);
    else this.offset += count;
    return count;
  }

  /** Negative if the position is past the end. */
  override available(): number {
    const status = this.status();
    return hasType(status, S_IFREG) ? status.size - this.position() : 0;
  }

  position(): number {
    return this.isSequential && this.libc.isAvailable ? this.libc.call("lseek", this.fd, 0, Seek.current) : this.offset;
  }

  seek(position: number): void {
    if (position < 0 || position > Number.MAX_SAFE_INTEGER) throw new HostError("EINVAL");
    if (this.isSequential) this.libc.call("lseek", this.fd, position, Seek.set);
    this.offset = position;
  }

  readAt(into: Uint8Array, position: number): number {
    if (position > Number.MAX_SAFE_INTEGER) return 0;
    const { libc, files } = this.kernel;
    if (files.takes("transfer")) return libc.checked(libc.c.pread(this.fd, into, into.length, position));
    return systemCall(() => readSync(this.fd, into, 0, into.length, position));
  }

  writeAt(bytes: Uint8Array, position: number): number {
    // Node would take such a position to mean the current one.
    if (position > Number.MAX_SAFE_INTEGER) throw new HostError("EFBIG");
    const { libc, files } = this.kernel;
    if (files.takes("transfer")) return libc.checked(libc.c.pwrite(this.fd, bytes, bytes.length, position));
    return systemCall(() => writeSync(this.fd, bytes, 0, bytes.length, position));
  }

  override status(): FileStatus {
    return statusOf(this.kernel, this.fd);
  }

  override list(files: FileSystem): string[] {
    return this.kernel.files.takes("list") ? this.kernel.files.list(this.fd) : super.list(files);
  }

  truncate(size: number): void {
    if (size < 0) throw new HostError("EINVAL");
    systemCall(() => ftruncateSync(this.fd, size));
  }

  sync(what: "data" | "all"): void {
    systemCall(() => (what === "data" ? fdatasyncSync(this.fd) : fsyncSync(this.fd)));
  }

  setMode(mode: number): void {
    systemCall(() => fchmodSync(this.fd, mode));
  }

  setOwner(uid: number, gid: number): void {
    systemCall(() => fchownSync(this.fd, uid, gid));
  }

  setTimes(atime: bigint, mtime: bigint): void {
    if (this.libc.isAvailable) this.libc.call("futimens", this.fd, toTimespecs(atime, mtime));
    else systemCall(() => futimesSync(this.fd, toNodeTime(atime), toNodeTime(mtime)));
  }

  get extendedAttributes(): ExtendedAttributes {
    const { libc, fd } = this;
    return {
      list: (into) => libc.call("flistxattr", fd, into, into.length),
      get: (name, into) => libc.call("fgetxattr", fd, name, into, into.length),
      set: (name, value) => void libc.call("fsetxattr", fd, name, value, value.length, 0),
      remove: (name) => void libc.call("fremovexattr", fd, name),
    };
  }

  tryLock(kind: LockKind, position: bigint, length: bigint): boolean {
    const lock = new DataView(new ArrayBuffer(Flock.size));
    lock.setInt16(Flock.type, LockType[kind], true);
    lock.setBigInt64(Flock.start, position, true);
    lock.setBigInt64(Flock.length, length, true);
    try {
      // On Apple's processors, a variadic argument is not passed as a fixed one is.
      this.libc.call("fcntl", this.fd, F_OFD_SETLK, this.libc.koffi.pointer("void"), new Uint8Array(lock.buffer));
      return true;
    } catch (error) {
      if (error instanceof HostError && (error.code === "EAGAIN" || error.code === "EACCES")) return false;
      throw error;
    }
  }

  bypassCache(): number {
    const flags = this.libc.call("fcntl_int", this.fd, Fcntl.getFlags, 0);
    this.libc.call("fcntl_int", this.fd, Fcntl.setFlags, flags | Open.direct);
    return systemCall(() => statfsSync(this.stablePath)).bsize;
  }

  override get canMapAnywhere(): boolean {
    return this.libc.isAvailable;
  }

  map(kind: MappingKind, pages: Uint8Array | number, position: number, alarm: FaultAlarm): Mapping {
    if (kind !== "shared" && !this.libc.hasFileFunctions) return copyFile(this, pages as Uint8Array, position);
    return mapFile(this.libc, this.fd, kind, pages, position, alarm);
  }

  override close(): void {
    systemCall(() => closeSync(this.fd));
  }
}

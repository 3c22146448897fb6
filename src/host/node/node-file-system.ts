import {
  accessSync,
  chmodSync,
  chownSync,
  closeSync,
  constants,
  existsSync,
  lchownSync,
  linkSync,
  lstatSync,
  lutimesSync,
  mkdirSync,
  openSync,
  opendirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmdirSync,
  statSync,
  statfsSync,
  symlinkSync,
  unlinkSync,
  utimesSync,
} from "node:fs";
import type { Descriptor } from "../descriptor.js";
import {
  type DirectoryChange,
  type FileStatus,
  type FileSystem,
  hasType,
  type OpenOptions,
  S_IFCHR,
  S_IFIFO,
  type Space,
} from "../file-system.js";
import { HostError } from "../host-error.js";
import { decodeSystemText } from "../system-text.js";
import { PAGE_SIZE } from "./file-abi.js";
import { toNodeTime, toTimespecs } from "./file-times.js";
import type { Libc } from "./libc.js";
import { At } from "./linux/abi.js";
import type { Kernel } from "./linux/kernel.js";
import { systemCall, toHostError } from "./node-errors.js";
import { NodeFile, statusOf, toFileStatus } from "./node-file.js";
import { nodePath } from "./node-paths.js";
import { openedPipe } from "./opened-pipe.js";
import { watchDirectory } from "./portable/directory-watcher.js";
import { RUNTIME } from "./runtime.js";

function openFlags(options: OpenOptions): number {
  const { O_RDONLY, O_WRONLY, O_RDWR, O_APPEND, O_CREAT, O_EXCL, O_TRUNC, O_NOFOLLOW, O_SYNC, O_DSYNC } = constants;
  let flags = options.write ? (options.read ? O_RDWR : O_WRONLY) : O_RDONLY;
  if (options.append) flags |= O_APPEND;
  if (options.create) flags |= O_CREAT;
  if (options.exclusive) flags |= O_EXCL;
  if (options.truncate) flags |= O_TRUNC;
  if (options.noFollow) flags |= O_NOFOLLOW;
  if (options.sync) flags |= options.sync === "all" ? O_SYNC : O_DSYNC;
  // Opening a named pipe must not wait for its other end. Regular files ignore the flag.
  return flags | constants.O_NONBLOCK;
}

export class NodeFileSystem implements FileSystem {
  readonly pageSize = PAGE_SIZE;
  readonly hasStablePaths = process.platform === "linux" && existsSync("/proc/self/fd");

  private readonly libc: Libc;

  constructor(private readonly kernel: Kernel) {
    this.libc = kernel.libc;
  }

  open(path: string, options: OpenOptions): Descriptor {
    try {
      const fd = openSync(nodePath(path), openFlags(options), options.mode);
      const status = statusOf(this.kernel, fd);
      if (hasType(status, S_IFIFO))
        return openedPipe(this.kernel, fd, { readable: !!options.read, writable: !!options.write, named: true });
      return new NodeFile(fd, this.kernel, !!options.append || hasType(status, S_IFCHR));
    } catch (error) {
      const failure = toHostError(error);
      throw failure.code === "ENXIO" && hasType(this.status(path, true), S_IFIFO) ? new HostError("EAGAIN") : failure;
    }
  }

  status(path: string, followLinks: boolean): FileStatus | null {
    const { files } = this.kernel;
    const status = files.takes("status") ? files.status(path, followLinks) : undefined;
    if (status !== undefined) return status;
    const stat = followLinks ? statSync : lstatSync;
    const stats = systemCall(() => stat(nodePath(path), { bigint: true, throwIfNoEntry: false }));
    return stats === undefined ? null : toFileStatus(stats);
  }

  access(path: string, mode: number): void {
    if (this.kernel.files.takes("access")) return this.kernel.files.access(path, mode);
    systemCall(() => accessSync(nodePath(path), mode));
  }

  realPath(path: string): string {
    return decodeSystemText(systemCall(() => realpathSync.native(nodePath(path), "buffer")));
  }

  readLink(path: string): string {
    return decodeSystemText(systemCall(() => readlinkSync(nodePath(path), { encoding: "buffer" })));
  }

  /** `readdirSync` would sort the names, and `java` does not. */
  list(path: string): string[] {
    return systemCall(() => {
      if (this.kernel.files.takes("list")) return this.listThroughKernel(path);
      // On Bun and Deno it does not sort, and `opendirSync` gives no bytes.
      if (RUNTIME !== "node") return readdirSync(nodePath(path), "buffer").map(decodeSystemText);
      const directory = opendirSync(nodePath(path), { encoding: "buffer" as BufferEncoding, bufferSize: 256 });
      try {
        const names = [];
        for (let entry; (entry = directory.readSync()) !== null;) names.push(entry.name as unknown as Buffer);
        return names.map(decodeSystemText);
      } finally {
        directory.closeSync();
      }
    });
  }

  private listThroughKernel(path: string): string[] {
    const fd = openSync(nodePath(path), constants.O_RDONLY | constants.O_DIRECTORY);
    try {
      return this.kernel.files.list(fd);
    } finally {
      closeSync(fd);
    }
  }

  space(path: string): Space {
    const { bsize, blocks, bfree, bavail } = systemCall(() => statfsSync(nodePath(path)));
    return { blockSize: bsize, totalBlocks: blocks, freeBlocks: bfree, usableBlocks: bavail };
  }

  makeDirectory(path: string, mode: number): void {
    systemCall(() => mkdirSync(nodePath(path), mode));
  }

  makeNode(path: string, mode: number, device: bigint): void {
    this.libc.call("mknod", path, mode, device);
  }

  link(existing: string, path: string): void {
    systemCall(() => linkSync(nodePath(existing), nodePath(path)));
  }

  symlink(target: string, path: string): void {
    systemCall(() => symlinkSync(nodePath(target), nodePath(path)));
  }

  rename(from: string, to: string): void {
    systemCall(() => renameSync(nodePath(from), nodePath(to)));
  }

  unlink(path: string): void {
    systemCall(() => unlinkSync(nodePath(path)));
  }

  removeDirectory(path: string): void {
    systemCall(() => rmdirSync(nodePath(path)));
  }

  setMode(path: string, mode: number): void {
    systemCall(() => chmodSync(nodePath(path), mode));
  }

  setOwner(path: string, uid: number, gid: number, followLinks: boolean): void {
    systemCall(() => (followLinks ? chownSync : lchownSync)(nodePath(path), uid, gid));
  }

  setTimes(path: string, atime: bigint, mtime: bigint, followLinks: boolean): void {
    if (this.libc.isAvailable) {
      this.libc.call("utimensat", At.workingDirectory, path, toTimespecs(atime, mtime), followLinks ? 0 : At.noFollow);
    } else {
      const utimes = followLinks ? utimesSync : lutimesSync;
      systemCall(() => utimes(nodePath(path), toNodeTime(atime), toNodeTime(mtime)));
    }
  }

  watch(path: string, report: (change: DirectoryChange, name: string) => void): () => void {
    return watchDirectory(this, path, report);
  }
}

import * as fs from "node:fs";
import { type FileStatus, OpenFile } from "../file-system.js";
import { systemCall } from "./node-errors.js";

export function toFileStatus(stats: fs.BigIntStats): FileStatus {
  return {
    mode: Number(stats.mode),
    dev: stats.dev,
    ino: stats.ino,
    rdev: stats.rdev,
    nlink: Number(stats.nlink),
    uid: Number(stats.uid),
    gid: Number(stats.gid),
    size: Number(stats.size),
    atime: stats.atimeNs,
    mtime: stats.mtimeNs,
    ctime: stats.ctimeNs,
    birthtime: stats.birthtimeNs,
  };
}

/** Node has no `lseek`, so the position is kept here and every transfer names it. */
export class NodeFile extends OpenFile {
  private offset = 0;

  constructor(readonly fd: number) {
    super();
  }

  override read(into: Uint8Array): number {
    const count = this.readAt(into, this.offset);
    this.offset += count;
    return count;
  }

  position(): number {
    return this.offset;
  }

  seek(position: number): void {
    this.offset = position;
  }

  readAt(into: Uint8Array, position: number): number {
    return systemCall(() => fs.readSync(this.fd, into, 0, into.length, position));
  }

  writeAt(bytes: Uint8Array, position: number): number {
    return systemCall(() => fs.writeSync(this.fd, bytes, 0, bytes.length, position));
  }

  status(): FileStatus {
    return toFileStatus(systemCall(() => fs.fstatSync(this.fd, { bigint: true })));
  }

  truncate(size: number): void {
    systemCall(() => fs.ftruncateSync(this.fd, size));
  }

  sync(what: "data" | "all"): void {
    systemCall(() => (what === "data" ? fs.fdatasyncSync(this.fd) : fs.fsyncSync(this.fd)));
  }

  override close(): void {
    systemCall(() => fs.closeSync(this.fd));
  }
}

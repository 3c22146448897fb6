import {
  copyFile,
  type ExtendedAttributes,
  type FileStatus,
  type Mapping,
  type MappingKind,
  OpenFile,
  type OpenOptions,
} from "../file-system.js";
import { HostError } from "../host-error.js";
import type { Inode } from "./inodes.js";

function checked(position: number): number {
  if (position < 0) throw new HostError("EINVAL");
  return position;
}

export class SandboxFile extends OpenFile {
  private offset = 0;

  constructor(
    private readonly inode: Inode,
    readonly stablePath: string,
    readonly options: OpenOptions,
  ) {
    super();
    inode.countOpeners(1);
  }

  get extendedAttributes(): ExtendedAttributes {
    throw new HostError("ENOTSUP");
  }

  override read(into: Uint8Array): number {
    const count = this.readAt(into, this.offset);
    this.offset += count;
    return count;
  }

  override write(bytes: Uint8Array): number {
    if (this.options.append) this.offset = this.inode.size;
    this.offset += this.writeAt(bytes, this.offset);
    return bytes.length;
  }

  override available(): number {
    return Math.max(0, this.inode.size - this.offset);
  }

  override status(): FileStatus {
    return this.inode.status();
  }

  position(): number {
    return this.offset;
  }

  seek(position: number): void {
    this.offset = checked(position);
  }

  readAt(into: Uint8Array, position: number): number {
    if (this.options.write && !this.options.read) throw new HostError("EBADF");
    return this.inode.readAt(into, checked(position));
  }

  writeAt(bytes: Uint8Array, position: number): number {
    if (!this.options.write) throw new HostError("EBADF");
    this.inode.writeAt(bytes, checked(position));
    if (this.options.sync) this.sync();
    return bytes.length;
  }

  truncate(size: number): void {
    if (!this.options.write) throw new HostError("EINVAL");
    this.inode.truncate(checked(size));
  }

  sync(): void {
    this.inode.sync();
  }

  setMode(mode: number): void {
    this.inode.setMode(mode);
  }

  setOwner(uid: number, gid: number): void {
    this.inode.setOwner(uid, gid);
  }

  setTimes(atime: bigint, mtime: bigint): void {
    this.inode.setTimes(atime, mtime);
  }

  /** The library keeps the guest's own locks apart, and the guest sees no other process. */
  tryLock(): boolean {
    return true;
  }

  bypassCache(): number {
    throw new HostError("EINVAL");
  }

  map(kind: MappingKind, pages: Uint8Array, position: number): Mapping {
    if (kind === "shared") throw new HostError("ENOTSUP", "The sandbox has no READ_WRITE mappings");
    const { mappedCopies } = this.inode;
    const copy = { pages, position };
    const mapping = copyFile(this, pages.fill(0), position);
    mappedCopies.add(copy);
    return { ...mapping, unmap: () => void mappedCopies.delete(copy) };
  }

  override close(): void {
    this.inode.countOpeners(-1);
  }
}

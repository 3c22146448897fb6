import type { Descriptor } from "./descriptor.js";
import { HostError, orElse } from "./host-error.js";

const STANDARD_ERROR = 2;

/** The descriptors that C has opened, which the program may use too. */
export interface UnlistedDescriptors {
  /** It has been retained once. */
  find(fd: number): Descriptor | undefined;
  /** What had this number has been closed, or the table has taken it over. */
  forget(fd: number): void;
}

/**
 * A program's descriptors, by number. One that the process itself has keeps the process's number, so that it means the
 * same to C. A program reaches only what is in the table, until it loads C.
 */
export class DescriptorTable {
  unlisted: UnlistedDescriptors | undefined;
  private readonly entries = new Map<number, Descriptor>();

  /** A descriptor that has no number of its own gets the lowest free one from `firstSpare` on. */
  constructor(
    standardStreams: readonly Descriptor[],
    private readonly limit = Infinity,
    private readonly firstSpare = 0,
  ) {
    standardStreams.forEach((stream, fd) => this.replace(fd, stream));
  }

  get openCount(): number {
    return this.entries.size;
  }

  get all(): ReadonlyMap<number, Descriptor> {
    return this.entries;
  }

  add(descriptor: Descriptor): number {
    if (this.entries.size >= this.limit) {
      descriptor.retain();
      descriptor.release();
      throw new HostError("EMFILE");
    }
    let { fd } = descriptor;
    if (fd !== undefined && this.unlisted && this.entries.get(fd) !== descriptor) {
      // The kernel has given the number out again, so C has closed what had it.
      if (this.entries.get(fd)?.fd === fd) this.entries.delete(fd);
      this.unlisted.forget(fd);
    }
    if (fd === undefined || this.entries.has(fd)) for (fd = this.firstSpare; this.entries.has(fd);) fd++;
    descriptor.retain();
    this.entries.set(fd, descriptor);
    return fd;
  }

  find(fd: number): Descriptor | undefined {
    return this.entries.get(fd) ?? this.unlisted?.find(fd);
  }

  get(fd: number): Descriptor {
    const descriptor = this.find(fd);
    if (descriptor === undefined) throw new HostError("EBADF");
    return descriptor;
  }

  /** Like `dup2`. Whoever waits on the old descriptor wakes, to find the new one under its number. */
  replace(fd: number, descriptor: Descriptor | undefined): void {
    const old = this.find(fd);
    if (descriptor !== undefined && old?.become(descriptor)) return old.notifyWatchers();
    descriptor?.retain();
    if (!this.entries.has(fd)) this.unlisted?.forget(fd);
    if (descriptor === undefined) this.entries.delete(fd);
    else this.entries.set(fd, descriptor);
    old?.notifyWatchers();
    old?.release();
  }

  /** The process's standard streams outlast the VM. */
  closeAll(): void {
    for (const [number, { fd = Infinity }] of this.entries) {
      if (fd > STANDARD_ERROR) orElse(() => this.close(number), undefined);
    }
  }

  close(fd: number): void {
    this.get(fd);
    this.replace(fd, undefined);
  }
}

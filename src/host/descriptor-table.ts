import type { Descriptor } from "./descriptor.js";
import { HostError, orElse } from "./host-error.js";

const STANDARD_ERROR = 2;

/**
 * A program's descriptors, by number. One that the process itself has keeps the process's number, so that it means the
 * same to C. A program reaches only what is in the table.
 */
export class DescriptorTable {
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
    if (fd === undefined || this.entries.has(fd)) for (fd = this.firstSpare; this.entries.has(fd);) fd++;
    this.replace(fd, descriptor);
    return fd;
  }

  find(fd: number): Descriptor | undefined {
    return this.entries.get(fd);
  }

  get(fd: number): Descriptor {
    const descriptor = this.entries.get(fd);
    if (descriptor === undefined) throw new HostError("EBADF");
    return descriptor;
  }

  /** Like `dup2`. Whoever waits on the old descriptor wakes, to find the new one under its number. */
  replace(fd: number, descriptor: Descriptor | undefined): void {
    const old = this.entries.get(fd);
    if (descriptor !== undefined && old?.become(descriptor)) return old.notifyWatchers();
    descriptor?.retain();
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

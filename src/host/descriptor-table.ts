import type { Descriptor } from "./descriptor.js";
import { HostError, orElse } from "./host-error.js";

/** A program's descriptor numbers. They are the VM's own, so a program reaches only what its host has opened for it. */
export class DescriptorTable {
  private readonly entries: (Descriptor | undefined)[] = [];

  constructor(
    standardStreams: readonly Descriptor[],
    private readonly limit = Infinity,
  ) {
    for (const stream of standardStreams) this.add(stream);
  }

  get openCount(): number {
    return this.entries.filter(Boolean).length;
  }

  /** Gives the descriptor the lowest free number. */
  add(descriptor: Descriptor): number {
    const free = this.entries.indexOf(undefined);
    const fd = free < 0 ? this.entries.length : free;
    if (fd >= this.limit) {
      descriptor.retain();
      descriptor.release();
      throw new HostError("EMFILE");
    }
    this.replace(fd, descriptor);
    return fd;
  }

  find(fd: number): Descriptor | undefined {
    return this.entries[fd];
  }

  get(fd: number): Descriptor {
    const descriptor = this.entries[fd];
    if (descriptor === undefined) throw new HostError("EBADF");
    return descriptor;
  }

  /** Like `dup2`. Whoever waits on the old descriptor wakes, to find the new one under its number. */
  replace(fd: number, descriptor: Descriptor | undefined): void {
    const old = this.entries[fd];
    descriptor?.retain();
    this.entries[fd] = descriptor;
    old?.notifyWatchers();
    old?.release();
  }

  closeAll(): void {
    for (const fd of this.entries.keys()) orElse(() => this.replace(fd, undefined), undefined);
  }

  close(fd: number): void {
    this.get(fd);
    this.replace(fd, undefined);
  }
}

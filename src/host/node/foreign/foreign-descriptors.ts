import { fstatSync } from "node:fs";
import type { UnlistedDescriptors } from "../../descriptor-table.js";
import type { Descriptor } from "../../descriptor.js";
import { orElse } from "../../host-error.js";
import { Fcntl, Open } from "../linux/abi.js";
import { adoptSocket } from "../linux/adoption.js";
import { SharedDescriptor } from "../linux/kernel-descriptor.js";
import type { Kernel } from "../linux/kernel.js";
import { systemCall } from "../node-errors.js";
import { NodeFile } from "../node-file.js";

/** A pipe, a device or the like, whose flags stay as C has set them. */
class AdoptedStream extends SharedDescriptor {
  protected override closeNumber(): void {
    this.kernel.libc.call("close", this.fd);
  }
}

/** The descriptors that C has opened. It may close one and use the number again at any time, so each use checks the file. */
export class ForeignDescriptors implements UnlistedDescriptors {
  private readonly known = new Map<number, { readonly identity: string; readonly descriptor: Descriptor }>();

  constructor(private readonly kernel: Kernel) {}

  find(fd: number): Descriptor | undefined {
    const { kernel } = this;
    const stats = fd < 0 ? null : orElse(() => systemCall(() => fstatSync(fd, { bigint: true })), null);
    if (!stats) return undefined;
    const identity = `${stats.dev} ${stats.ino}`;
    const known = this.known.get(fd);
    if (known?.identity === identity) return known.descriptor;
    this.forget(fd);
    const stream = () => new AdoptedStream(kernel, fd);
    const isFile = stats.isFile() || stats.isDirectory() || stats.isBlockDevice();
    const descriptor = isFile
      ? new NodeFile(fd, kernel, true)
      : stats.isSocket()
        ? orElse(() => adoptSocket(kernel, fd), stream())
        : stream();
    descriptor.isBlocking = (kernel.libc.call("fcntl_int", fd, Fcntl.getFlags, 0) & Open.nonBlocking) === 0;
    descriptor.retain();
    this.known.set(fd, { identity, descriptor });
    return descriptor;
  }

  forget(fd: number): void {
    this.known.delete(fd);
    this.kernel.poller.forget(fd);
  }
}

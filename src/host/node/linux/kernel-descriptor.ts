import { Descriptor, HungUp, POLLIN, POLLOUT, WOULD_BLOCK } from "../../descriptor.js";
import type { FileStatus } from "../../file-system.js";
import { orElse } from "../../host-error.js";
import { statusOf } from "../node-file.js";
import { Ioctl, Message, Open, PIPE_BUF } from "./abi.js";
import type { Kernel } from "./kernel.js";

/** A non-blocking descriptor of the process's own. Nothing is buffered: each transfer is one system call. */
export class KernelDescriptor extends Descriptor {
  private ownsNumber = true;

  constructor(
    protected readonly kernel: Kernel,
    override readonly fd: number,
  ) {
    super();
  }

  override read(into: Uint8Array): number {
    return this.kernel.unlessBlocked(this.kernel.libc.c.read(this.fd, into, into.length));
  }

  override write(bytes: Uint8Array): number {
    return this.kernel.unlessBlocked(this.kernel.libc.c.write(this.fd, bytes, bytes.length));
  }

  override available(): number {
    return this.kernel.control(this.fd, Ioctl.readable);
  }

  override readiness(interest: number): number {
    return this.kernel.readiness(this.fd, interest);
  }

  override status(): FileStatus {
    return statusOf(this.kernel, this.fd);
  }

  override get worksWithoutEventLoop(): boolean {
    return true;
  }

  override watch(watcher: () => void): () => void {
    const [unwatch, stopPolling] = [super.watch(watcher), this.kernel.poller.watch(this.fd, this)];
    return () => {
      unwatch();
      stopPolling();
    };
  }

  override become(other: Descriptor): boolean {
    if (other.constructor !== this.constructor) return false;
    this.overwrite(other.fd!);
    return true;
  }

  /** The file closes now, but the kernel cannot give its number to another. */
  override hangUp(): Descriptor {
    this.ownsNumber = !orElse(() => this.overwrite(this.kernel.poller.ownFd), false);
    return this.ownsNumber ? super.hangUp() : new HungUp(() => this.closeNumber());
  }

  private overwrite(source: number): true {
    this.kernel.poller.forget(this.fd);
    this.kernel.libc.call("dup3", source, this.fd, Open.closeOnExec);
    return true;
  }

  override close(): void {
    if (!this.ownsNumber) return;
    this.kernel.poller.forget(this.fd);
    this.closeNumber();
  }

  protected closeNumber(): void {
    this.kernel.libc.call("close", this.fd);
  }
}

/** A pipe or a terminal that other processes share, and which must stay blocking for their sake. It is never closed. */
export class SharedDescriptor extends KernelDescriptor {
  override read(into: Uint8Array): number {
    return this.readiness(POLLIN) === 0 ? WOULD_BLOCK : super.read(into);
  }

  override write(bytes: Uint8Array): number {
    return this.readiness(POLLOUT) === 0 ? WOULD_BLOCK : super.write(bytes.subarray(0, PIPE_BUF));
  }

  override available(): number {
    return orElse(() => super.available(), 0);
  }

  protected override closeNumber(): void {}
}

export class SharedSocket extends SharedDescriptor {
  override read(into: Uint8Array): number {
    return this.kernel.unlessBlocked(this.kernel.libc.c.recv(this.fd, into, into.length, Message.dontWait));
  }

  override write(bytes: Uint8Array): number {
    return this.kernel.unlessBlocked(this.kernel.libc.c.send(this.fd, bytes, bytes.length, Message.dontWait));
  }
}

// The process's standard streams. Output needs no koffi until it is held up, so that short programs start without it.
import { closeSync, constants, openSync, writeSync } from "node:fs";
import { type Descriptor, WOULD_BLOCK } from "../descriptor.js";
import { hasType, S_IFIFO, S_IFREG, S_IFSOCK } from "../file-system.js";
import { HostError, orElse } from "../host-error.js";
import { beganClosed, isNullDevice } from "./inheritance.js";
import { Fcntl } from "./linux/abi.js";
import { adoptSocket } from "./linux/adoption.js";
import { SharedDescriptor, SharedSocket } from "./linux/kernel-descriptor.js";
import type { Kernel } from "./linux/kernel.js";
import { systemCall, toHostError, unlessBlocked } from "./node-errors.js";
import { NodeFile, statusOf } from "./node-file.js";
import { DirectInput, portableInput } from "./portable/direct-input.js";
import { NodeInput } from "./portable/node-input.js";
import { openedPipe } from "./opened-pipe.js";

/** What a terminal or a socket is given in blocking writes. A socket's smallest usual buffer holds this much. */
const FIRST_OUTPUT = { writes: 128, bytes: 32 * 1024 };

/** Writes every byte. Another process may have made a shared pipe non-blocking, so a full one is waited for here. */
export function writeFully(fd: number, bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length;) {
    try {
      written += writeSync(fd, bytes, written, bytes.length - written);
    } catch (error) {
      const failure = toHostError(error);
      if (failure.code !== "EAGAIN") throw failure;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** A standard stream that never holds a transfer up. */
class InheritedFile extends NodeFile {
  constructor(fd: number, kernel: Kernel) {
    super(fd, kernel, true);
  }

  override write(bytes: Uint8Array): number {
    writeFully(this.fd, bytes);
    return bytes.length;
  }

  /** The other end sees the stream close. `/dev/null` gets its number, as the lowest free one, so that no file does. */
  override close(): void {
    super.close();
    orElse(() => systemCall(() => openSync("/dev/null", constants.O_RDWR)), undefined);
  }
}

class NullOutput extends InheritedFile {
  private isClosed: boolean | undefined;

  override write(bytes: Uint8Array): number {
    if ((this.isClosed ??= beganClosed(this.fd))) throw new HostError("EBADF");
    return bytes.length;
  }
}

/** A pipe, a socket or a terminal. Only the thread that it holds up waits. */
abstract class InheritedStream extends InheritedFile {
  /** What transfers go through once they may have to wait. */
  protected end: Descriptor | undefined;

  override get worksWithoutEventLoop(): boolean {
    return this.end?.worksWithoutEventLoop ?? true;
  }

  override watch(watcher: () => void): () => void {
    const cancellations = [super.watch(watcher), this.end?.watch(watcher)];
    return () => cancellations.forEach((cancel) => cancel?.());
  }

  /** `System.inheritedChannel` makes a socket of it in this way. */
  override duplicate(): Descriptor {
    const { libc } = this.kernel;
    if (!hasType(this.status(), S_IFSOCK) || !libc.isSupported) return this;
    return adoptSocket(this.kernel, libc.call("fcntl_int", this.fd, Fcntl.duplicate, 0));
  }

  /** Null without koffi. */
  protected shared(): Descriptor | null {
    if (!this.kernel.libc.isAvailable) return null;
    return new (hasType(this.status(), S_IFSOCK) ? SharedSocket : SharedDescriptor)(this.kernel, this.fd);
  }

  override close(): void {
    this.end?.close();
    // Node's own stream may be reading from it.
    if (!(this.end instanceof NodeInput || this.end instanceof DirectInput)) super.close();
  }
}

/** It takes no more than the program asks for, and leaves the rest to whoever reads next. */
class StreamedInput extends InheritedStream {
  private get source(): Descriptor {
    return (this.end ??= this.shared() ?? portableInput());
  }

  override read(into: Uint8Array): number {
    return this.source.read(into);
  }

  override available(): number {
    return this.source.available();
  }

  override readiness(interest: number): number {
    return this.source.readiness(interest);
  }
}

class StreamedOutput extends InheritedStream {
  private readonly allowance = { ...FIRST_OUTPUT };

  override write(bytes: Uint8Array): number {
    const { allowance } = this;
    if (this.end === undefined && (--allowance.writes < 0 || (allowance.bytes -= bytes.length) < 0))
      this.end = this.shared() ?? undefined;
    return this.end === undefined ? super.write(bytes) : this.end.write(bytes);
  }
}

/** Opened again through `/proc`, a pipe can be non-blocking for this VM alone. */
class PipedOutput extends StreamedOutput {
  /** Null where the pipe cannot be opened again. */
  private ownFd: number | null | undefined;

  override write(bytes: Uint8Array): number {
    if (this.ownFd === undefined) this.reopen();
    const { ownFd } = this;
    if (this.end !== undefined || typeof ownFd !== "number") return super.write(bytes);
    const count = unlessBlocked(() => writeSync(ownFd, bytes));
    if (count !== WOULD_BLOCK) return count;
    return (this.end = openedPipe(this.kernel, ownFd, { readable: false, writable: true })).write(bytes);
  }

  private reopen(): void {
    try {
      this.ownFd = openSync(this.stablePath, constants.O_WRONLY | constants.O_NONBLOCK);
    } catch (error) {
      if (!toHostError(error).isShortage) this.ownFd = null;
    }
  }

  override close(): void {
    if (typeof this.ownFd === "number" && this.end?.fd !== this.ownFd) closeSync(this.ownFd);
    super.close();
  }
}

function standardStream(fd: number, kernel: Kernel): Descriptor {
  const status = statusOf(kernel, fd);
  if (hasType(status, S_IFREG)) return new InheritedFile(fd, kernel);
  if (isNullDevice(status)) return new (fd === 0 ? InheritedFile : NullOutput)(fd, kernel);
  if (fd === 0) return new StreamedInput(fd, kernel);
  return new (hasType(status, S_IFIFO) ? PipedOutput : StreamedOutput)(fd, kernel);
}

/** Standard input, output and error. */
export function standardStreams(kernel: Kernel): Descriptor[] {
  return [0, 1, 2].map((fd) => standardStream(fd, kernel));
}

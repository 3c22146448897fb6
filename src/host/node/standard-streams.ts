import { constants, openSync, writeSync } from "node:fs";
import { Descriptor, POLLIN, WOULD_BLOCK } from "../descriptor.js";
import { type FileStatus, hasType, S_IFIFO, S_IFREG } from "../file-system.js";
import { type HostError, orElse } from "../host-error.js";
import type { Libc } from "./libc.js";
import { systemCall, toHostError, unlessBlocked } from "./node-errors.js";
import { NodeFile, statusOf } from "./node-file.js";
import { NodePipe } from "./node-pipe.js";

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

/** The process's own descriptors stay open when the program closes them: other VMs, and Node itself, share them. */
class InheritedFile extends NodeFile {
  constructor(fd: number, libc: Libc) {
    super(fd, libc, true);
  }

  override write(bytes: Uint8Array): number {
    writeFully(this.fd, bytes);
    return bytes.length;
  }

  override close(): void {}
}

/**
 * Standard output or error into a pipe. Opened again through `/proc`, the pipe can be non-blocking for this VM alone,
 * so that a slow reader holds up only the thread that writes.
 */
class PipedOutput extends InheritedFile {
  /** Null where the pipe cannot be opened again. */
  private ownFd: number | null | undefined;
  /** Takes over once the pipe has been full. Not before, as it loads Node's network module. */
  private pipe: NodePipe | undefined;

  override get worksWithoutEventLoop(): boolean {
    return true;
  }

  override write(bytes: Uint8Array): number {
    if (this.ownFd === undefined) {
      const { O_WRONLY, O_NONBLOCK } = constants;
      this.ownFd = orElse(() => systemCall(() => openSync(this.stablePath, O_WRONLY | O_NONBLOCK)), null);
    }
    const { ownFd } = this;
    if (ownFd === null) return super.write(bytes);
    if (this.pipe === undefined) {
      const count = unlessBlocked(() => writeSync(ownFd, bytes));
      if (count !== WOULD_BLOCK) return count;
      this.pipe = new NodePipe(ownFd, { readable: false, writable: true });
      this.pipe.watch(() => this.notifyWatchers());
    }
    return this.pipe.write(bytes);
  }
}

/** Standard input from anything but a regular file. It reads only on demand, to leave a child its share. */
class StreamedInput extends Descriptor {
  readonly fd = 0;
  private unread: Uint8Array = new Uint8Array(0);
  private isListening = false;
  private hasEnded = false;
  private failure: HostError | null = null;

  constructor(private readonly file: NodeFile) {
    super();
  }

  override get isTerminal(): boolean {
    return this.file.isTerminal;
  }

  override read(into: Uint8Array): number {
    const count = Math.min(into.length, this.available());
    if (count === 0 && this.failure !== null) throw this.failure;
    if (count === 0) return this.hasEnded ? 0 : WOULD_BLOCK;
    into.set(this.unread.subarray(0, count));
    this.unread = this.unread.subarray(count);
    return count;
  }

  override available(): number {
    if (this.unread.length === 0 && !this.hasEnded) this.requestInput();
    return this.unread.length;
  }

  override readiness(interest: number): number {
    return this.available() > 0 || this.hasEnded ? interest & POLLIN : 0;
  }

  override status(): FileStatus {
    return this.file.status();
  }

  private requestInput(): void {
    process.stdin.resume();
    if (this.isListening) return;
    this.isListening = true;
    const end = (error?: Error) => {
      this.hasEnded = true;
      this.failure = error === undefined ? null : toHostError(error);
      this.notifyWatchers();
    };
    process.stdin.on("end", end).on("error", end);
    process.stdin.on("data", (chunk: Buffer) => {
      process.stdin.pause();
      this.unread = this.unread.length === 0 ? chunk : Buffer.concat([this.unread, chunk]);
      this.notifyWatchers();
    });
  }
}

/** Standard input, output and error. */
export function standardStreams(libc: Libc): Descriptor[] {
  const input = new InheritedFile(0, libc);
  const outputs = [1, 2].map((fd) => new (hasType(statusOf(fd), S_IFIFO) ? PipedOutput : InheritedFile)(fd, libc));
  return [hasType(input.status(), S_IFREG) ? input : new StreamedInput(input), ...outputs];
}

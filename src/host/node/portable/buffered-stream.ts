import { readSync, writeSync } from "node:fs";
import type * as net from "node:net";
import { POLLERR, POLLHUP, POLLIN, POLLOUT, WOULD_BLOCK } from "../../descriptor.js";
import { HostError } from "../../host-error.js";
import { toHostError, unlessBlocked } from "../node-errors.js";

const READ_AHEAD = 64 * 1024;
const WRITE_RETRY_MS = 5;
/** A pipe keeps a write of up to this size whole, on any system. */
const LONGEST_ATOMIC_WRITE = 4096;

/** The kernel's descriptor behind one of Node's sockets, or -1 if it has none. Node has no public name for it. */
function fdOf(socket: object): number {
  return (socket as { _handle?: { fd?: number } | null })._handle?.fd ?? -1;
}

/**
 * `DirectStream`'s stand-in on Bun and Deno, which have no libuv. Their stream reads ahead and says when to try again. Bytes go
 * straight to and from the kernel where they can, and order holds because it is asked only once the stream's buffers are empty.
 */
export class BufferedStream {
  private unread: Uint8Array = new Uint8Array(0);
  private hasEnded = false;
  private failure: HostError | null = null;
  private isResting = false;

  constructor(
    readonly socket: net.Socket,
    private readonly notify: () => void,
    private awaitsWriter = false,
  ) {
    socket.on("error", (error) => {
      this.failure = toHostError(error);
      notify();
    });
    if (!socket.readable) return;
    socket.on("readable", () => {
      this.awaitsWriter = false;
      // With nothing buffered this event means the end, which Node announces only after one more read.
      if (socket.readableLength === 0) socket.read(0);
      notify();
    });
    socket.on("end", () => this.endInput());
  }

  endInput(): void {
    this.hasEnded = true;
    this.notify();
  }

  read(into: Uint8Array): number {
    if (this.unread.length === 0) this.unread = (this.socket.read() as Buffer | null) ?? this.unread;
    if (this.unread.length === 0) return this.readFromKernel(into);
    const count = Math.min(into.length, this.unread.length);
    into.set(this.unread.subarray(0, count));
    this.unread = this.unread.subarray(count);
    return count;
  }

  private readFromKernel(into: Uint8Array): number {
    if (this.hasEnded) return 0;
    if (this.failure !== null) throw this.failure;
    const fd = fdOf(this.socket);
    if (fd < 0 || this.awaitsWriter) return WOULD_BLOCK;
    try {
      return unlessBlocked(() => readSync(fd, into, 0, into.length, null));
    } catch (error) {
      // The kernel reports a reset only once.
      throw (this.failure = toHostError(error));
    }
  }

  available(): number {
    const buffered = this.unread.length + this.socket.readableLength;
    if (buffered > 0 || this.failure !== null) return buffered;
    const bytes = Buffer.allocUnsafe(READ_AHEAD);
    this.unread = bytes.subarray(0, Math.max(this.readFromKernel(bytes), 0));
    return this.unread.length;
  }

  write(bytes: Uint8Array): number {
    if (!this.socket.writable) throw new HostError("EPIPE");
    if (!this.hasRoom) return WOULD_BLOCK;
    const fd = fdOf(this.socket);
    if (fd < 0) return this.queue(bytes);
    const count = unlessBlocked(() => writeSync(fd, bytes));
    if (count !== WOULD_BLOCK) return count;
    // Node tells of room only by finishing a write, so it gets one byte, if that cannot tear a short write apart.
    if (bytes.length > LONGEST_ATOMIC_WRITE) return this.queue(bytes.subarray(0, 1));
    this.isResting = true;
    setTimeout(() => {
      this.isResting = false;
      this.notify();
    }, WRITE_RETRY_MS);
    return WOULD_BLOCK;
  }

  private queue(bytes: Uint8Array): number {
    this.socket.write(Buffer.from(bytes), this.notify);
    return bytes.length;
  }

  private get hasRoom(): boolean {
    return this.socket.writableLength === 0 && !this.isResting;
  }

  readiness(interest: number): number {
    if (this.failure !== null) return interest | POLLERR | POLLHUP;
    const isReadable = this.hasEnded || this.unread.length > 0 || this.socket.readableLength > 0;
    return interest & ((isReadable ? POLLIN : 0) | (this.hasRoom ? POLLOUT : 0));
  }

  close(): void {
    if (this.socket.writableLength > 0) this.socket.destroySoon();
    else this.socket.destroy();
  }
}

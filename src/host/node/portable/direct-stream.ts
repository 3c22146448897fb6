import { fstatSync, readSync, writeSync } from "node:fs";
import type * as net from "node:net";
import { POLLERR, POLLHUP, POLLIN, POLLOUT, WOULD_BLOCK } from "../../descriptor.js";
import { HostError } from "../../host-error.js";
import { IS_DARWIN } from "../file-abi.js";
import { systemCall, toHostError, unlessBlocked } from "../node-errors.js";

const READ_AHEAD = 64 * 1024;
/** Node tells of room only by finishing a write of its own, so a full stream is tried again, ever less often. */
const WRITE_RETRY_MS = { first: 1, last: 16 };

/** libuv's stream behind one of Node's sockets. Node has no public name for it. */
interface StreamHandle {
  readonly fd: number;
  onread: () => void;
  useUserBuffer(buffer: Uint8Array): void;
  readStart(): void;
  readStop(): void;
}

/** Others may make a `shared` stream blocking at any time, so it is read only once it is known to be ready. */
type Kind = "own" | "named pipe" | "shared";

/**
 * A pipe, a terminal or a connected socket as POSIX has it: bytes go straight to and from the kernel. libuv only says when
 * there is something to read. Given no room for it, it reports `ENOBUFS` and leaves the bytes, the end or the error there.
 */
export class DirectStream {
  /** What `available` had to take in order to count it. */
  private unread: Uint8Array = new Uint8Array(0);
  private isReadable = false;
  /** Whether a read is safe though nothing is known to be there. */
  private mayTry: boolean;
  private hasEnded = false;
  private failure: HostError | null = null;
  private isResting = false;
  private restMs = WRITE_RETRY_MS.first;

  constructor(
    readonly socket: net.Socket,
    private readonly notify: () => void,
    private readonly kind: Kind,
  ) {
    this.mayTry = kind !== "named pipe";
    socket.pause().on("error", (error) => {
      this.failure = toHostError(error);
      notify();
    });
    const { handle } = this;
    handle.readStop();
    handle.useUserBuffer(Buffer.alloc(0));
    handle.onread = () => {
      handle.readStop();
      this.isReadable = this.mayTry = true;
      notify();
    };
  }

  private get handle(): StreamHandle {
    const { _handle: handle } = this.socket as unknown as { _handle: StreamHandle | null };
    if (handle === null) throw this.failure ?? new HostError("EBADF");
    return handle;
  }

  endInput(): void {
    this.hasEnded = true;
    this.notify();
  }

  read(into: Uint8Array): number {
    if (this.unread.length === 0) return this.readFromKernel(into);
    const count = Math.min(into.length, this.unread.length);
    into.set(this.unread.subarray(0, count));
    this.unread = this.unread.subarray(count);
    return count;
  }

  private readFromKernel(into: Uint8Array): number {
    if (this.hasEnded) return 0;
    if (this.failure !== null) throw this.failure;
    const { handle, mayTry } = this;
    this.isReadable = false;
    if (this.kind === "shared") this.mayTry = false;
    try {
      const count = mayTry ? unlessBlocked(() => readSync(handle.fd, into, 0, into.length, null)) : WOULD_BLOCK;
      if (count === WOULD_BLOCK) handle.readStart();
      return count;
    } catch (error) {
      // The kernel reports a reset only once.
      throw (this.failure = toHostError(error));
    }
  }

  /** Node cannot ask how much waits, but macOS gives that as the size. */
  available(): number {
    if (this.unread.length > 0 || this.failure !== null) return this.unread.length;
    const size = IS_DARWIN ? systemCall(() => fstatSync(this.handle.fd)).size : 0;
    if (size > 0) return size;
    const bytes = Buffer.allocUnsafe(READ_AHEAD);
    const count = this.readFromKernel(bytes);
    // A terminal gives each end only once.
    if (count === 0 && this.kind === "shared") this.hasEnded = true;
    this.unread = bytes.subarray(0, Math.max(count, 0));
    return this.unread.length;
  }

  write(bytes: Uint8Array): number {
    if (!this.socket.writable) throw new HostError("EPIPE");
    const count = unlessBlocked(() => writeSync(this.handle.fd, bytes));
    if (count !== WOULD_BLOCK) this.restMs = WRITE_RETRY_MS.first;
    else if (!this.isResting) this.rest();
    return count;
  }

  private rest(): void {
    this.isResting = true;
    setTimeout(() => {
      this.isResting = false;
      this.notify();
    }, this.restMs);
    this.restMs = Math.min(2 * this.restMs, WRITE_RETRY_MS.last);
  }

  readiness(interest: number): number {
    if (this.failure !== null) return interest | POLLERR | POLLHUP;
    const isReadable = this.hasEnded || this.isReadable || this.unread.length > 0;
    if (!isReadable && interest & POLLIN && this.socket.readable) this.handle.readStart();
    return interest & ((isReadable ? POLLIN : 0) | (this.isResting ? 0 : POLLOUT));
  }

  close(): void {
    this.socket.destroy();
  }
}

import type { FileStatus } from "./file-system.js";
import { HostError } from "./host-error.js";

/** What a transfer returns when it can make no progress now. */
export const WOULD_BLOCK = -2;

/** Readiness, with the values that Linux's `poll` and `epoll` share. */
export const POLLIN = 0x1;
export const POLLOUT = 0x4;
export const POLLERR = 0x8;
export const POLLHUP = 0x10;

/** Something open: a file, a pipe, a socket. No method waits; a caller who wants to, watches `readiness`. */
export abstract class Descriptor {
  /** The opposite of `O_NONBLOCK`. It tells native methods whether to wait, and changes nothing here. */
  isBlocking = true;
  /** The process's own descriptor, if there is one behind this. */
  declare readonly fd?: number;
  private references = 0;
  private readonly watchers = new Set<() => void>();

  /** The number of bytes read, 0 at the end, or `WOULD_BLOCK`. */
  read(_into: Uint8Array): number {
    throw new HostError("EBADF");
  }

  /** The number of bytes taken, or `WOULD_BLOCK`. The caller may reuse `bytes` at once. */
  write(_bytes: Uint8Array): number {
    throw new HostError("EBADF");
  }

  /** How many bytes are known to be readable now. */
  available(): number {
    return 0;
  }

  /** Which of the `interest` bits hold, along with `POLLERR` and `POLLHUP`. */
  readiness(interest: number): number {
    return interest & (POLLIN | POLLOUT);
  }

  status(): FileStatus {
    throw new HostError("EINVAL");
  }

  /** Whether a transfer that would block can succeed later even if the event loop never runs. */
  get worksWithoutEventLoop(): boolean {
    return false;
  }

  get isTerminal(): boolean {
    return false;
  }

  /** Whether this is the reading end of a named pipe that nothing has opened for writing yet. */
  get awaitsWriter(): boolean {
    return false;
  }

  /** Like `dup`: what a second number would stand for. */
  duplicate(): Descriptor {
    return this;
  }

  /** Like `dup2` onto the process's own descriptor. False if that cannot be, so that the table must exchange the two. */
  become(_other: Descriptor): boolean {
    return false;
  }

  /** What is to hold this descriptor's number between its closing and the moment when no thread uses it any more. */
  hangUp(): Descriptor {
    return new HungUp();
  }

  /** Calls `watcher` whenever readiness may have changed, until the returned function is called. */
  watch(watcher: () => void): () => void {
    this.watchers.add(watcher);
    return () => this.watchers.delete(watcher);
  }

  notifyWatchers(): void {
    for (const watcher of this.watchers) watcher();
  }

  retain(): void {
    this.references++;
  }

  release(): void {
    if (--this.references === 0) this.close();
  }

  /** Frees what the descriptor holds. For one in a `DescriptorTable`, the table does so when its last number goes. */
  close(): void {}
}

/** The end of input, and a broken pipe for output. */
export class HungUp extends Descriptor {
  constructor(private readonly freeNumber?: () => void) {
    super();
  }

  override read(): number {
    return 0;
  }

  override write(): number {
    throw new HostError("EPIPE");
  }

  override readiness(interest: number): number {
    return interest | POLLHUP;
  }

  override close(): void {
    this.freeNumber?.();
  }
}

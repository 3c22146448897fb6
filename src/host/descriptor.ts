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

import { type Descriptor, POLLIN, POLLOUT } from "../../descriptor.js";
import { EPOLL_CTL_ADD, EPOLL_CTL_DEL } from "../../events.js";
import { orElse } from "../../host-error.js";
import type { Libc } from "../libc.js";
import { EpollEvent, EPOLLET, Open } from "./abi.js";
import { type ReadableWatch, watchReadable } from "./readable-watch.js";

const BATCH = 256;
/** How often a descriptor that cannot be watched is tried again. */
const RETRY_MS = 10;

/** An epoll(7) of the kernel's, whose events carry one number. */
export class Epoll {
  readonly fd: number;
  private readonly events = new DataView(new ArrayBuffer(BATCH * EpollEvent.size));
  private readonly bytes = new Uint8Array(this.events.buffer);

  constructor(private readonly libc: Libc) {
    this.fd = libc.call("epoll_create1", Open.closeOnExec);
  }

  /** Overwrites the events of the last `wait`. */
  control(operation: number, fd: number, interest: number, data: number): void {
    this.events.setInt32(EpollEvent.events, interest, true);
    this.events.setInt32(EpollEvent.data, data, true);
    this.libc.call("epoll_ctl", this.fd, operation, fd, this.bytes);
  }

  /** Gives the number of events. A signal ends the wait early. */
  wait(ms: number, capacity = BATCH): number {
    return Math.max(0, this.libc.c.epoll_wait(this.fd, this.bytes, Math.min(capacity, BATCH), ms));
  }

  readinessAt(index: number): number {
    return this.events.getInt32(index * EpollEvent.size + EpollEvent.events, true);
  }

  dataAt(index: number): number {
    return this.events.getInt32(index * EpollEvent.size + EpollEvent.data, true);
  }
}

/**
 * Tells the process's descriptors when their readiness changes. They are all in one edge-triggered epoll, from their first
 * wait until they close. The scheduler asks it directly; Node's event loop watches it too, for when the VM is idle.
 */
export class Poller {
  private running: { readonly epoll: Epoll; readonly handle: ReadableWatch } | undefined;
  private readonly registered = new Map<number, Descriptor>();
  private watchers = 0;
  private holds = 0;

  constructor(private readonly libc: Libc) {}

  get isWatched(): boolean {
    return this.watchers > 0;
  }

  /** Any descriptor that will stay open and is no program's. */
  get ownFd(): number {
    return this.start().epoll.fd;
  }

  /** Has `descriptor` notified of changes to `fd`, at least until the returned function is called. */
  watch(fd: number, descriptor: Descriptor): () => void {
    if (!this.registered.has(fd) && !orElse(() => this.register(fd, descriptor), false)) {
      const timer = setInterval(() => descriptor.notifyWatchers(), RETRY_MS).unref();
      return () => clearInterval(timer);
    }
    this.watchers++;
    return this.unwatch;
  }

  private readonly unwatch = () => void this.watchers--;

  private register(fd: number, descriptor: Descriptor): boolean {
    this.start().epoll.control(EPOLL_CTL_ADD, fd, POLLIN | POLLOUT | EPOLLET, fd);
    this.registered.set(fd, descriptor);
    return true;
  }

  /** Before `fd` is closed: the kernel would keep it in the epoll for as long as any process has the same file open. */
  forget(fd: number): void {
    if (this.registered.delete(fd)) orElse(() => this.running?.epoll.control(EPOLL_CTL_DEL, fd, 0, 0), undefined);
  }

  /** Notifies the descriptors that have changed, waiting at most `ms` for one to. Says whether there were any. */
  dispatch(ms: number): boolean {
    if (this.running === undefined) return false;
    const { epoll } = this.running;
    const count = epoll.wait(ms);
    // All are read first, as a watcher may use the epoll.
    const changed = [];
    for (let index = 0; index < count; index++) changed.push(this.registered.get(epoll.dataAt(index)));
    for (const descriptor of changed) descriptor?.notifyWatchers();
    return count > 0;
  }

  /** Keeps a program that embeds the VM alive until `letGo`. */
  hold(): void {
    if (this.holds++ === 0) orElse(() => this.start().handle.ref(), undefined);
  }

  letGo(): void {
    if (--this.holds === 0) this.running?.handle.unref();
  }

  private start() {
    if (this.running !== undefined) return this.running;
    const epoll = new Epoll(this.libc);
    const handle = watchReadable(this.libc, epoll.fd, () => this.dispatch(0));
    if (this.holds === 0) handle.unref();
    return (this.running = { epoll, handle });
  }

  close(): void {
    if (this.running === undefined) return;
    this.running.handle.close();
    this.libc.c.close(this.running.epoll.fd);
    this.running = undefined;
    this.registered.clear();
  }
}

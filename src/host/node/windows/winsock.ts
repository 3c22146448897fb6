import { type Descriptor, POLLERR, POLLIN, POLLOUT, WOULD_BLOCK } from "../../descriptor.js";
import { type ErrorCode, HostError } from "../../host-error.js";
import type { Win32Function } from "../../windows/prototypes.js";
import type { CArgument, HasHandle, SystemLibraries } from "./system-libraries.js";

const VERSION = 0x202;
const WSADATA_SIZE = 408;
export const AddressFamily = { ipv4: 2, ipv6: 23 } as const;
export const SocketType = { stream: 1, datagram: 2 } as const;
export const Ioctl = { setNonBlocking: 0x8004_667e | 0, readable: 0x4004_667f } as const;
/** `WSA_FLAG_OVERLAPPED`, without which one thread's call holds up another's, and `WSA_FLAG_NO_HANDLE_INHERIT`. */
const SOCKET_FLAGS = 0x81;
/** A `sockaddr_in` of 127.0.0.1, with any port. */
const LOOPBACK = [AddressFamily.ipv4, 0, 0, 0, 127, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0];
/** The bits that `select`'s three sets stand for. Windows reports a failed connection in the third. */
const SETS = [POLLIN, POLLOUT, POLLERR];

/** Winsock's errors from 10035 on, in order. */
const ERRORS =
  "EAGAIN EINPROGRESS EALREADY ENOTSOCK EDESTADDRREQ EMSGSIZE EPROTOTYPE ENOPROTOOPT EPROTONOSUPPORT ENOTSUP ENOTSUP " +
  "EPFNOSUPPORT EAFNOSUPPORT EADDRINUSE EADDRNOTAVAIL ENETDOWN ENETUNREACH ENETRESET ECONNABORTED ECONNRESET ENOBUFS " +
  "EISCONN ENOTCONN ESHUTDOWN EIO ETIMEDOUT ECONNREFUSED ELOOP ENAMETOOLONG EHOSTDOWN EHOSTUNREACH";
const WSAEWOULDBLOCK = 10035;
/** The earlier ones are C's numbers, and this much. */
const ERROR_BASE = 10000;

export function socketError(number: number, call: string): HostError {
  const code = number < WSAEWOULDBLOCK ? HostError.ofErrno(number - ERROR_BASE).code : undefined;
  const error = new HostError(code ?? ((ERRORS.split(" ").at(number - WSAEWOULDBLOCK) ?? "EIO") as ErrorCode));
  return new HostError(error.code, `${error.message}: ${call}`);
}

/** An `fd_set` of any size: a count and then the sockets, in 64 bits each. */
function setsOf(interests: Iterable<readonly [HasHandle, number]>): (Uint32Array | null)[] {
  const all = [...interests];
  return SETS.map((bit) => {
    const handles = all.flatMap(([{ handle }, interest]) => (interest & bit ? [handle, 0] : []));
    return handles.length === 0 ? null : Uint32Array.from([handles.length / 2, 0, ...handles]);
  });
}

/**
 * Windows' sockets, all non-blocking, and the waiting for them. A socket that was found not ready says what it wants, and
 * its watchers are told once, when `select` reports that. While the VM idles, one of Node's threads waits in `select`.
 */
export class Winsock {
  private readonly wanted = new Map<Descriptor & HasHandle, number>();
  /** A datagram socket that is connected to itself, and ends the other thread's wait. */
  private bell: number | undefined;
  private waiting: "no" | "current" | "outdated" | "rung" = "no";
  /** The other thread writes to these, and koffi does not keep them from being collected meanwhile. */
  private lentSets: (Uint32Array | null)[] = [];
  private isStarted = false;
  private readonly byte = new Uint8Array(1);

  constructor(
    readonly system: SystemLibraries,
    /** Asks the VM to idle anew. */
    private readonly wake: () => void,
  ) {}

  /** Gives `WOULD_BLOCK`, or throws, in place of C's -1. */
  call(name: Win32Function, ...args: CArgument[]): number {
    const { c } = this.system;
    const result = c[name](...args);
    if (result !== -1) return result;
    const number = c.GetLastError();
    if (number === WSAEWOULDBLOCK) return WOULD_BLOCK;
    throw socketError(number, name);
  }

  open(family: number, type: number): number {
    this.isStarted ||= this.system.c.WSAStartup(VERSION, new Uint8Array(WSADATA_SIZE)) === 0;
    const handle = this.call("WSASocketW", family, type, 0, null, 0, SOCKET_FLAGS);
    this.call("ioctlsocket", handle, Ioctl.setNonBlocking, Int32Array.of(1));
    return handle;
  }

  get isWatched(): boolean {
    return this.wanted.size > 0;
  }

  want(socket: Descriptor & HasHandle, interest: number): void {
    const old = this.wanted.get(socket) ?? 0;
    if ((old | interest) === old) return;
    this.wanted.set(socket, old | interest);
    if (this.waiting === "current") this.waiting = "outdated";
    // This may be a watcher's doing, while the VM idles.
    this.wake();
  }

  /** Before the socket is closed. */
  forget(socket: Descriptor & HasHandle): void {
    if (this.wanted.delete(socket) || this.waiting === "outdated") this.ring();
  }

  /** The readiness of each handle that has any. */
  select(interests: Iterable<readonly [HasHandle, number]>, ms: number): Map<number, number> {
    const sets = setsOf(interests);
    const ready = new Map<number, number>();
    if (this.call("select", 0, ...sets, Int32Array.of(ms / 1000, (ms % 1000) * 1000)) === 0) return ready;
    sets.forEach((set, index) => {
      for (let at = 2; set && at <= 2 * set[0]; at += 2) ready.set(set[at], (ready.get(set[at]) ?? 0) | SETS[index]);
    });
    return ready;
  }

  /** Tells the watchers of the sockets that are ready, waiting at most `ms` for one to be. False if none was. */
  dispatch(ms: number): boolean {
    if (!this.isWatched) return false;
    const ready = this.select(this.wanted, ms);
    if (ready.size === 0) return false;
    const sockets = [...this.wanted.keys()].filter(({ handle }) => ready.has(handle));
    for (const socket of sockets) this.wanted.delete(socket);
    for (const socket of sockets) socket.notifyWatchers();
    return true;
  }

  /** Has the event loop dispatch when something that is wanted is ready. */
  waitInBackground(): void {
    if (this.waiting === "outdated") this.ring();
    if (this.waiting !== "no" || !this.isWatched) return;
    const bell = (this.bell ??= this.newBell());
    this.lentSets = setsOf([...this.wanted, [{ handle: bell }, POLLIN]]);
    this.waiting = "current";
    // Node waits for its threads before it lets the process end.
    process.on("exit", this.ring);
    const select = this.system.c.select.async as (...args: unknown[]) => void;
    select(0, ...this.lentSets, null, () => {
      process.off("exit", this.ring);
      while (this.system.c.recv(bell, this.byte, 1, 0) > 0);
      this.waiting = "no";
      if (this.bell === undefined) this.system.c.closesocket(bell);
      else if (!this.dispatch(0)) this.waitInBackground();
      else this.wake();
    });
  }

  private readonly ring = (): void => {
    if (this.waiting === "no" || this.waiting === "rung") return;
    this.waiting = "rung";
    this.system.c.send(this.bell!, this.byte, 1, 0);
  };

  private newBell(): number {
    const bell = this.open(AddressFamily.ipv4, SocketType.datagram);
    const address = Uint8Array.from(LOOPBACK);
    this.call("bind", bell, address, address.length);
    this.call("getsockname", bell, address, Int32Array.of(address.length));
    this.call("connect", bell, address, address.length);
    return bell;
  }

  close(): void {
    this.ring();
    if (this.bell !== undefined && this.waiting === "no") this.system.c.closesocket(this.bell);
    this.bell = undefined;
  }
}

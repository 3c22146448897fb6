import { SOCKET_OPTIONS, type SocketOption } from "../network.js";
import type { Libc } from "./libc.js";

const AF_INET = 2;
export const SOCK_STREAM = 1;
export const SOCK_DGRAM = 2;

/** Java calls these hints, so a host that cannot pass them on may keep them to itself. */
const HINTS: readonly SocketOption[] = ["sendBuffer", "receiveBuffer", "typeOfService", "trafficClass6"];

/** The kernel's socket, once Node has made it. */
export interface OptionTarget {
  readonly fd: number;
  /** Sets an option through Node, or returns false if Node has no way to. */
  trySet(name: SocketOption, value: number): boolean;
}

/** A socket's options. Node makes the kernel's socket only to bind or connect it, so those set earlier wait here. */
export class SocketOptions {
  private target: OptionTarget | undefined;

  constructor(
    private readonly libc: Libc,
    private readonly type: number,
    private readonly values = new Map<SocketOption, number>(),
  ) {}

  /** For an accepted socket, which inherits its listener's options. */
  copy(): SocketOptions {
    return new SocketOptions(this.libc, this.type, new Map(this.values));
  }

  attach(target: OptionTarget): void {
    this.target = target;
    for (const [name, value] of this.values) this.apply(name, value);
  }

  set(name: SocketOption, value: number): void {
    this.apply(name, value);
    this.values.set(name, value);
  }

  get(name: SocketOption): number {
    const [level, number, initial] = SOCKET_OPTIONS[name];
    const known = this.values.get(name) ?? initial;
    if (known !== undefined) return known;
    // A new socket of the same type has the machine's default.
    const ownFd = this.target?.fd ?? -1;
    const fd = ownFd >= 0 ? ownFd : this.libc.call("socket", AF_INET, this.type, 0);
    try {
      const value = new Int32Array(1);
      this.libc.call("getsockopt", fd, level, number, value, Int32Array.of(value.byteLength));
      // Linux reports twice the size that it was asked for.
      return name === "sendBuffer" || name === "receiveBuffer" ? value[0] / 2 : value[0];
    } finally {
      if (fd !== ownFd) this.libc.call("close", fd);
    }
  }

  private apply(name: SocketOption, value: number): void {
    if (this.target === undefined || this.target.trySet(name, value) || this.target.fd < 0) return;
    if (HINTS.includes(name) && !this.libc.isAvailable) return;
    const [level, number] = SOCKET_OPTIONS[name];
    this.libc.call("setsockopt", this.target.fd, level, number, Int32Array.of(value), 4);
  }
}

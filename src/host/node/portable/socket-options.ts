import { SOCKET_OPTIONS, type SocketOption } from "../../network.js";
import { lacksKoffi } from "../libc.js";

/** Java calls these hints, so a host that cannot pass them on may keep them to itself. */
const HINTS: readonly SocketOption[] = ["sendBuffer", "receiveBuffer", "typeOfService", "trafficClass6"];

/** Sets an option through Node, or returns false if Node has no way to. */
type OptionTarget = (name: SocketOption, value: number) => boolean;

/** A socket's options. Node makes the kernel's socket only to bind or connect it, so those set earlier wait here. */
export class SocketOptions {
  private target: OptionTarget | undefined;

  constructor(private readonly values = new Map<SocketOption, number>()) {}

  /** For an accepted socket, which inherits its listener's options. */
  copy(): SocketOptions {
    return new SocketOptions(new Map(this.values));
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
    const known = this.values.get(name) ?? SOCKET_OPTIONS[name][2];
    if (known === undefined) throw lacksKoffi("getsockopt");
    return known;
  }

  private apply(name: SocketOption, value: number): void {
    if (this.target?.(name, value) === false && !HINTS.includes(name)) throw lacksKoffi("setsockopt");
  }
}

import type { Descriptor } from "../../descriptor.js";
import { type Endpoint, type Family, type Socket, SOCKET_OPTIONS, type SocketOption } from "../../network.js";
import { AddressFamily, HostOption, Message, Open } from "./abi.js";
import { KernelDescriptor } from "./kernel-descriptor.js";
import type { Kernel } from "./kernel.js";

type OptionKey = readonly [level: number, number: number, ...rest: unknown[]];

/** Each transfer says for itself that it must not wait, as an inherited socket may be a blocking one. */
export const TRANSFER_FLAGS = Message.dontWait | Message.noSignal;
/** Linux's smallest buffer would hold no datagram. */
const SMALLEST_RECEIVE_BUFFER = 1024;
/** The last bit of the type of service is the kernel's. */
const SERVICE_BITS = 0xfe;

/** Gives the option's words, which are good until the next call. */
export function readOption({ libc, words, address }: Kernel, fd: number, [level, number]: OptionKey, count = 1) {
  address.length[0] = count * Int32Array.BYTES_PER_ELEMENT;
  libc.call("getsockopt", fd, level, number, words, address.length);
  return words;
}

export function newSocket({ libc }: Kernel, family: Family, type: number, protocol = 0): number {
  const fd = libc.call("socket", AddressFamily[family], type | Open.nonBlocking | Open.closeOnExec, protocol);
  if (family === "ipv6") libc.c.setsockopt(fd, ...HostOption.v6Only, Int32Array.of(0), 4);
  return fd;
}

export abstract class KernelSocket extends KernelDescriptor implements Socket {
  constructor(
    kernel: Kernel,
    fd: number,
    readonly family: Family,
  ) {
    super(kernel, fd);
    kernel.poller.hold();
  }

  override read(into: Uint8Array): number {
    return this.kernel.unlessBlocked(this.kernel.libc.c.recv(this.fd, into, into.length, Message.dontWait));
  }

  override write(bytes: Uint8Array): number {
    return this.kernel.unlessBlocked(this.kernel.libc.c.send(this.fd, bytes, bytes.length, TRANSFER_FLAGS));
  }

  bind(local: Endpoint): void {
    const { libc, address } = this.kernel;
    libc.call("bind", this.fd, address.bytes, address.set(this.family, local));
  }

  localEndpoint(): Endpoint {
    return this.endpointFrom("getsockname");
  }

  remoteEndpoint(): Endpoint {
    return this.endpointFrom("getpeername");
  }

  private endpointFrom(call: "getsockname" | "getpeername"): Endpoint {
    const address = this.kernel.address.clear();
    this.kernel.libc.call(call, this.fd, address.bytes, address.length);
    return address.get();
  }

  option(name: SocketOption): number {
    if (name === "linger") {
      const [isOn, seconds] = this.readOption(SOCKET_OPTIONS.linger, 2);
      return isOn ? seconds : -1;
    }
    const [value] = this.readOption(SOCKET_OPTIONS[name]);
    // Linux reports twice the size that it was asked for.
    return name === "sendBuffer" || name === "receiveBuffer" ? value >> 1 : value;
  }

  setOption(name: SocketOption, value: number): void {
    if (name === "receiveBuffer") value = Math.max(value, SMALLEST_RECEIVE_BUFFER);
    if (name === "typeOfService") value &= SERVICE_BITS;
    const words = name === "linger" ? [Number(value >= 0), Math.max(value, 0)] : [value];
    this.writeOption(SOCKET_OPTIONS[name], Int32Array.from(words));
  }

  protected readOption(key: OptionKey, count = 1): Int32Array {
    return readOption(this.kernel, this.fd, key, count);
  }

  protected writeOption([level, number]: OptionKey, value: ArrayBufferView): void {
    this.kernel.libc.call("setsockopt", this.fd, level, number, value, value.byteLength);
  }

  override become(other: Descriptor): boolean {
    return other instanceof KernelSocket && other.family === this.family && super.become(other);
  }

  override close(): void {
    this.kernel.poller.letGo();
    super.close();
  }
}

import { Descriptor, POLLERR, POLLIN, POLLOUT, WOULD_BLOCK } from "../../descriptor.js";
import { HostError, orElse } from "../../host-error.js";
import { formatAddress, isV6, parseAddress, toV6 } from "../../ip-addresses.js";
import {
  type DatagramSocket,
  type Endpoint,
  type Family,
  type Membership,
  type MembershipChange,
  type Receipt,
  type Socket,
  type SocketOption,
  type StreamSocket,
  WILDCARDS,
} from "../../network.js";
import { SOL_SOCKET, WINSOCK_OPTIONS } from "../../windows/constants.js";
import { viewOf } from "../../windows/win32.js";
import { AddressFamily, Ioctl, socketError, SocketType, type Winsock } from "./winsock.js";
import { indexOfZone, inZone, ipAt, SockAddr } from "./windows-interfaces.js";

type OptionKey = readonly [level: number, number: number];

const Message = { urgent: 1, peek: 2 } as const;
const Shut = { input: 0, output: 1 } as const;
const HANDLE_FLAG_INHERIT = 1;
/** Windows takes a write of any size whole if it has any room, so that a larger one would meet no back-pressure. */
const LONGEST_SEND = 128 * 1024;
const Level = { ipv4: 0, ipv6: 41 } as const;
const Option = { exclusive: ~0x4, error: 0x1007, v6Only: 27, multicastInterface: 9 } as const;
/** Each change's option for a group, and for one source of it. */
const MEMBERSHIP = { join: [12, 15], drop: [13, 16], block: [-1, 17], unblock: [-1, 18] } as const;

abstract class WindowsSocket extends Descriptor implements Socket {
  override readonly fd: number;
  readonly family: "ipv4" | "ipv6";
  readonly handle: number;
  protected readonly address = new Uint8Array(SockAddr.size);
  protected readonly length = new Int32Array(1);
  protected isConnecting = false;
  /** Windows lets no program set these, though Java lets any try. */
  private readonly hints = new Map<SocketOption, number>();

  constructor(
    protected readonly winsock: Winsock,
    family: Family,
    type: number,
    accepted?: number,
  ) {
    super();
    if (family === "unix") throw new HostError("EAFNOSUPPORT");
    this.family = family;
    this.fd = winsock.system.newNumber();
    this.handle = accepted ?? winsock.open(AddressFamily[family], type);
    if (accepted === undefined && family === "ipv6") this.writeOption([Level.ipv6, Option.v6Only], Int32Array.of(0));
  }

  override get worksWithoutEventLoop(): boolean {
    return true;
  }

  protected unlessBlocked(result: number, interest: number): number {
    if (result === WOULD_BLOCK) this.winsock.want(this, interest);
    return result;
  }

  override read(into: Uint8Array): number {
    return this.unlessBlocked(this.winsock.call("recv", this.handle, into, into.length, 0), POLLIN);
  }

  override write(bytes: Uint8Array): number {
    const count = Math.min(bytes.length, LONGEST_SEND);
    return this.unlessBlocked(this.winsock.call("send", this.handle, bytes, count, 0), POLLOUT);
  }

  override available(): number {
    this.winsock.call("ioctlsocket", this.handle, Ioctl.readable, this.length);
    return this.length[0];
  }

  override readiness(interest: number): number {
    const wanted = (interest & (POLLIN | POLLOUT)) | (this.isConnecting ? POLLERR : 0);
    const readiness = wanted && (this.winsock.select([[this, wanted]], 0).get(this.handle) ?? 0);
    if (readiness === 0) this.winsock.want(this, wanted);
    return readiness & POLLERR ? readiness | interest : readiness;
  }

  /** Fills `address`, and gives its length. */
  protected encode({ address, port }: Endpoint): number {
    const view = viewOf(this.address.fill(0));
    const ip = parseAddress(address);
    view.setUint16(0, AddressFamily[this.family], true);
    view.setUint16(SockAddr.port, port);
    if (this.family === "ipv4" && ip.length > 4) throw new HostError("EAFNOSUPPORT");
    if (this.family === "ipv4") this.address.set(ip, SockAddr.ipv4);
    else this.address.set(toV6(ip), SockAddr.ipv6);
    view.setUint32(SockAddr.scopeId, indexOfZone(this.winsock.system, address), true);
    return SockAddr.size;
  }

  /** The arguments for a call that fills `address`. */
  protected get room(): [Uint8Array, Int32Array] {
    return [this.address.fill(0), this.length.fill(SockAddr.size)];
  }

  protected decode(): Endpoint {
    const view = viewOf(this.address);
    const address = inZone(this.winsock.system, view.getUint32(SockAddr.scopeId, true), ipAt(this.address));
    return { address, port: view.getUint16(SockAddr.port) };
  }

  bind(local: Endpoint, isExclusive = false): void {
    if (isExclusive && this.option("reuseAddress") === 0)
      this.writeOption([SOL_SOCKET, Option.exclusive], Int32Array.of(1));
    this.winsock.call("bind", this.handle, this.address, this.encode(local));
  }

  /** Windows has none for a socket that is not bound. */
  localEndpoint(): Endpoint {
    const isBound = orElse(() => this.winsock.call("getsockname", this.handle, ...this.room), null) !== null;
    return isBound ? this.decode() : { address: WILDCARDS[this.family], port: 0 };
  }

  remoteEndpoint(): Endpoint {
    this.winsock.call("getpeername", this.handle, ...this.room);
    return this.decode();
  }

  option(name: SocketOption): number {
    if (name === "typeOfService" || name === "trafficClass6") return this.hints.get(name) ?? 0;
    const word = this.readOption(keyOf(name));
    // A `LINGER` has two halves: whether it is on, and the seconds.
    return name !== "linger" ? word : word & 0xffff ? word >>> 16 : -1;
  }

  setOption(name: SocketOption, value: number): void {
    if (name === "typeOfService" || name === "trafficClass6") return void this.hints.set(name, value);
    this.writeOption(keyOf(name), Int32Array.of(name !== "linger" ? value : value < 0 ? 0 : (value << 16) | 1));
  }

  protected readOption([level, number]: OptionKey): number {
    const word = new Int32Array(1);
    this.winsock.call("getsockopt", this.handle, level, number, word, Int32Array.of(word.byteLength));
    return word[0];
  }

  protected writeOption([level, number]: OptionKey, value: ArrayBufferView): void {
    this.winsock.call("setsockopt", this.handle, level, number, value, value.byteLength);
  }

  override close(): void {
    this.winsock.forget(this);
    this.winsock.call("closesocket", this.handle);
  }
}

function keyOf(name: SocketOption): OptionKey {
  const key = WINSOCK_OPTIONS[name];
  if (!key) throw new HostError("ENOPROTOOPT");
  return key;
}

export class WindowsStreamSocket extends WindowsSocket implements StreamSocket {
  /** Windows does not say how much is unacknowledged. It goes on sending after `close`. */
  readonly lingers = false;
  private peer: Endpoint | undefined;
  private isInputShut = false;

  constructor(winsock: Winsock, family: Family, accepted?: number) {
    super(winsock, family, SocketType.stream, accepted);
  }

  listen(backlog: number): void {
    this.winsock.call("listen", this.handle, backlog);
  }

  accept(): StreamSocket | null {
    const { winsock } = this;
    const handle = this.unlessBlocked(winsock.call("accept", this.handle, ...this.room), POLLIN);
    if (handle === WOULD_BLOCK) return null;
    winsock.system.c.SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0);
    const socket = new WindowsStreamSocket(winsock, this.family, handle);
    socket.peer = this.decode();
    return socket;
  }

  startConnecting(remote: Endpoint): void {
    this.isConnecting = this.winsock.call("connect", this.handle, this.address, this.encode(remote)) === WOULD_BLOCK;
  }

  finishConnecting(): boolean {
    const readiness = this.isConnecting ? this.readiness(POLLOUT) : POLLOUT;
    if (readiness & POLLERR) {
      const number = this.readOption([SOL_SOCKET, Option.error]);
      if (number !== 0) throw socketError(number, this.isBlocking ? "connect" : "getsockopt");
    }
    this.isConnecting = readiness === 0;
    return !this.isConnecting;
  }

  override remoteEndpoint(): Endpoint {
    return this.peer ?? super.remoteEndpoint();
  }

  override read(into: Uint8Array): number {
    return this.isInputShut ? 0 : super.read(into);
  }

  override readiness(interest: number): number {
    return super.readiness(interest) | (this.isInputShut ? interest & POLLIN : 0);
  }

  /** Windows wakes nobody who waits on a socket that is shut down. */
  shutDownInput(): void {
    this.winsock.call("shutdown", this.handle, Shut.input);
    this.isInputShut = true;
    this.notifyWatchers();
  }

  shutDownOutput(): void {
    this.winsock.call("shutdown", this.handle, Shut.output);
    this.notifyWatchers();
  }

  sendUrgent(byte: number): number {
    return this.unlessBlocked(this.winsock.call("send", this.handle, Uint8Array.of(byte), 1, Message.urgent), POLLOUT);
  }

  peerCredentials(): never {
    throw new HostError("ENOPROTOOPT");
  }

  override close(): void {
    const linger = orElse(() => this.option("linger"), -1);
    // A non-blocking socket that lingers would refuse to close.
    if (linger > 0) this.setOption("linger", -1);
    // Without this, input that was never read resets the connection before the peer has what was written.
    if (linger !== 0) this.winsock.system.c.shutdown(this.handle, Shut.output);
    super.close();
  }
}

export class WindowsDatagramSocket extends WindowsSocket implements DatagramSocket {
  constructor(winsock: Winsock, family: Family) {
    super(winsock, family, SocketType.datagram);
  }

  /** An address of zeros disconnects. */
  connect(remote: Endpoint | null): void {
    const length = remote === null ? this.address.fill(0).length : this.encode(remote);
    this.winsock.call("connect", this.handle, this.address, length);
  }

  send(bytes: Uint8Array, target: Endpoint | null): number {
    const to = target === null ? [null, 0] : [this.address, this.encode(target)];
    return this.unlessBlocked(this.winsock.call("sendto", this.handle, bytes, bytes.length, 0, ...to), POLLOUT);
  }

  receive(into: Uint8Array, peeks = false): Receipt | null {
    let count = into.length;
    try {
      count = this.winsock.call("recvfrom", this.handle, into, count, peeks ? Message.peek : 0, ...this.room);
    } catch (error) {
      // Windows calls a refusal a reset, and fails for a datagram of which it has given what fits.
      if (error instanceof HostError && error.code === "ECONNRESET") throw new HostError("ECONNREFUSED");
      if (!(error instanceof HostError && error.code === "EMSGSIZE")) throw error;
    }
    return this.unlessBlocked(count, POLLIN) === WOULD_BLOCK ? null : { count, source: this.decode() };
  }

  changeMembership(change: MembershipChange, { group, via, source }: Membership): void {
    if (isV6(via) && source !== undefined) throw new HostError("ENOTSUP");
    const parts = [parseAddress(group), source === undefined ? [] : parseAddress(source), this.interfaceOf(via)];
    const key = [isV6(via) ? Level.ipv6 : Level.ipv4, MEMBERSHIP[change][Number(source !== undefined)]] as const;
    this.writeOption(key, Uint8Array.from(parts.flatMap((part) => [...part])));
  }

  /** Four bytes: an IPv4 address, or an index. */
  private interfaceOf(via: string): Uint8Array {
    return isV6(via) ? new Uint8Array(Int32Array.of(indexOfZone(this.winsock.system, via)).buffer) : parseAddress(via);
  }

  multicastInterface(family: Family): string {
    const word = this.readOption([family === "ipv6" ? Level.ipv6 : Level.ipv4, Option.multicastInterface]);
    return family === "ipv6"
      ? inZone(this.winsock.system, word, WILDCARDS.ipv6)
      : formatAddress(new Uint8Array(Int32Array.of(word).buffer));
  }

  setMulticastInterface(via: string): void {
    this.writeOption([isV6(via) ? Level.ipv6 : Level.ipv4, Option.multicastInterface], this.interfaceOf(via));
  }
}

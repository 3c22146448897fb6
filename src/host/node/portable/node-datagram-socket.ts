import type * as dgram from "node:dgram";
import { Descriptor, POLLERR, POLLIN, POLLOUT } from "../../descriptor.js";
import { HostError } from "../../host-error.js";
import { isV6 } from "../../ip-addresses.js";
import {
  type DatagramSocket,
  type Endpoint,
  type Family,
  type Membership,
  type MembershipChange,
  type Receipt,
  type SocketOption,
  WILDCARDS,
} from "../../network.js";
import { lacksKoffi } from "../libc.js";
import { systemCall, toHostError } from "../node-errors.js";
import { SocketOptions } from "./socket-options.js";

/** What a datagram takes of the receive buffer beside its bytes. No kernel counts less, so none would have kept one that is dropped here. */
const DATAGRAM_OVERHEAD = 16;

function setThroughNode(socket: dgram.Socket, name: SocketOption, value: number): boolean {
  if (name === "broadcast") socket.setBroadcast(value !== 0);
  else if (name === "sendBuffer") socket.setSendBufferSize(value);
  else if (name === "receiveBuffer") socket.setRecvBufferSize(value);
  else if (name.startsWith("multicastHops")) socket.setMulticastTTL(value);
  else if (name.startsWith("multicastLoop")) socket.setMulticastLoopback(value !== 0);
  else return name === "reuseAddress"; // It counts only when binding.
  return true;
}

/** Turns a callback of Node's into a promise that fails with a `HostError`. */
function completion(start: (done: (error?: Error | null) => void) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    systemCall(() => start((error) => (error ? reject(toHostError(error)) : resolve())));
  });
}

export class NodeDatagramSocket extends Descriptor implements DatagramSocket {
  private socket: dgram.Socket | undefined;
  private remote: Endpoint | null = null;
  private readonly received: { readonly bytes: Uint8Array; readonly source: Endpoint }[] = [];
  private receivedBytes = 0;
  /** An error that the network reported for an earlier datagram. */
  private failure: HostError | undefined;
  private via: string | undefined;
  /** Node would bind the socket to do these. */
  private readonly afterBinding: ((socket: dgram.Socket) => void)[] = [];
  private readonly options = new SocketOptions();

  constructor(readonly family: Family) {
    super();
  }

  async bind(local: Endpoint): Promise<void> {
    if (this.socket !== undefined) throw new HostError("EINVAL");
    const socket = process.getBuiltinModule("node:dgram").createSocket({
      type: this.family === "ipv6" ? "udp6" : "udp4",
      reuseAddr: this.option("reuseAddress") !== 0,
    });
    await completion((done) => {
      socket.once("error", (error) => socket.close(() => done(error)));
      socket.bind({ address: this.inOwnFamily(local), port: local.port, exclusive: true }, done);
    });
    this.socket = socket.removeAllListeners("error");
    socket.on("message", (bytes, source) => {
      if (this.receivedBytes > 0 && this.receivedBytes > socket.getRecvBufferSize()) return;
      this.received.push({ bytes, source });
      this.receivedBytes += bytes.length + DATAGRAM_OVERHEAD;
      this.notifyWatchers();
    });
    socket.on("error", (error) => {
      this.failure = toHostError(error);
      this.notifyWatchers();
    });
    this.options.attach((name, value) => systemCall(() => setThroughNode(socket, name, value)));
    for (const action of this.afterBinding.splice(0)) systemCall(() => action(socket));
  }

  private inOwnFamily({ address }: Endpoint): string {
    return this.family === "ipv6" && !address.includes(":") ? `::ffff:${address}` : address;
  }

  private async bound(): Promise<dgram.Socket> {
    if (this.socket === undefined) await this.bind(this.localEndpoint());
    return this.socket!;
  }

  private onceBound(action: (socket: dgram.Socket) => void): void {
    const { socket } = this;
    if (socket === undefined) this.afterBinding.push(action);
    else systemCall(() => action(socket));
  }

  async connect(remote: Endpoint | null): Promise<void> {
    const socket = await this.bound();
    if (this.remote !== null) systemCall(() => socket.disconnect());
    this.remote = null;
    if (remote !== null) await completion((done) => socket.connect(remote.port, this.inOwnFamily(remote), done));
    this.remote = remote;
  }

  async send(bytes: Uint8Array, target: Endpoint | null): Promise<number> {
    const copy = Buffer.from(bytes);
    const socket = await this.bound();
    this.throwFailure();
    await completion((done) => {
      if (target === null || this.remote !== null) socket.send(copy, done);
      else socket.send(copy, target.port, this.inOwnFamily(target), done);
    });
    return copy.length;
  }

  receive(into: Uint8Array, peeks = false): Receipt | null {
    this.throwFailure();
    const datagram = peeks ? this.received.at(0) : this.received.shift();
    if (datagram === undefined) return null;
    if (!peeks) this.receivedBytes -= datagram.bytes.length + DATAGRAM_OVERHEAD;
    const part = datagram.bytes.subarray(0, into.length);
    into.set(part);
    return { count: part.length, source: datagram.source };
  }

  private throwFailure(): void {
    const { failure } = this;
    this.failure = undefined;
    if (failure !== undefined) throw failure;
  }

  override available(): number {
    return this.received[0]?.bytes.length ?? 0;
  }

  override readiness(interest: number): number {
    return (interest & (POLLOUT | (this.received.length > 0 ? POLLIN : 0))) | (this.failure ? POLLERR : 0);
  }

  changeMembership(change: MembershipChange, { group, via: chosen, source }: Membership): void {
    if (change === "block" || change === "unblock") throw lacksKoffi("Blocking a source");
    const join = change === "join";
    const via = chosen === WILDCARDS.ipv4 || chosen === WILDCARDS.ipv6 ? undefined : chosen;
    this.onceBound((socket) => {
      if (source === undefined) socket[join ? "addMembership" : "dropMembership"](group, via);
      else socket[join ? "addSourceSpecificMembership" : "dropSourceSpecificMembership"](source, group, via);
    });
  }

  multicastInterface(family: Family): string {
    return (family === this.family ? this.via : undefined) ?? WILDCARDS[family];
  }

  setMulticastInterface(via: string): void {
    // Node sets only the socket's own family's. The library names the same interface for both.
    if (isV6(via) !== (this.family === "ipv6")) return;
    this.onceBound((socket) => socket.setMulticastInterface(via));
    this.via = via;
  }

  localEndpoint(): Endpoint {
    return this.socket?.address() ?? { address: WILDCARDS[this.family], port: 0 };
  }

  remoteEndpoint(): Endpoint {
    if (this.remote === null) throw new HostError("ENOTCONN");
    return this.remote;
  }

  option(name: SocketOption): number {
    const { socket } = this;
    if (socket === undefined || (name !== "sendBuffer" && name !== "receiveBuffer")) return this.options.get(name);
    const size = systemCall(() => (name === "sendBuffer" ? socket.getSendBufferSize() : socket.getRecvBufferSize()));
    // Linux reports twice the size that it was asked for.
    return process.platform === "linux" ? size >> 1 : size;
  }

  setOption(name: SocketOption, value: number): void {
    this.options.set(name, value);
  }

  override close(): void {
    this.socket?.close();
  }
}

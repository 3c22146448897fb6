import type * as dgram from "node:dgram";
import { POLLERR, POLLIN, POLLOUT } from "../descriptor.js";
import { HostError } from "../host-error.js";
import {
  type Datagram,
  DatagramSocket,
  type Endpoint,
  type Family,
  type Membership,
  type SocketOption,
} from "../network.js";
import { fdOf } from "./byte-stream.js";
import type { Libc } from "./libc.js";
import { systemCall, toHostError } from "./node-errors.js";
import { SOCK_DGRAM, SocketOptions } from "./socket-options.js";

/** Datagrams beyond this many unread ones are dropped, as the kernel drops them from a full buffer. */
const QUEUE_LIMIT = 1024;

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

export class NodeDatagramSocket extends DatagramSocket {
  private socket: dgram.Socket | undefined;
  private remote: Endpoint | null = null;
  private readonly received: Datagram[] = [];
  /** An error that the network reported for an earlier datagram. */
  private failure: HostError | undefined;
  private via: string | undefined;
  /** Node would bind the socket to do these. */
  private readonly afterBinding: ((socket: dgram.Socket) => void)[] = [];
  private readonly options: SocketOptions;

  constructor(
    readonly family: Family,
    libc: Libc,
  ) {
    super();
    this.options = new SocketOptions(libc, SOCK_DGRAM);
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
      if (this.received.length < QUEUE_LIMIT) this.received.push({ bytes, source });
      this.notifyWatchers();
    });
    socket.on("error", (error) => {
      this.failure = toHostError(error);
      this.notifyWatchers();
    });
    const state = Object.getOwnPropertySymbols(socket).find((symbol) => symbol.description === "state symbol");
    this.options.attach({
      fd: fdOf({ _handle: state && (Reflect.get(socket, state) as { handle: object }).handle }),
      trySet: (name, value) => systemCall(() => setThroughNode(socket, name, value)),
    });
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

  async send(bytes: Uint8Array, target: Endpoint | null): Promise<void> {
    const copy = Buffer.from(bytes);
    const socket = await this.bound();
    this.throwFailure();
    await completion((done) => {
      if (target === null || this.remote !== null) socket.send(copy, done);
      else socket.send(copy, target.port, this.inOwnFamily(target), done);
    });
  }

  receive(): Datagram | null {
    this.throwFailure();
    return this.received.shift() ?? null;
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

  setMembership({ group, via, source }: Membership, join: boolean): void {
    this.onceBound((socket) => {
      if (source === undefined) socket[join ? "addMembership" : "dropMembership"](group, via);
      else socket[join ? "addSourceSpecificMembership" : "dropSourceSpecificMembership"](source, group, via);
    });
  }

  get multicastInterface(): string | undefined {
    return this.via;
  }

  set multicastInterface(via: string | undefined) {
    this.onceBound((socket) => socket.setMulticastInterface(via ?? this.wildcard));
    this.via = via;
  }

  private get wildcard(): string {
    return this.family === "ipv6" ? "::" : "0.0.0.0";
  }

  localEndpoint(): Endpoint {
    return this.socket?.address() ?? { address: this.wildcard, port: 0 };
  }

  remoteEndpoint(): Endpoint {
    if (this.remote === null) throw new HostError("ENOTCONN");
    return this.remote;
  }

  option(name: SocketOption): number {
    return this.options.get(name);
  }

  setOption(name: SocketOption, value: number): void {
    this.options.set(name, value);
  }

  override close(): void {
    this.socket?.close();
  }
}

import { renameSync } from "node:fs";
import type * as net from "node:net";
import { Descriptor, POLLERR, POLLHUP, POLLIN } from "../../descriptor.js";
import { HostError, orElse } from "../../host-error.js";
import { type Endpoint, type Family, type SocketOption, type StreamSocket, WILDCARDS } from "../../network.js";
import { lacksKoffi } from "../libc.js";
import { systemCall, toHostError } from "../node-errors.js";
import { type ByteStream, byteStream } from "./byte-stream.js";
import { SocketOptions } from "./socket-options.js";

const BACKLOG = 4096;
/** The room in a `sockaddr_un`. Node would cut a longer path short. */
const LONGEST_UNIX_PATH = 107;

const netModule = () => process.getBuiltinModule("node:net");

/**
 * Node cannot bind a socket without saying what it is for. So `bind` always starts a server, which holds the address
 * and turns connections away until `listen`, or gives the address up to a new socket on `startConnecting`.
 */
export class NodeStreamSocket extends Descriptor implements StreamSocket {
  readonly lingers = false;
  private server: net.Server | undefined;
  /** Connections that Node has accepted and the program has not. Undefined unless listening. */
  private backlog: net.Socket[] | undefined;
  private connecting: net.Socket | undefined;
  private connectFailure: HostError | undefined;
  private stream: ByteStream | undefined;
  private local: Endpoint;
  private remote: Endpoint | undefined;

  constructor(
    readonly family: Family,
    private readonly options = new SocketOptions(),
  ) {
    super();
    this.local = { address: WILDCARDS[family], port: 0 };
  }

  async bind(local: Endpoint): Promise<void> {
    if (this.server ?? this.connecting ?? this.stream) throw new HostError("EINVAL");
    const server = netModule().createServer({ allowHalfOpen: true, pauseOnConnect: true }, (socket) => {
      if (this.backlog === undefined) return this.abort(socket);
      // A peer may be gone by the time it is accepted; Node keeps an address once asked for it.
      void [socket.localAddress, socket.remoteAddress];
      this.backlog.push(socket);
      this.notifyWatchers();
    });
    await new Promise<void>((resolve, reject) => {
      server.on("error", (error) => reject(toHostError(error)));
      server.listen({ ...this.toNodeAddress(local), backlog: BACKLOG, exclusive: true }, resolve);
    });
    this.server = server;
    this.local = this.family === "unix" ? local : (server.address() as net.AddressInfo);
  }

  listen(): void {
    if (this.server === undefined) throw new HostError("EDESTADDRREQ");
    this.backlog ??= [];
  }

  accept(): StreamSocket | null {
    if (this.backlog === undefined) throw new HostError("EINVAL");
    const socket = this.backlog.shift();
    if (socket === undefined) return null;
    const accepted = new NodeStreamSocket(this.family, this.options.copy());
    accepted.local = this.local;
    accepted.adopt(socket, { address: WILDCARDS[this.family], port: 0 });
    return accepted;
  }

  startConnecting(remote: Endpoint): void {
    if (this.stream !== undefined) throw new HostError("EISCONN");
    if (this.connecting !== undefined) throw new HostError("EALREADY");
    const source = this.server === undefined ? {} : this.giveUpAddress(remote);
    const options = { ...this.toNodeAddress(remote), ...source, allowHalfOpen: true };
    const socket = (this.connecting = systemCall(() => netModule().connect(options)));
    socket.on("error", (error) => {
      if (this.stream === undefined) this.connectFailure = toHostError(error);
      this.notifyWatchers();
    });
    socket.on("connect", () => {
      try {
        this.adopt(socket, remote);
      } catch (error) {
        this.connectFailure = toHostError(error);
      }
      this.notifyWatchers();
    });
  }

  private giveUpAddress(remote: Endpoint): { localAddress?: string; localPort: number } {
    if (this.family === "unix") throw new HostError("ENOTSUP", "Node cannot connect a Unix socket that is bound");
    this.closeServer();
    const { address, port } = this.local;
    if (address === "::") return { localPort: port };
    if (address.includes(":") !== remote.address.includes(":")) throw new HostError("ENETUNREACH");
    return { localAddress: address, localPort: port };
  }

  finishConnecting(): boolean {
    if (this.connectFailure !== undefined) throw this.connectFailure;
    return this.stream !== undefined;
  }

  private adopt(socket: net.Socket, remote: Endpoint): void {
    const { localAddress, localPort, remoteAddress, remotePort } = socket;
    if (localAddress !== undefined) this.local = { address: localAddress, port: localPort! };
    this.remote = remoteAddress === undefined ? remote : { address: remoteAddress, port: remotePort! };
    this.stream = byteStream(socket, () => this.notifyWatchers());
    this.options.attach((name, value) => {
      if (name === "noDelay") socket.setNoDelay(value !== 0);
      else if (name === "keepAlive") socket.setKeepAlive(value !== 0);
      // Node always reuses addresses, and `close` sees to lingering.
      else return name === "reuseAddress" || name === "linger";
      return true;
    });
  }

  private toNodeAddress({ address, port }: Endpoint): { path: string } | { host: string; port: number } {
    if (this.family !== "unix") return { host: address, port };
    if (Buffer.byteLength(address) > LONGEST_UNIX_PATH)
      throw new HostError("ENAMETOOLONG", "Unix domain path too long");
    // Node takes a path that looks like a number for a port.
    return { path: Number.isNaN(Number(address)) ? address : `./${address}` };
  }

  private get connection(): ByteStream {
    if (this.stream === undefined) throw new HostError("ENOTCONN");
    return this.stream;
  }

  override read(into: Uint8Array): number {
    return this.connection.read(into);
  }

  override write(bytes: Uint8Array): number {
    return this.connection.write(bytes);
  }

  override available(): number {
    return orElse(() => this.connection.available(), 0);
  }

  override readiness(interest: number): number {
    if (this.connectFailure !== undefined) return interest | POLLERR | POLLHUP;
    if (this.stream !== undefined) return this.stream.readiness(interest);
    return this.backlog?.length ? interest & POLLIN : 0;
  }

  shutDownInput(): void {
    this.connection.endInput();
  }

  shutDownOutput(): void {
    this.connection.socket.end();
    this.notifyWatchers();
  }

  sendUrgent(): never {
    throw lacksKoffi("Urgent data");
  }

  peerCredentials(): never {
    throw lacksKoffi("Asking for a peer's credentials");
  }

  localEndpoint(): Endpoint {
    return this.local;
  }

  remoteEndpoint(): Endpoint {
    if (this.remote === undefined) throw new HostError("ENOTCONN");
    return this.remote;
  }

  option(name: SocketOption): number {
    return this.options.get(name);
  }

  setOption(name: SocketOption, value: number): void {
    this.options.set(name, value);
  }

  override close(): void {
    this.closeServer();
    for (const socket of this.backlog ?? []) this.abort(socket);
    if (this.stream === undefined) this.connecting?.destroy();
    else if (this.options.get("linger") === 0) this.abort(this.stream.socket);
    else this.stream.close();
  }

  private abort(socket: net.Socket): void {
    if (this.family === "unix" || socket.destroyed || socket.writableEnded) socket.destroy();
    else socket.resetAndDestroy();
  }

  /** Node deletes a Unix socket's file as it closes, and Java leaves it; so the file steps aside meanwhile. */
  private closeServer(): void {
    if (this.server === undefined) return;
    const path = this.local.address;
    const aside = `${path}.${process.pid}.closing`;
    const move = (from: string, to: string) => orElse(() => systemCall(() => renameSync(from, to)), undefined);
    if (this.family === "unix") move(path, aside);
    this.server.close();
    this.server = undefined;
    if (this.family === "unix") move(aside, path);
  }
}

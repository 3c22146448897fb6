import { type Descriptor, POLLHUP, POLLOUT, WOULD_BLOCK } from "../../descriptor.js";
import { errnoNamed, HostError, orElse } from "../../host-error.js";
import type { Endpoint, Family, SocketOption, StreamSocket } from "../../network.js";
import { HostOption, Ioctl, Message, Open, Shut, SocketType } from "./abi.js";
import { KernelSocket, newSocket, TRANSFER_FLAGS } from "./kernel-socket.js";
import type { Kernel } from "./kernel.js";

export class KernelStreamSocket extends KernelSocket implements StreamSocket {
  /** For an accepted socket. After a reset the kernel no longer says. */
  private peer: Endpoint | undefined;
  /** Whether the option `linger` may be above 0, upon which the kernel would make the whole VM wait in `close`. */
  private mayLinger = false;

  constructor(kernel: Kernel, family: Family, fd = newSocket(kernel, family, SocketType.stream)) {
    super(kernel, fd, family);
  }

  listen(backlog: number): void {
    this.kernel.libc.call("listen", this.fd, backlog);
  }

  accept(): StreamSocket | null {
    const { kernel } = this;
    const { libc, address } = kernel;
    let fd;
    do fd = libc.c.accept4(this.fd, address.clear().bytes, address.length, Open.nonBlocking | Open.closeOnExec);
    while (fd < 0 && libc.errno === errnoNamed("ECONNABORTED"));
    if (kernel.unlessBlocked(fd) === WOULD_BLOCK) return null;
    const accepted = new KernelStreamSocket(kernel, this.family, fd);
    accepted.peer = address.get();
    accepted.mayLinger = this.mayLinger;
    return accepted;
  }

  startConnecting(remote: Endpoint): void {
    const { libc, address } = this.kernel;
    const result = libc.c.connect(this.fd, address.bytes, address.set(this.family, remote));
    if (result < 0 && libc.errno !== errnoNamed("EINPROGRESS")) throw HostError.ofErrno(libc.errno);
  }

  finishConnecting(): boolean {
    const readiness = this.readiness(POLLOUT);
    if (readiness === 0 || readiness === POLLOUT) return readiness !== 0;
    const [errno] = this.readOption(HostOption.error);
    if (errno !== 0) throw HostError.ofErrno(errno);
    // A Unix socket connects at once or not at all, and its peer may have answered and gone already.
    if (readiness & POLLHUP && this.family !== "unix") throw new HostError("ENOTCONN");
    return true;
  }

  override remoteEndpoint(): Endpoint {
    return this.peer ?? super.remoteEndpoint();
  }

  shutDownInput(): void {
    this.kernel.libc.call("shutdown", this.fd, Shut.input);
  }

  shutDownOutput(): void {
    this.kernel.libc.call("shutdown", this.fd, Shut.output);
  }

  sendFile(fd: number, position: number, count: number): number {
    const { kernel } = this;
    return kernel.unlessBlocked(kernel.libc.c.sendfile(this.fd, fd, BigInt64Array.of(BigInt(position)), count));
  }

  sendUrgent(byte: number): number {
    const { kernel } = this;
    return kernel.unlessBlocked(kernel.libc.c.send(this.fd, Uint8Array.of(byte), 1, Message.urgent | TRANSFER_FLAGS));
  }

  peerCredentials(): { uid: number; gid: number } {
    const [, uid, gid] = this.readOption(HostOption.peerCredentials, 3);
    if (uid === -1) throw new HostError("ENOTCONN");
    return { uid, gid };
  }

  override setOption(name: SocketOption, value: number): void {
    super.setOption(name, value);
    if (name === "linger") this.mayLinger = value > 0;
  }

  get lingers(): boolean {
    if (!this.mayLinger || this.family === "unix" || this.readiness(0) & POLLHUP) return false;
    return orElse(() => this.kernel.control(this.fd, Ioctl.unacknowledged), 0) > 0;
  }

  override hangUp(): Descriptor {
    this.stopLingering();
    return super.hangUp();
  }

  override close(): void {
    this.stopLingering();
    super.close();
  }

  /** The kernel still sends what is left, as it does when the time is up. */
  private stopLingering(): void {
    if (this.mayLinger) this.setOption("linger", -1);
  }
}

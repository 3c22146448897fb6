import { WOULD_BLOCK } from "../../descriptor.js";
import { errnoNamed, HostError } from "../../host-error.js";
import type { Libc } from "../libc.js";
import { Ioctl, PollFd } from "./abi.js";
import { KernelFiles } from "./kernel-files.js";
import { Poller } from "./poller.js";
import { SocketAddress } from "./socket-address.js";

const EAGAIN = errnoNamed("EAGAIN");
const EINTR = errnoNamed("EINTR");

/** What one VM's descriptors of the process's own share. Making it does not load koffi. */
export class Kernel {
  readonly poller: Poller;
  readonly files: KernelFiles;
  /** Room for the arguments of one call. A new buffer for each would cost more than the call. */
  readonly address: SocketAddress;
  readonly words = new Int32Array(new ArrayBuffer(16));
  /** C libraries may be using the same descriptors. */
  isSharedWithC = false;
  private readonly fields = new DataView(this.words.buffer);

  constructor(readonly libc: Libc) {
    this.files = new KernelFiles(libc);
    this.poller = new Poller(libc);
    this.address = new SocketAddress(libc);
  }

  /** The result of a call on a non-blocking descriptor, or `WOULD_BLOCK`. */
  unlessBlocked(result: number): number {
    if (result >= 0) return result;
    const { errno } = this.libc;
    if (errno === EAGAIN || errno === EINTR) return WOULD_BLOCK;
    throw HostError.ofErrno(errno);
  }

  readiness(fd: number, interest: number, waitMs = 0): number {
    const { fields } = this;
    fields.setInt32(PollFd.fd, fd, true);
    fields.setInt16(PollFd.interest, interest, true);
    return this.libc.c.poll(this.words, 1, waitMs) > 0 ? fields.getInt16(PollFd.readiness, true) : 0;
  }

  /** An `ioctl` that takes or gives one `int`. */
  control(fd: number, request: number, value = 0): number {
    this.words[0] = value;
    this.libc.call("ioctl", fd, request, this.words);
    return this.words[0];
  }

  setBlocking(fd: number, isBlocking: boolean): void {
    this.control(fd, Ioctl.setNonBlocking, Number(!isBlocking));
  }
}

import type * as Koffi from "koffi";
import { POLLIN } from "../../descriptor.js";
import type { Libc } from "../libc.js";
import { RUNTIME } from "../runtime.js";
import { PollFd } from "./abi.js";

export type ReadableWatch = Pick<Koffi.node.PollHandle, "ref" | "unref" | "close">;

/** Has the event loop call back whenever `fd` is readable. */
export function watchReadable(libc: Libc, fd: number, onReadable: () => void): ReadableWatch {
  if (RUNTIME !== "node") return new ThreadedWatch(libc, fd, onReadable);
  return libc.koffi.node.poll(fd, () => {
    onReadable();
    // Node runs no promise reactions after a callback of koffi's, only after one of its own.
    setImmediate(() => {});
  });
}

/** A call on another thread keeps the process alive, so each lasts only this long. */
const SPELL_MS = 50;

/** Without libuv, one of the runtime's threads waits in `poll`. */
class ThreadedWatch implements ReadableWatch {
  private readonly request = new DataView(new ArrayBuffer(PollFd.size));
  private keepsAlive = true;
  private isClosed = false;
  private pause: NodeJS.Timeout | undefined;

  constructor(
    private readonly libc: Libc,
    fd: number,
    private readonly onReadable: () => void,
  ) {
    this.request.setInt32(PollFd.fd, fd, true);
    this.request.setInt16(PollFd.interest, POLLIN, true);
    this.wait();
  }

  private wait(): void {
    const poll = this.libc.c.poll as Koffi.KoffiFunc<(...args: unknown[]) => number>;
    poll.async(new Uint8Array(this.request.buffer), 1, SPELL_MS, (_error: unknown, count: number) => {
      if (this.isClosed) return;
      if (count > 0) this.onReadable();
      if (count > 0 || this.keepsAlive) this.wait();
      // Here the process may end.
      else this.pause = setTimeout(() => this.wait(), 1).unref();
    });
  }

  ref(): void {
    this.keepsAlive = true;
    this.pause?.ref();
  }

  unref(): void {
    this.keepsAlive = false;
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.pause);
  }
}

// A VM inside another program has its standard streams in memory. A child that inherits one needs a real descriptor.
import { openSync, readSync, unlinkSync, writeSync } from "node:fs";
import type { Descriptor } from "../descriptor.js";
import { orElse } from "../host-error.js";
import { systemCall } from "./node-errors.js";

/** The most that Linux lets a pipe hold. */
const PIPE_CAPACITY = 2 ** 20;

/** The number of a file that holds the bytes, and has lost its name before it gets them. */
export function namelessFile(bytes: Uint8Array): number {
  const path = `${process.getBuiltinModule("node:os").tmpdir()}/dalgona-${crypto.randomUUID()}`;
  return systemCall(() => {
    const fd = openSync(path, "wx+", 0o600);
    unlinkSync(path);
    for (let at = 0; at < bytes.length;) at += writeSync(fd, bytes, at, bytes.length - at, at);
    return fd;
  });
}

/** Passes on what comes out of a pipe, until all its writers have gone. It owns the pipe's reading end. */
export class OutputRelay {
  private readonly socket;

  constructor(
    private readonly fd: number,
    private target: Descriptor | null,
    onEnd: () => void,
  ) {
    this.socket = new (process.getBuiltinModule("node:net").Socket)({ fd, readable: true, writable: false }).unref();
    this.socket
      .on("data", (bytes) => this.pass(bytes))
      .on("error", onEnd)
      .on("close", onEnd);
  }

  /** Passes on at once all that has been written. A flowing socket holds nothing back, so the order is kept. */
  catchUp(): void {
    if (this.socket.destroyed) return;
    const bytes = Buffer.allocUnsafe(PIPE_CAPACITY);
    this.pass(
      bytes.subarray(
        0,
        orElse(() => systemCall(() => readSync(this.fd, bytes)), 0),
      ),
    );
  }

  /** The VM has ended. Later output is dropped, since closing the pipe would end a child that outlives it. */
  detach(): void {
    this.catchUp();
    this.target = null;
  }

  /** Not as a `Buffer`, whose `slice` does not copy. */
  private pass({ buffer, byteOffset, length }: Uint8Array): void {
    this.target?.write(new Uint8Array(buffer, byteOffset, length));
  }
}

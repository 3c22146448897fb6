// A VM inside another program has its standard streams in memory. A child that inherits one needs a real descriptor.
import { openSync, readSync, unlinkSync, writeSync } from "node:fs";
import { POLLOUT, WOULD_BLOCK } from "../descriptor.js";
import type { Pipe } from "../events.js";
import { orElse } from "../host-error.js";
import type { ForwardedOutput, StreamedInput } from "../memory-streams.js";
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
  private readonly unwatch;

  constructor(
    private readonly fd: number,
    private target: ForwardedOutput | null,
    onEnd: () => void,
  ) {
    this.socket = new (process.getBuiltinModule("node:net").Socket)({ fd, readable: true, writable: false }).unref();
    this.socket
      .on("data", (bytes) => this.pass(bytes))
      .on("error", onEnd)
      .on("close", onEnd);
    this.unwatch = target?.watch(() => this.socket.resume());
    this.socket.on("close", () => this.unwatch?.());
  }

  /** Passes on at once all that has been written, starting with what a paused socket holds. */
  catchUp(): void {
    if (this.socket.destroyed) return;
    while (this.socket.readableLength > 0) this.socket.read();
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
    this.socket.resume();
  }

  /** Not as a `Buffer`, whose `slice` does not copy. */
  private pass({ buffer, byteOffset, length }: Uint8Array): void {
    this.target?.forward(new Uint8Array(buffer, byteOffset, length));
    if (this.target?.readiness(POLLOUT) === 0) this.socket.pause();
  }
}

const INPUT_PIECE = 2 ** 16;

/** Feeds a pipe for as long as a child reads it. It owns both ends, so that what the child leaves is not lost. */
export class InputRelay {
  private readonly buffer = new Uint8Array(INPUT_PIECE);
  /** Null once the writing end is closed. */
  private unwatch: (() => void)[] | null;

  constructor(
    private readonly input: StreamedInput,
    private readonly pipe: Pipe,
  ) {
    this.unwatch = [input, pipe.sink].map((descriptor) => descriptor.watch(() => this.feed()));
    this.feed();
  }

  /** The child has ended. */
  async takeBack(): Promise<void> {
    const { source } = this.pipe;
    const left: Uint8Array[] = [];
    this.stop();
    for (let count; (count = source.read(this.buffer)) !== 0;) {
      if (count > 0) left.unshift(this.buffer.slice(0, count));
      else await new Promise((resolve) => setImmediate(resolve));
    }
    source.close();
    for (const piece of left) this.input.putBack(piece);
    this.input.notifyWatchers();
  }

  /** The child comes to the end of its input. */
  stop(): void {
    if (!this.unwatch) return;
    for (const unwatch of this.unwatch) unwatch();
    this.unwatch = null;
    this.pipe.sink.close();
  }

  private feed(): void {
    const { input, buffer } = this;
    for (let count; (count = input.read(buffer)) !== WOULD_BLOCK;) {
      if (count === 0) return this.stop();
      const written = this.pipe.sink.write(buffer.subarray(0, count));
      input.putBack(buffer.slice(Math.max(written, 0), count));
      if (written === WOULD_BLOCK) return;
    }
  }
}

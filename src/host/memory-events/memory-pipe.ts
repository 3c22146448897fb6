import { Descriptor, POLLERR, POLLHUP, POLLIN, POLLOUT, WOULD_BLOCK } from "../descriptor.js";
import type { Pipe } from "../events.js";
import { HostError } from "../host-error.js";

/** Linux's default. */
const CAPACITY = 64 * 1024;

class PipeSource extends Descriptor {
  readonly sink: PipeSink = new PipeSink(this);
  readonly chunks: Uint8Array[] = [];
  size = 0;
  isClosed = false;

  override read(into: Uint8Array): number {
    if (this.size === 0) return this.sink.isClosed ? 0 : WOULD_BLOCK;
    const count = Math.min(into.length, this.size);
    for (let done = 0; done < count;) {
      const chunk = this.chunks.shift()!;
      const part = chunk.subarray(0, count - done);
      into.set(part, done);
      done += part.length;
      if (part.length < chunk.length) this.chunks.unshift(chunk.subarray(part.length));
    }
    this.size -= count;
    this.sink.notifyWatchers();
    return count;
  }

  override available(): number {
    return this.size;
  }

  override readiness(interest: number): number {
    return (this.size > 0 ? interest & POLLIN : 0) | (this.sink.isClosed ? POLLHUP : 0);
  }

  override close(): void {
    this.isClosed = true;
    this.sink.notifyWatchers();
  }
}

class PipeSink extends Descriptor {
  isClosed = false;

  constructor(private readonly source: PipeSource) {
    super();
  }

  override write(bytes: Uint8Array): number {
    const { source } = this;
    if (source.isClosed) throw new HostError("EPIPE");
    if (source.size === CAPACITY) return WOULD_BLOCK;
    const chunk = bytes.slice(0, CAPACITY - source.size);
    source.chunks.push(chunk);
    source.size += chunk.length;
    source.notifyWatchers();
    return chunk.length;
  }

  override readiness(interest: number): number {
    return (this.source.size < CAPACITY ? interest & POLLOUT : 0) | (this.source.isClosed ? POLLERR : 0);
  }

  override close(): void {
    this.isClosed = true;
    this.source.notifyWatchers();
  }
}

/** A pipe between the threads of one VM, which needs nothing from outside. */
export function memoryPipe(): Pipe {
  const source = new PipeSource();
  return { source, sink: source.sink };
}

// The standard streams of a guest in a worker. Input is asked for piece by piece, and only so much output is on its way.
import type { MemoryStreams } from "../../host/memory-streams.js";
import { KB } from "../../memory/address-map.js";
import { ByteQueue } from "./bytes.js";
import { Change } from "./change.js";

const BATCH_BYTES = 64 * KB;
const WINDOW = 4 * BATCH_BYTES;
/** What a piece counts for besides its bytes, so that a guest cannot swamp its owner by changing streams at each byte. */
const PIECE_COST = 64;

export type StreamReport =
  | { readonly kind: "output"; readonly pieces: readonly (readonly [fd: 1 | 2, bytes: Uint8Array])[] }
  | { readonly kind: "read" };

export type StreamReply =
  | { readonly kind: "input"; readonly bytes: Uint8Array | null }
  | { readonly kind: "taken"; readonly fd: 1 | 2; readonly cost: number };

/** What a worker is given to start with: all of the input, or null if it must ask. */
export const wholeInputOf = ({ input }: MemoryStreams): Uint8Array | null =>
  typeof input === "function" ? null : new Uint8Array(input);

/** The worker's end. Output goes in batches, at most one in `batchMs` unless they are large. */
export class WorkerStreams implements MemoryStreams {
  readonly input: MemoryStreams["input"];
  private readonly batch: { readonly fd: 1 | 2; readonly queue: ByteQueue }[] = [];
  private batchCost = 0;
  private lastSentMs = -Infinity;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private readonly onTheWay = { 1: 0, 2: 0 };
  private readonly taken = new Change();
  private giveInput: (bytes: Uint8Array | null) => void = () => {};

  constructor(
    wholeInput: Uint8Array | null,
    private readonly batchMs: number,
    private readonly post: (report: StreamReport) => void,
  ) {
    this.input = wholeInput ?? (() => this.askForInput());
  }

  output(fd: 1 | 2, bytes: Uint8Array): void {
    const isNew = this.batch.at(-1)?.fd !== fd;
    if (isNew) this.batch.push({ fd, queue: new ByteQueue() });
    this.batch.at(-1)!.queue.add(bytes);
    const cost = bytes.length + (isNew ? PIECE_COST : 0);
    this.onTheWay[fd] += cost;
    this.batchCost += cost;
    if (this.batchCost >= BATCH_BYTES || performance.now() - this.lastSentMs >= this.batchMs) this.flush();
    else this.timer ??= setTimeout(() => this.flush(), this.batchMs);
  }

  congestion(fd: 1 | 2): Promise<void> | null {
    return this.onTheWay[fd] >= WINDOW ? this.taken.next : null;
  }

  flush(): void {
    if (this.batch.length === 0) return;
    clearTimeout(this.timer);
    this.post({ kind: "output", pieces: this.batch.splice(0).map(({ fd, queue }) => [fd, queue.take()]) });
    [this.batchCost, this.lastSentMs, this.timer] = [0, performance.now(), undefined];
  }

  receive(reply: StreamReply): void {
    if (reply.kind === "input") return this.giveInput(reply.bytes);
    this.onTheWay[reply.fd] -= reply.cost;
    this.taken.announce();
  }

  private askForInput(): Promise<Uint8Array | null> {
    this.flush();
    this.post({ kind: "read" });
    return new Promise((resolve) => (this.giveInput = resolve));
  }
}

/** The owner's end. */
export class StreamServer {
  private readonly unacknowledged = { 1: 0, 2: 0 };

  constructor(
    private readonly streams: MemoryStreams,
    private readonly stopped: AbortSignal,
    private readonly post: (reply: StreamReply) => void,
  ) {}

  receive(report: StreamReport): void {
    if (report.kind === "read") return void this.sendInput();
    for (const [fd, bytes] of report.pieces) {
      if (this.stopped.aborted) return;
      this.streams.output(fd, bytes);
      this.unacknowledged[fd] += bytes.length + PIECE_COST;
    }
    this.acknowledge(1);
    this.acknowledge(2);
  }

  private acknowledge(fd: 1 | 2): void {
    const cost = this.unacknowledged[fd];
    if (cost < BATCH_BYTES) return;
    const congestion = this.streams.congestion?.(fd);
    if (congestion) return void congestion.then(() => this.acknowledge(fd));
    this.unacknowledged[fd] = 0;
    this.post({ kind: "taken", fd, cost });
  }

  /** A view would be sent with the whole of its buffer. */
  private async sendInput(): Promise<void> {
    const { input } = this.streams;
    const bytes = typeof input === "function" ? await input() : null;
    this.post({ kind: "input", bytes: bytes && new Uint8Array(bytes) });
  }
}

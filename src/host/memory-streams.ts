// Standard streams for a VM inside another program.
import { Descriptor, POLLIN, POLLOUT, WOULD_BLOCK } from "./descriptor.js";

export class GivenInput extends Descriptor {
  private file: Descriptor | undefined;

  constructor(private unread: Uint8Array) {
    super();
  }

  /** Moves what is unread to a file, whose position child processes can share. */
  share(store: (bytes: Uint8Array) => Descriptor): Descriptor {
    return (this.file ??= store(this.unread));
  }

  override read(into: Uint8Array): number {
    if (this.file) return this.file.read(into);
    const part = this.unread.subarray(0, into.length);
    into.set(part);
    this.unread = this.unread.subarray(part.length);
    return part.length;
  }

  override available(): number {
    return this.file?.available() ?? this.unread.length;
  }

  override close(): void {
    this.file?.close();
  }
}

/** Gives the next piece, or null at the end. It is asked for one at a time, and never rejects. */
export type InputSource = () => Promise<Uint8Array | null>;

/** It asks its source only when the program wants more than it has. */
export class StreamedInput extends Descriptor {
  private readonly pieces: Uint8Array[] = [];
  private hasEnded = false;
  private isAsking = false;

  constructor(private readonly source: InputSource) {
    super();
  }

  override read(into: Uint8Array): number {
    if (!this.readiness(POLLIN)) return WOULD_BLOCK;
    const piece = this.pieces.shift() ?? new Uint8Array(0);
    into.set(piece.subarray(0, into.length));
    this.putBack(piece.subarray(into.length));
    return Math.min(piece.length, into.length);
  }

  putBack(bytes: Uint8Array): void {
    if (bytes.length > 0) this.pieces.unshift(bytes);
  }

  override available(): number {
    return this.readiness(POLLIN) && (this.pieces.at(0)?.length ?? 0);
  }

  override readiness(interest: number): number {
    if (this.pieces.length > 0 || this.hasEnded) return interest & POLLIN;
    if (!this.isAsking) void this.ask();
    return 0;
  }

  private async ask(): Promise<void> {
    this.isAsking = true;
    const piece = await this.source();
    this.isAsking = false;
    if (piece === null) this.hasEnded = true;
    else if (piece.length > 0) this.pieces.push(piece);
    this.notifyWatchers();
  }
}

/** The most that one write passes on, so that a large one meets back-pressure too. */
const LARGEST_WRITE = 64 * 1024;

export class ForwardedOutput extends Descriptor {
  private awaited: Promise<void> | null = null;

  constructor(
    private readonly streams: MemoryStreams,
    private readonly stream: 1 | 2,
  ) {
    super();
  }

  override write(bytes: Uint8Array): number {
    if (!this.readiness(POLLOUT)) return WOULD_BLOCK;
    this.forward(bytes.subarray(0, LARGEST_WRITE));
    return Math.min(bytes.length, LARGEST_WRITE);
  }

  /** Whether or not there is room. */
  forward(bytes: Uint8Array): void {
    this.streams.output(this.stream, bytes);
  }

  override readiness(interest: number): number {
    const congestion = this.streams.congestion?.(this.stream);
    if (!congestion) return interest & POLLOUT;
    if (congestion !== this.awaited) void (this.awaited = congestion).then(() => this.notifyWatchers());
    return 0;
  }
}

export interface MemoryStreams {
  readonly input: Uint8Array | InputSource;
  /** `bytes` are good only during the call. */
  output(fd: 1 | 2, bytes: Uint8Array): void;
  /** Null if there is room for more output. Otherwise it resolves when there may be. */
  congestion?(fd: 1 | 2): Promise<void> | null;
}

/** Standard input, output and error. */
export function descriptorsOf(streams: MemoryStreams): Descriptor[] {
  const { input } = streams;
  return [
    typeof input === "function" ? new StreamedInput(input) : new GivenInput(input),
    new ForwardedOutput(streams, 1),
    new ForwardedOutput(streams, 2),
  ];
}

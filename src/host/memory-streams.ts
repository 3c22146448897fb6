// Standard streams for a VM inside another program.
import { Descriptor } from "./descriptor.js";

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

export class ForwardedOutput extends Descriptor {
  constructor(private readonly receive: (bytes: Uint8Array) => void) {
    super();
  }

  override write(bytes: Uint8Array): number {
    this.receive(bytes);
    return bytes.length;
  }
}

export interface MemoryStreams {
  readonly input: Uint8Array;
  /** `bytes` are good only during the call. */
  output(fd: 1 | 2, bytes: Uint8Array): void;
}

/** Standard input, output and error. */
export function descriptorsOf(streams: MemoryStreams): Descriptor[] {
  const outputs = ([1, 2] as const).map((fd) => new ForwardedOutput((bytes) => streams.output(fd, bytes)));
  return [new GivenInput(streams.input), ...outputs];
}

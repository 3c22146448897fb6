import type { MemoryStreams } from "../host/memory-streams.js";
import { DalgonaError } from "./errors.js";
import { type CommonOptions, limitOf, type OutputListener } from "./options.js";

export const toBytes = (data: string | Uint8Array): Uint8Array =>
  typeof data === "string" ? new TextEncoder().encode(data) : data;

/** A guest's standard streams. Output goes to the listeners, and is kept where there is none. */
export class Streams implements MemoryStreams {
  readonly input: Uint8Array;
  readonly kept = { stdout: "", stderr: "" };
  private readonly decoders = [1, 2].map(() => new TextDecoder("utf-8", { ignoreBOM: true }));
  private readonly listeners: readonly OutputListener[];
  private readonly limit: number;
  private written = 0;

  constructor(
    options: CommonOptions,
    /** Ends the VM. */
    private readonly stop: (reason: unknown) => void,
  ) {
    this.input = toBytes(options.stdin ?? "");
    this.limit = limitOf(options, "maxOutput");
    this.listeners = [
      options.onStdout ?? ((text) => (this.kept.stdout += text)),
      options.onStderr ?? ((text) => (this.kept.stderr += text)),
    ];
  }

  output(fd: 1 | 2, bytes: Uint8Array): void {
    const allowed = bytes.slice(0, Math.max(0, this.limit - this.written));
    this.written += bytes.length;
    if (allowed.length > 0) this.deliver(fd, this.decoders[fd - 1].decode(allowed, { stream: true }), allowed);
    if (this.written > this.limit)
      this.stop(new DalgonaError("OUTPUT_LIMIT", `Java wrote more output than maxOutput, ${this.limit} bytes`));
  }

  /** Output may end in the middle of a character. */
  end(): void {
    for (const fd of [1, 2] as const) {
      const rest = this.decoders[fd - 1].decode();
      if (rest !== "") this.deliver(fd, rest, new Uint8Array(0));
    }
  }

  private deliver(fd: 1 | 2, text: string, bytes: Uint8Array): void {
    try {
      this.listeners[fd - 1](text, bytes);
    } catch (error) {
      this.stop(error);
    }
  }
}

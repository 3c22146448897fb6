import { aborted } from "./errors.js";
import type { CommonOptions } from "./options.js";
import { Streams } from "./streams/streams.js";

/** The options that can be copied to a worker. The others are its owner's. */
export type Copyable<Options> = Omit<Options, "signal" | "stdin" | "stdout" | "stderr" | "onStdout" | "onStderr">;

export function copyable<Options extends CommonOptions>(options: Options): Copyable<Options> {
  const { signal, stdin, stdout, stderr, onStdout, onStderr, ...others } = options;
  // `process.env` cannot be copied as it is.
  return { ...others, env: options.env && { ...options.env } };
}

/** A program's hold on a VM, wherever that runs: the streams, and the means to stop it. */
export class Owner {
  private readonly controller = new AbortController();
  /** It has the first reason to stop the VM. */
  readonly stopped = this.controller.signal;
  readonly streams: Streams;
  private readonly signal: AbortSignal | undefined;
  private readonly abort = () => this.stop(aborted(this.signal!));

  constructor(options: CommonOptions) {
    this.streams = new Streams(options, (reason) => this.stop(reason));
    this.signal = options.signal;
    if (this.signal?.aborted) this.abort();
    else this.signal?.addEventListener("abort", this.abort);
  }

  stop(reason: unknown): void {
    this.controller.abort(reason);
  }

  /** Calls back once, and at once if the VM has been stopped already. */
  onStop(listener: (reason: unknown) => void): void {
    if (this.stopped.aborted) listener(this.stopped.reason);
    else this.stopped.addEventListener("abort", () => listener(this.stopped.reason));
  }

  /** The VM has ended. Waits for its output to be taken, unless it has been stopped or is meanwhile. */
  async close(ending: { readonly failure?: unknown } = {}): Promise<void> {
    await Promise.race([this.streams.end(ending), new Promise((resolve) => this.onStop(resolve))]);
    this.signal?.removeEventListener("abort", this.abort);
  }
}

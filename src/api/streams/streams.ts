import type { MemoryStreams } from "../../host/memory-streams.js";
import { DalgonaError } from "../errors.js";
import { type CommonOptions, isData, limitOf, type RunResult } from "../options.js";
import { toBytes } from "./bytes.js";
import { type Sink, sinkOf, type Source, sourceOf } from "./given-streams.js";
import { Output, type OutputReader } from "./output.js";

/** A guest's standard streams, on the thread of the program that started it. */
export class Streams implements MemoryStreams {
  readonly input: MemoryStreams["input"];
  readonly outputs: readonly Output[];
  private readonly source: Source | undefined;
  private readonly deliveries: Promise<void>[] = [];
  private readonly limit: number;
  private written = 0;
  private hasEnded = false;

  constructor(
    options: CommonOptions,
    /** Ends the VM. */
    private readonly stop: (reason: unknown) => void,
  ) {
    const { stdin = "" } = options;
    const failInput = (error: unknown) => this.hasEnded || stop(error);
    if (isData(stdin)) this.input = toBytes(stdin);
    else {
      const source = (this.source = sourceOf(stdin, failInput));
      // The guest must not take a failure for the end of its input.
      this.input = () => new Promise((resolve) => void source.read().then(resolve, failInput));
    }
    this.limit = limitOf(options, "maxOutput");
    this.outputs = [new Output(options.onStdout), new Output(options.onStderr)];
    for (const [index, target] of [options.stdout, options.stderr].entries())
      if (target) this.deliveries.push(deliver(this.outputs[index].reader(), sinkOf(target, stop)).catch(stop));
  }

  get kept(): Pick<RunResult, "stdout" | "stderr"> {
    return { stdout: this.outputs[0].keptText, stderr: this.outputs[1].keptText };
  }

  output(fd: 1 | 2, bytes: Uint8Array): void {
    if (this.hasEnded) return;
    const allowed = bytes.subarray(0, Math.max(0, this.limit - this.written));
    this.written += bytes.length;
    if (allowed.length > 0) this.guarded(() => this.outputs[fd - 1].write(allowed));
    if (this.written > this.limit)
      this.stop(new DalgonaError("OUTPUT_LIMIT", `Java wrote more output than maxOutput, ${this.limit} bytes`));
  }

  congestion(fd: 1 | 2): Promise<void> | null {
    return this.outputs[fd - 1].congestion;
  }

  /** Resolves once the caller's streams have taken all the output, or have failed. */
  async end(ending: { readonly failure?: unknown }): Promise<void> {
    if (!this.hasEnded) {
      this.hasEnded = true;
      this.source?.close();
      for (const output of this.outputs) this.guarded(() => output.end(ending));
    }
    await Promise.all(this.deliveries);
  }

  /** A listener may throw. */
  private guarded(action: () => void): void {
    try {
      action();
    } catch (error) {
      this.stop(error);
    }
  }
}

async function deliver(reader: OutputReader, sink: Sink): Promise<void> {
  try {
    for (let bytes; (bytes = await reader.read());) await sink.write(bytes);
  } finally {
    sink.release();
  }
}

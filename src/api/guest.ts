import type { Routine } from "../control/routine.js";
import { type Embedder, Vm } from "../vm/vm.js";
import { aborted, crashed } from "./errors.js";
import type { CommonOptions } from "./options.js";
import { Streams } from "./output.js";
import type { Platform } from "./platform.js";
import type { Surroundings } from "./surroundings.js";

const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

/** Calls back after `ms`, which may be `Infinity`, and keeps the program alive until then or until it is cancelled. */
export function setDeadline(ms: number, callback: () => void): () => void {
  const timer = setInterval(() => ms <= LONGEST_TIMEOUT_MS && callback(), Math.min(ms, LONGEST_TIMEOUT_MS));
  return () => clearInterval(timer);
}

/** A VM's life inside another program, from before its start to the release of all that it held. */
export class Guest {
  readonly streams: Streams;
  /** Why it was stopped from outside, if it was. The first reason stands. */
  stopped: { readonly reason: unknown } | null = null;
  private vm: Vm | null = null;

  constructor(
    private readonly platform: Platform,
    private readonly options: CommonOptions,
    private readonly onStop?: (reason: unknown) => void,
  ) {
    this.streams = new Streams(options, (reason) => this.stop(reason));
  }

  stop(reason: unknown): void {
    this.stopped ??= { reason };
    this.vm?.scheduler.stop();
    this.onStop?.(this.stopped.reason);
  }

  /** Runs `main` as `Vm.run` does, and closes the host afterwards. Rejects with the reason if the VM is stopped. */
  async run(
    { host, vmOptions, cache, snapshot: given }: Surroundings,
    embedder: Embedder,
    main: (vm: Vm) => Routine<number>,
  ): Promise<number> {
    const { signal } = this.options;
    const abort = () => this.stop(aborted(signal!));
    signal?.addEventListener("abort", abort);
    if (signal?.aborted) abort();
    let status = 0;
    try {
      const parts = { host, options: vmOptions, core: this.platform.core };
      const snapshot = this.stopped ? undefined : (given ?? (await this.platform.snapshotFor?.(parts)));
      if (!this.stopped) {
        const vm = (this.vm = new Vm({ ...parts, snapshot, cache, embedder }));
        status = await vm.run(() => main(vm));
      }
    } catch (error) {
      this.stop(crashed(error));
    }
    signal?.removeEventListener("abort", abort);
    this.vm?.image.close();
    this.vm = null;
    host.close();
    this.streams.end();
    if (this.stopped) throw this.stopped.reason;
    return status;
  }
}

import type { Routine } from "../control/routine.js";
import { orElse } from "../host/host-error.js";
import type { NativeEnv } from "../natives/env.js";
import { SignalDispatcher } from "../natives/jdk/internal/misc/signal.js";
import { threadDump } from "../natives/sun/management/thread-dump.js";
import { AttachListener } from "./attach/attach-listener.js";
import { removeIfThere } from "./attach/files.js";
import { publishPerfData } from "./attach/perf-data.js";

/** A run that ends sooner is gone before any tool could list it, and so is spared the files. */
const PUBLISH_AFTER_MS = 150;

/** How the outside looks into a VM: `SIGQUIT`, and for one that has a process to itself, the JDK's tools. */
export class Doors {
  private readonly listener: AttachListener | null;
  private readonly isKnownToTools: boolean;
  private perfDataPath: string | null = null;
  private isOpen = false;
  private wasKnockedAt = false;

  /** From here on `SIGQUIT` does not end the process. */
  constructor(private readonly env: NativeEnv) {
    const { flags, command } = env.options;
    // The Windows library's tools attach by starting a thread of HotSpot's in the process.
    this.isKnownToTools = command !== undefined && !env.image.isWindows;
    this.listener = this.isKnownToTools && !flags.DisableAttachMechanism ? new AttachListener(env) : null;
    if (!flags.ReduceSignalUsage) env.host.processes.onSignal("SIGQUIT", () => this.answerQuit());
  }

  /** Once the library has booted. */
  *open(): Routine {
    const { env } = this;
    const { flags } = env.options;
    this.isOpen = true;
    if (this.wasKnockedAt) this.answerQuit();
    if (this.listener && (flags.StartAttachListener || flags.ReduceSignalUsage)) yield* this.listener.start();
    if (this.isKnownToTools && flags.UsePerfData && !flags.PerfDisableSharedMem)
      env.host.setTimer(PUBLISH_AFTER_MS, () => (this.perfDataPath = orElse(() => publishPerfData(env), null)));
  }

  close(): void {
    this.listener?.stop();
    if (this.perfDataPath) removeIfThere(this.env.host, this.perfDataPath);
  }

  private answerQuit(): void {
    const { env, listener } = this;
    if (!this.isOpen) this.wasKnockedAt = true;
    else if (listener?.isAskedFor) env.state(SignalDispatcher).thread.post(() => listener.start());
    else env.host.print(1, threadDump(env, { withSynchronizers: env.options.flags.PrintConcurrentLocks }));
  }
}

import { setDeadline } from "./deadline.js";
import { DalgonaError, describeValue, timedOut } from "./errors.js";
import { limitOf, type RunOptions, type RunResult } from "./options.js";
import { Owner } from "./owner.js";
import type { Signal } from "./running-java.js";

export const SIGNALS: Readonly<Record<Signal, number>> = { SIGHUP: 1, SIGINT: 2, SIGKILL: 9, SIGTERM: 15 };

export type Exit = Pick<RunResult, "exitCode" | "files">;

/** The status that a shell reports for a process that a signal has ended. */
export const statusAfter = (signal: Signal): number => 128 + SIGNALS[signal];

class Killed {
  constructor(readonly signal: Signal) {}
}

/** One run of a program, as its owner sees it. There is a time limit for starting and compiling, and then one for the program. */
export class Run extends Owner {
  readonly result: Promise<RunResult>;
  private readonly options: RunOptions;
  private cancelDeadline = () => {};
  private deliver: ((signal: Signal) => void) | null = null;
  private hasExited = false;

  /** `execute` runs the VM somewhere, and must settle soon after the run is stopped. */
  constructor(options: RunOptions, execute: (run: Run) => Promise<Exit>) {
    super(options);
    this.options = { ...options };
    this.result = this.supervise(execute);
  }

  vmStarts(): void {
    this.limit("compileTimeoutMs", this.options.source ? "Compiling" : "Starting Java");
  }

  /** From now on, `deliver` brings it a signal. */
  programStarts(deliver: (signal: Signal) => void): void {
    this.deliver = deliver;
    this.limit("timeoutMs", "Java");
  }

  kill(signal: Signal = "SIGTERM"): void {
    if (!Object.hasOwn(SIGNALS, signal))
      throw new TypeError(`The signal must be one of ${Object.keys(SIGNALS).join(", ")}, not ${describeValue(signal)}`);
    if (this.hasExited && signal !== "SIGKILL") return;
    if (this.deliver && signal !== "SIGKILL") this.deliver(signal);
    else this.stop(new Killed(signal));
  }

  private async supervise(execute: (run: Run) => Promise<Exit>): Promise<RunResult> {
    const { stopped, streams } = this;
    const exit = await execute(this).catch((error: unknown) => void this.stop(error));
    [this.hasExited, this.deliver] = [true, null];
    const hasFailed = () => stopped.aborted && !(stopped.reason instanceof Killed);
    await this.close(hasFailed() ? { failure: stopped.reason } : {});
    this.cancelDeadline();
    const reason: unknown = stopped.reason;
    if (hasFailed()) throw reason instanceof DalgonaError ? Object.assign(reason, streams.kept) : reason;
    const { exitCode, files } = exit ?? { exitCode: statusAfter((reason as Killed).signal), files: {} };
    return { exitCode, ...streams.kept, files };
  }

  private limit(name: "timeoutMs" | "compileTimeoutMs", what: string): void {
    const ms = limitOf(this.options, name);
    this.cancelDeadline();
    this.cancelDeadline = setDeadline(ms, () => this.stop(timedOut(ms, what)));
  }
}

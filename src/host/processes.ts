import type { Descriptor } from "./descriptor.js";

export interface SpawnRequest {
  /** Looked up on this process's `PATH` if it has no slash. On Windows it is the whole command line, without `args`. */
  readonly program: string;
  readonly args: readonly string[];
  /** Null inherits, as for `directory`. */
  readonly environment: ReadonlyMap<string, string> | null;
  readonly directory: string | null;
  /** The child's standard input, output and error. Null asks for a pipe. */
  readonly streams: readonly (Descriptor | null)[];
  /** Sends standard error wherever standard output goes. */
  readonly mergeErrors: boolean;
}

export interface Child {
  readonly pid: number;
  /** This process's end of each pipe that was asked for. */
  readonly pipes: readonly (Descriptor | null)[];
  /** On Windows, the process's handle, which is readable once it has ended. */
  readonly handle?: Descriptor;
}

export interface ProcessStatus {
  /** -1 if unknown, as for `cpuTimeMs`. */
  readonly parent: number;
  /** Milliseconds since 1970, or 0 if unknown. With the pid it identifies a process. */
  readonly startTime: number;
  readonly cpuTimeMs: number;
}

export interface Command {
  readonly executable: string | null;
  readonly argv: readonly string[];
  readonly uid: number;
}

export type SignalAction = "default" | "ignore" | (() => void);

/** Child processes, other processes, and signals. A signal is named as in `SIGTERM`. */
export interface Processes {
  /** The child gets no descriptor but its three streams. */
  spawn(request: SpawnRequest): Promise<Child>;
  /** Runs a shell command with this process's standard streams. Nothing else happens until it ends. */
  runShell(command: string): void;
  /** A child's exit status, or 128 plus the signal that ended it. Null if it is no child, or has been reaped. */
  waitFor(pid: number, reap: boolean): Promise<number> | null;
  /** Every process that this one can see. */
  list(): number[];
  /** Null if there is no such process. */
  status(pid: number): ProcessStatus | null;
  command(pid: number): Command | null;
  kill(pid: number, signal: string): void;
  /** Sets what this process does on a signal. */
  onSignal(signal: string, action: SignalAction): void;
  /** Whether the process was started with the signal ignored, as `nohup` does with `SIGHUP`. */
  wasIgnored(signal: string): boolean;
}

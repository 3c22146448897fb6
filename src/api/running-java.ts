/// <reference lib="esnext.disposable" preserve="true" />
import type { RunResult } from "./options.js";

export type Signal = "SIGHUP" | "SIGINT" | "SIGKILL" | "SIGTERM";

/** A program that is running. Its streams are Node's in Node, and the web's in a browser. */
export interface RunningJava<Writable, Readable> extends Disposable, AsyncDisposable {
  readonly stdin: Writable;
  /** Until this is first asked for, the output is kept for the result. From then on, Java waits for its reader. */
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** What `runJava` would give. */
  wait(): Promise<RunResult>;
  /** The default, SIGTERM, lets the shutdown hooks run. SIGKILL ends the VM at once. */
  kill(signal?: Signal): void;
}

// The package's entry point in Node.
import { PassThrough, Readable, type Writable } from "node:stream";
import type { Jvm, JvmOptions } from "../calls/types.js";
import { startJvm } from "../create-jvm.js";
import { checkNoInput, handleOf } from "../java-process.js";
import { checkRunOptions, isSandboxed, type RunOptions, type RunResult } from "../options.js";
import { runHere } from "../run-java.js";
import type { RunningJava } from "../running-java.js";
import type { OutputReader } from "../streams/output.js";
import { nodePlatform } from "./node-platform.js";
import { runInWorker } from "./run-in-worker.js";
import { StartQueue } from "./start-queue.js";

export { JavaException } from "../calls/java-exception.js";
export type {
  AsyncView,
  Callback,
  JavaArgument,
  JavaObject,
  JavaType,
  Jvm,
  JvmOptions,
  ToJsOptions,
} from "../calls/types.js";
export { DalgonaError, type ErrorCode } from "../errors.js";
export type { CommonOptions, Folder, OutputListener, RunOptions, RunResult, Size } from "../options.js";
export type { Signal } from "../running-java.js";
export { javaEnv, type JavaEnvOptions, spawnJava } from "./spawn-java.js";

export type JavaProcess = RunningJava<Writable, Readable>;

/** All runs share it, as they do the processors. It holds nothing of any VM. */
const starts = new StartQueue();

const start = (options: RunOptions) =>
  isSandboxed(options) ? runInWorker(starts, options) : runHere(nodePlatform(), options);

/** Runs a jar, a main class, a module or a source file in a VM of its own. */
export async function runJava(options: RunOptions): Promise<RunResult> {
  checkRunOptions(options);
  return start(options).result;
}

/** Starts what `runJava` would run, and gives a handle on it at once. */
export function startJava(options: Omit<RunOptions, "stdin">): JavaProcess {
  checkRunOptions(options);
  checkNoInput(options);
  const stdin = new PassThrough();
  return handleOf(start({ ...options, stdin }), stdin, toReadable);
}

/** It holds nothing back that a failure would discard, and `wait` reports the failure if nothing else listens. */
function toReadable(reader: OutputReader): Readable {
  return new Readable({
    highWaterMark: 0,
    read() {
      reader.read().then(
        (bytes) => this.push(bytes),
        (error: Error) => this.destroy(error),
      );
    },
    destroy(error, done) {
      reader.cancel();
      done(error);
    },
  }).on("error", () => {});
}

/** Starts a VM whose classes JavaScript can call. */
export async function createJvm(options: JvmOptions = {}): Promise<Jvm> {
  return startJvm(nodePlatform(), options);
}

// The package's entry point in Node.
import type { Jvm, JvmOptions } from "../calls/types.js";
import { startJvm } from "../create-jvm.js";
import { checkRunOptions, isSandboxed, type RunOptions, type RunResult } from "../options.js";
import { runProgram } from "../run-java.js";
import { nodePlatform } from "./node-platform.js";
import { runInWorker } from "./run-in-worker.js";
import { StartQueue } from "./start-queue.js";

export { JavaException } from "../calls/java-exception.js";
export type { AsyncView, Callback, JavaArgument, JavaObject, JavaType, Jvm, JvmOptions } from "../calls/types.js";
export { DalgonaError, type ErrorCode } from "../errors.js";
export type { CommonOptions, OutputListener, RunOptions, RunResult, Size } from "../options.js";
export { javaEnv, type JavaEnvOptions, spawnJava } from "./spawn-java.js";

/** All runs share it, as they do the processors. It holds nothing of any VM. */
const starts = new StartQueue();

/** Runs a jar, a main class or a source file in a VM of its own. */
export async function runJava(options: RunOptions): Promise<RunResult> {
  checkRunOptions(options);
  return isSandboxed(options) ? runInWorker(starts, options) : runProgram(nodePlatform(), options);
}

/** Starts a VM whose classes JavaScript can call. */
export async function createJvm(options: JvmOptions = {}): Promise<Jvm> {
  return startJvm(nodePlatform(), options);
}

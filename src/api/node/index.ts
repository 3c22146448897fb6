// The package's entry point in Node.
import type { RunOptions, RunResult } from "../options.js";
import { runProgram } from "../run-java.js";
import { nodePlatform } from "./node-platform.js";

export { DalgonaError, type ErrorCode } from "../errors.js";
export type { CommonOptions, OutputListener, RunOptions, RunResult, Size } from "../options.js";

/** Runs a jar, a main class or a source file in a VM of its own. */
export async function runJava(options: RunOptions): Promise<RunResult> {
  return runProgram(nodePlatform(), options);
}

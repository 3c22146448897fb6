// The package's entry point in a browser.
import { DalgonaError } from "../errors.js";
import { checkRunOptions, type RunOptions as PortableRunOptions, type RunResult } from "../options.js";
import { RunTimer } from "../run-java.js";
import { copyable, JavaWorker } from "./java-worker.js";
import { type PageOptions, withoutPageOptions } from "./options.js";

export { DalgonaError, type ErrorCode } from "../errors.js";
export type { CommonOptions, OutputListener, RunResult, Size } from "../options.js";
export type { PageOptions, Progress } from "./options.js";

export type RunOptions = PortableRunOptions & PageOptions;

/** Runs a jar, a main class or a source file in a VM of its own, in a Web Worker. */
export function runJava(options: RunOptions): Promise<RunResult> {
  return new Promise((resolve, reject) => {
    const portable = withoutPageOptions(options);
    checkRunOptions(portable);
    let timer: RunTimer | undefined;
    let result: RunResult | undefined;
    const worker: JavaWorker = new JavaWorker(options, {
      report(report) {
        if (report.kind === "loaded") timer = new RunTimer(portable, (reason) => worker.stop(reason));
        if (report.kind === "compiled") timer!.programStarts();
        if (report.kind !== "finished") return;
        result = report.result;
        worker.stop(null);
      },
      stopped(reason) {
        timer?.cancel();
        const output = worker.streams.kept;
        if (result) resolve({ ...result, ...output });
        else reject(reason instanceof DalgonaError ? Object.assign(reason, output) : reason);
      },
    });
    worker.start({ kind: "run", options: copyable(portable) });
  });
}

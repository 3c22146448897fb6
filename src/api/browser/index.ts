// The package's entry point in a browser.
import { JVM_RULES } from "../create-jvm.js";
import { DalgonaError } from "../errors.js";
import { checkOptions, checkRunOptions, type RunOptions as PortableRunOptions, type RunResult } from "../options.js";
import { RunTimer } from "../run-java.js";
import { PageSide } from "./calls/page-side.js";
import type { Jvm, JvmOptions } from "./calls/types.js";
import { copyable, JavaWorker } from "./java-worker.js";
import { type PageOptions, withoutPageOptions } from "./options.js";

export { JavaException } from "../calls/java-exception.js";
export type { AsyncView, Callback, JavaArgument } from "../calls/types.js";
export { DalgonaError, type ErrorCode } from "../errors.js";
export type { CommonOptions, OutputListener, RunResult, Size } from "../options.js";
export type { JavaObject, JavaType, Jvm, JvmOptions } from "./calls/types.js";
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
        if (report.kind === "started") timer!.programStarts();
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

/** Starts a VM in a Web Worker, whose classes the page can call. */
export function createJvm(options: JvmOptions = {}): Promise<Jvm> {
  return new Promise((resolve, reject) => {
    const portable = withoutPageOptions(options);
    checkOptions(portable, JVM_RULES);
    const { natives = {}, ...common } = portable;
    const {
      maxOutput = Infinity,
      onStdout = (text) => console.log(text.replace(/\n$/, "")),
      onStderr = (text) => console.error(text.replace(/\n$/, "")),
    } = options;
    const worker = new JavaWorker(
      { ...options, maxOutput, onStdout, onStderr },
      {
        report(report) {
          if (report.kind === "peer") side.peer.receive(report.message);
          if (report.kind !== "loaded") return;
          side.peer.request("start", ...Object.entries(natives)).then(
            () => resolve(side.createJvm()),
            (error) => worker.stop(error),
          );
        },
        stopped(reason) {
          side.peer.end(reason);
          reject(reason);
        },
      },
    );
    const side: PageSide = new PageSide(worker, options.timeoutMs ?? Infinity);
    worker.start({ kind: "serve", options: copyable(common) });
  });
}

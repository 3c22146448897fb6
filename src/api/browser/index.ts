// The package's entry point in a browser.
import { JVM_RULES } from "../create-jvm.js";
import { checkNoInput, handleOf } from "../java-process.js";
import {
  checkOptions,
  checkRunOptions,
  type CommonOptions,
  type RunOptions as PortableRunOptions,
  type RunResult,
  withLibraryDefaults,
} from "../options.js";
import { copyable, Owner } from "../owner.js";
import { Run } from "../run.js";
import type { RunningJava } from "../running-java.js";
import type { OutputReader } from "../streams/output.js";
import { PageSide } from "./calls/page-side.js";
import type { Jvm, JvmOptions } from "./calls/types.js";
import { JavaWorker } from "./java-worker.js";
import { type PageOptions, withoutPageOptions } from "./options.js";

export { JavaException } from "../calls/java-exception.js";
export type { AsyncView, Callback, JavaArgument, ToJsOptions } from "../calls/types.js";
export { DalgonaError, type ErrorCode } from "../errors.js";
export type { CommonOptions, Folder, OutputListener, RunResult, Size } from "../options.js";
export type { Signal } from "../running-java.js";
export type { JavaObject, JavaType, Jvm, JvmOptions } from "./calls/types.js";
export type { PageOptions, Progress } from "./options.js";

export type RunOptions = PortableRunOptions & PageOptions;

export type JavaProcess = RunningJava<WritableStream<string | Uint8Array>, ReadableStream<Uint8Array>>;

function checked<Options extends RunOptions | JvmOptions>(options: Options, check: (options: CommonOptions) => void) {
  const portable = withoutPageOptions(options);
  check(portable);
  if (options.host === "node") throw new TypeError('The option host: "node" works only in Node');
  return portable;
}

function start(portable: PortableRunOptions, page: PageOptions): Run {
  return new Run(
    portable,
    (run) =>
      new Promise((resolve, reject) => {
        run.onStop(reject);
        const worker: JavaWorker = new JavaWorker(run, page, { kind: "run", options: copyable(portable) }, (report) => {
          if (report.kind === "loaded") run.vmStarts();
          if (report.kind === "started") run.programStarts((signal) => worker.post({ kind: "signal", signal }));
          if (report.kind !== "finished") return;
          worker.end();
          resolve(report.exit);
        });
      }),
  );
}

/** Runs a jar, a main class, a module or a source file in a VM of its own, in a Web Worker. */
export async function runJava(options: RunOptions): Promise<RunResult> {
  return start(checked(options, checkRunOptions), options).result;
}

/** Starts what `runJava` would run, and gives a handle on it at once. */
export function startJava(options: Omit<RunOptions, "stdin">): JavaProcess {
  const portable = checked(options, checkRunOptions);
  checkNoInput(portable);
  // A first write does not wait for Java to read.
  const { readable, writable } = new TransformStream<string | Uint8Array>({}, undefined, { highWaterMark: 1 });
  return handleOf(start({ ...portable, stdin: readable }, options), writable, toReadable);
}

function toReadable(reader: OutputReader): ReadableStream<Uint8Array> {
  const pull = async (controller: ReadableStreamDefaultController<Uint8Array>) => {
    const bytes = await reader.read();
    if (bytes) controller.enqueue(bytes);
    else controller.close();
  };
  return new ReadableStream({ pull, cancel: () => reader.cancel() }, { highWaterMark: 0 });
}

/** Starts a VM in a Web Worker, whose classes the page can call. */
export function createJvm(options: JvmOptions = {}): Promise<Jvm> {
  return new Promise((resolve, reject) => {
    const { natives = {}, ...common } = checked(options, (given) => checkOptions(given, JVM_RULES));
    const print = (fd: 1 | 2, text: string) => console[fd === 1 ? "log" : "error"](text.replace(/\n$/, ""));
    const owner = new Owner(withLibraryDefaults(common, print));
    const worker = new JavaWorker(owner, options, { kind: "serve", options: copyable(common) }, (report) => {
      if (report.kind === "peer") side.peer.receive(report.message);
      if (report.kind !== "loaded") return;
      side.peer.request("start", ...Object.entries(natives)).then(
        () => resolve(side.createJvm()),
        (error) => owner.stop(error),
      );
    });
    const side: PageSide = new PageSide(worker, options.timeoutMs ?? Infinity);
    owner.onStop((reason) => {
      side.peer.end(reason);
      reject(reason);
      void owner.close();
    });
  });
}

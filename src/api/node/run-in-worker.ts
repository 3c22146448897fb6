import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { INSTALLATION } from "../../installation/installation.js";
import { MB } from "../../memory/address-map.js";
import { aborted, crashed, DalgonaError } from "../errors.js";
import { limitOf, type RunOptions, type RunResult } from "../options.js";
import { Streams } from "../output.js";
import { RunTimer } from "../run-java.js";
import type { StartQueue } from "./start-queue.js";
import { WORKER_BUNDLE, type WorkerMessage } from "./worker-messages.js";

/** For the VM's own JavaScript objects. Interned strings are kept there too, so the Java heap's size is added. */
const JAVASCRIPT_HEAP_MB = 512;

export async function runInWorker(queue: StartQueue, options: RunOptions): Promise<RunResult> {
  // The caller may change what it gave while the run waits.
  const { signal, onStdout, onStderr, ...data } = options;
  const copy = { ...structuredClone(data), signal, onStdout, onStderr };
  const endTurn = await queue.turn(signal);
  return supervise(copy, endTurn).finally(endTurn);
}

/** The worker is ended from here, so the limits hold whatever the guest has done to its VM. */
function supervise(options: RunOptions, onStart: () => void): Promise<RunResult> {
  const { signal, onStdout, onStderr, ...workerData } = options;
  if (signal?.aborted) return Promise.reject(aborted(signal));
  return new Promise((resolve, reject) => {
    const worker = new Worker(join(INSTALLATION, "dist", WORKER_BUNDLE), {
      workerData,
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: JAVASCRIPT_HEAP_MB + limitOf(options, "maxHeap") / MB },
    });
    let hasEnded = false;
    const end = () => {
      hasEnded = true;
      timer.cancel();
      signal?.removeEventListener("abort", abort);
      void worker.terminate();
    };
    const fail = (reason: unknown) => {
      if (hasEnded) return;
      end();
      reject(reason instanceof DalgonaError ? Object.assign(reason, streams.kept) : reason);
    };
    const abort = () => fail(aborted(signal!));
    const streams = new Streams({ ...workerData, onStdout, onStderr }, fail);
    const timer = new RunTimer(options, fail);
    signal?.addEventListener("abort", abort);
    worker.on("error", (error) => fail(crashed(error)));
    worker.on("exit", () => fail(crashed("its thread ended")));
    worker.on("message", (message: WorkerMessage) => {
      if (hasEnded) return;
      switch (message.kind) {
        case "started":
          onStart();
          return timer.programStarts();
        case "output":
          return streams.output(message.fd, message.bytes);
        case "failed":
          return fail(errorOf(message));
        case "ended":
          streams.end();
          end();
          resolve({ exitCode: message.exitCode, ...streams.kept, files: message.files });
      }
    });
  });
}

function errorOf({ code, message }: WorkerMessage & { kind: "failed" }): Error {
  if (code === "Error") return new Error(message);
  return code === "TypeError" ? new TypeError(message) : new DalgonaError(code, message);
}

import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { INSTALLATION } from "../../installation/installation.js";
import { MB } from "../../memory/address-map.js";
import { crashed, DalgonaError } from "../errors.js";
import { limitOf, type RunOptions } from "../options.js";
import { copyable } from "../owner.js";
import { type Exit, Run } from "../run.js";
import { StreamServer, wholeInputOf } from "../streams/remote-streams.js";
import type { StartQueue } from "./start-queue.js";
import { type OwnerMessage, WORKER_SCRIPT, type WorkerData, type WorkerMessage } from "./worker-messages.js";

/** For the VM's own JavaScript objects. Interned strings are kept there too, so the Java heap's size is added. */
const JAVASCRIPT_HEAP_MB = 512;

export function runInWorker(queue: StartQueue, options: RunOptions): Run {
  return new Run(options, async (run) => {
    // The caller may change what it gave while the run waits.
    const data = { options: structuredClone(copyable(options)), input: wholeInputOf(run.streams) };
    const endTurn = await queue.turn(run.stopped);
    return supervise(run, data, endTurn).finally(endTurn);
  });
}

/** The worker is ended from here, so the limits hold whatever the guest has done to its VM. */
async function supervise(run: Run, workerData: WorkerData, onStart: () => void): Promise<Exit> {
  const { options } = workerData;
  run.stopped.throwIfAborted();
  run.vmStarts();
  const worker = new Worker(join(INSTALLATION, "dist", WORKER_SCRIPT), {
    workerData,
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: JAVASCRIPT_HEAP_MB + limitOf(options, "maxHeap") / MB },
  });
  const post = (message: OwnerMessage) => worker.postMessage(message);
  const streams = new StreamServer(run.streams, run.stopped, post);
  try {
    return await new Promise((resolve, reject) => {
      run.onStop(reject);
      worker.on("error", (error) => reject(crashed(error)));
      worker.on("exit", () => reject(crashed("its thread ended")));
      worker.on("message", (message: WorkerMessage) => {
        if (run.stopped.aborted) return;
        switch (message.kind) {
          case "started":
            onStart();
            return run.programStarts((signal) => post({ kind: "signal", signal }));
          case "failed":
            return reject(errorOf(message));
          case "ended":
            return resolve(message);
          default:
            streams.receive(message);
        }
      });
    });
  } finally {
    const terminated = worker.terminate();
    // No folder may change after the run's end.
    if (options.folders) await terminated;
  }
}

function errorOf({ code, message }: WorkerMessage & { kind: "failed" }): Error {
  if (code === "Error") return new Error(message);
  return code === "TypeError" ? new TypeError(message) : new DalgonaError(code, message);
}

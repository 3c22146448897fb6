// A worker thread that runs one program in the sandbox.
import { parentPort, workerData } from "node:worker_threads";
import { DalgonaError } from "../errors.js";
import { executeProgram } from "../run-java.js";
import type { Signal } from "../running-java.js";
import { WorkerStreams } from "../streams/remote-streams.js";
import { nodePlatform } from "./node-platform.js";
import type { OwnerMessage, WorkerData, WorkerMessage } from "./worker-messages.js";

const BATCH_MS = 2;

const post = (message: WorkerMessage) => parentPort!.postMessage(message);

async function run({ options, input }: WorkerData): Promise<WorkerMessage> {
  const streams = new WorkerStreams(input, BATCH_MS, post);
  let deliver: (signal: Signal) => void;
  const programStarts = (deliverer: typeof deliver) => {
    deliver = deliverer;
    post({ kind: "started" });
  };
  parentPort!.on("message", (message: OwnerMessage) =>
    message.kind === "signal" ? deliver(message.signal) : streams.receive(message),
  );
  try {
    return { kind: "ended", ...(await executeProgram(nodePlatform(), options, { streams, programStarts })) };
  } catch (error) {
    const code = error instanceof DalgonaError ? error.code : error instanceof TypeError ? "TypeError" : "Error";
    return { kind: "failed", code, message: (error as Error).message };
  } finally {
    streams.flush();
  }
}

void run(workerData as WorkerData).then(post);

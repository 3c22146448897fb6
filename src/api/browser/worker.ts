// The Web Worker that holds one VM. It lies in the same folder as the class library's pieces.
import { executeProgram } from "../run-java.js";
import type { Signal } from "../running-java.js";
import { WorkerStreams } from "../streams/remote-streams.js";
import { browserPlatform } from "./browser-platform.js";
import type { Peer } from "./calls/peer.js";
import { WorkerSide } from "./calls/worker-side.js";
import type { Stage } from "./manifest.js";
import { copyError, type Order, type Report, type Start, type Task } from "./messages.js";
import { PieceStore } from "./piece-store.js";

/** A message for each write could keep the page busy. */
const BATCH_MS = 20;

function lastStageOf({ kind, options }: Task): Stage {
  if (kind === "serve") return "index";
  return options.source === undefined ? "boot" : "compiler";
}

async function work({ manifest, base, task, input }: Start): Promise<void> {
  const streams = new WorkerStreams(input, BATCH_MS, (report) => postMessage(report));
  const send = (report: Report) => {
    streams.flush();
    postMessage(report);
  };
  let peer: Peer;
  let deliver: (signal: Signal) => void;
  addEventListener("message", ({ data }: MessageEvent<Order>) => {
    if (data.kind === "peer") peer.receive(data.message);
    else if (data.kind === "signal") deliver(data.signal);
    else streams.receive(data);
  });
  const store = new PieceStore(
    new URL(".", location.href),
    (progress) => send({ kind: "progress", progress }),
    !manifest.isLocal,
  );
  try {
    const platform = await browserPlatform(manifest, store, lastStageOf(task), base);
    send({ kind: "loaded" });
    if (task.kind === "serve") {
      ({ peer } = new WorkerSide(platform, task.options, streams, (message) => send({ kind: "peer", message })));
      return;
    }
    const programStarts = (deliverer: typeof deliver) => {
      deliver = deliverer;
      send({ kind: "started" });
    };
    const exit = await executeProgram(platform, task.options, { streams, programStarts });
    await store.flush();
    send({ kind: "finished", exit });
  } catch (error) {
    send({ kind: "failed", error: copyError(error) });
  }
}

addEventListener("message", ({ data }: MessageEvent<Start>) => void work(data), { once: true });

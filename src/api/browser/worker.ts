// The Web Worker that holds one VM. It lies in the same folder as the class library's pieces.
import { runProgram } from "../run-java.js";
import { browserPlatform } from "./browser-platform.js";
import type { PeerMessage } from "./calls/peer.js";
import { WorkerSide } from "./calls/worker-side.js";
import { STAGES } from "./manifest.js";
import { copyError, type Start } from "./messages.js";
import { PieceStore } from "./piece-store.js";
import { Reporter } from "./reporter.js";

async function work({ manifest, base, task }: Start): Promise<void> {
  const reporter = new Reporter();
  const store = new PieceStore(
    new URL(".", location.href),
    (progress) => reporter.send({ kind: "progress", progress }),
    !manifest.isLocal,
  );
  try {
    const compiles = task.kind === "run" && task.options.source !== undefined;
    const platform = await browserPlatform(manifest, store, compiles ? STAGES : ["boot"], base);
    reporter.send({ kind: "loaded" });
    const options = { ...task.options, ...reporter.listeners };
    if (task.kind === "serve") {
      const { peer } = new WorkerSide(platform, options, (message) => reporter.send({ kind: "peer", message }));
      return addEventListener("message", ({ data }: MessageEvent<PeerMessage>) => peer.receive(data));
    }
    const result = await runProgram(platform, options, () => reporter.send({ kind: "started" }));
    await store.flush();
    reporter.send({ kind: "finished", result });
  } catch (error) {
    reporter.send({ kind: "failed", error: copyError(error) });
  }
}

addEventListener("message", ({ data }: MessageEvent<Start>) => void work(data), { once: true });

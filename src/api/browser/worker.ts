// The Web Worker that holds one VM. It lies in the same folder as the class library's pieces.
import { runProgram } from "../run-java.js";
import { browserPlatform } from "./browser-platform.js";
import { STAGES } from "./manifest.js";
import { copyError, type Start } from "./messages.js";
import { PieceStore } from "./piece-store.js";
import { Reporter } from "./reporter.js";

async function work({ manifest, base, task }: Start): Promise<void> {
  const reporter = new Reporter();
  const store = new PieceStore(new URL(".", location.href), (progress) =>
    reporter.send({ kind: "progress", progress }),
  );
  try {
    const platform = await browserPlatform(manifest, store, task.options.source ? STAGES : ["boot"], base);
    reporter.send({ kind: "loaded" });
    const options = { ...task.options, ...reporter.listeners };
    const result = await runProgram(platform, options, () => reporter.send({ kind: "compiled" }));
    await store.flush();
    reporter.send({ kind: "finished", result });
  } catch (error) {
    reporter.send({ kind: "failed", error: copyError(error) });
  }
}

addEventListener("message", ({ data }: MessageEvent<Start>) => void work(data), { once: true });

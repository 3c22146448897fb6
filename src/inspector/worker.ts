// The Web Worker that holds the inspected VM.
import { browserPlatform } from "../api/browser/browser-platform.js";
import { PieceStore } from "../api/browser/piece-store.js";
import { crashed, DalgonaError } from "../api/errors.js";
import { Debugger } from "./machine/debugger.js";
import { Launcher } from "./machine/launcher.js";
import type { Command, Report, Start } from "./messages.js";

const send = (report: Report): void => postMessage(report);

function fail(error: unknown): void {
  send({ kind: "failed", message: (error instanceof DalgonaError ? error : crashed(error)).message });
}

async function start({ manifest, pieces, steppingCore }: Start): Promise<Debugger> {
  const store = new PieceStore(new URL(pieces), () => {}, !manifest.isLocal);
  const [platform, core] = await Promise.all([
    browserPlatform(manifest, store, ["boot"], pieces),
    fetch(steppingCore).then(async (response) => WebAssembly.compile(await response.arrayBuffer())),
  ]);
  return new Debugger(new Launcher(platform, core, WARM_UP), send, fail);
}

/** The class file of the snapshots' warm-up program. The build fills it in. */
declare const WARM_UP_BYTES: number[];
const WARM_UP = Uint8Array.from(WARM_UP_BYTES);

let started: Promise<Debugger> | undefined;
addEventListener("message", ({ data }: MessageEvent<Start | Command>) => {
  if ("kind" in data) started!.then((each) => each.obey(data)).catch(fail);
  else (started = start(data)).catch(fail);
});

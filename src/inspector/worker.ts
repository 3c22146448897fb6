// The Web Worker that holds the inspected VM.
import { browserPlatform } from "../api/browser/browser-platform.js";
import { download } from "../api/browser/download.js";
import { PieceStore } from "../api/browser/piece-store.js";
import { crashed, DalgonaError } from "../api/errors.js";
import { captureSnapshot } from "../vm/snapshot/capture.js";
import type { Variant } from "../vm/snapshot/variants.js";
import { Debugger } from "./machine/debugger.js";
import { Launcher } from "./machine/launcher.js";
import type { Command, Report, Start } from "./messages.js";
import { SITE, snapshotName } from "./site.js";

const send = (report: Report): void => postMessage(report);

function fail(error: unknown): void {
  send({ kind: "failed", message: (error instanceof DalgonaError ? error : crashed(error)).message });
}

async function start({ manifest, pieces }: Start): Promise<Debugger> {
  const store = new PieceStore(new URL(pieces), () => {}, !manifest.isLocal);
  const [platform, core] = await Promise.all([
    browserPlatform(manifest, store, "index", pieces),
    fetch(SITE.steppingCore).then(async (response) => WebAssembly.compile(await response.arrayBuffer())),
  ]);
  const snapshotOf = async (variant: Variant) => {
    const make = () => captureSnapshot(platform, variant, WARM_UP);
    const served = () => download(new URL(snapshotName(variant), location.href));
    return (await (manifest.isLocal ? served() : store.keep(JSON.stringify(variant), make))) ?? make();
  };
  return new Debugger(new Launcher(platform, core, snapshotOf), send, fail);
}

/** The class file of the snapshots' warm-up program. The build fills it in. */
declare const WARM_UP_BYTES: number[];
const WARM_UP = Uint8Array.from(WARM_UP_BYTES);

let started: Promise<Debugger> | undefined;
addEventListener("message", ({ data }: MessageEvent<Start | Command>) => {
  if ("kind" in data) started!.then((each) => each.obey(data)).catch(fail);
  else (started = start(data)).catch(fail);
});

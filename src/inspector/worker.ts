// The Web Worker that holds the inspected VM. It starts a second one of itself for the follower.
import { browserPlatform } from "../api/browser/browser-platform.js";
import { download } from "../api/browser/download.js";
import { PieceStore } from "../api/browser/piece-store.js";
import { crashed, DalgonaError } from "../api/errors.js";
import { captureSnapshot } from "../vm/snapshot/capture.js";
import type { Variant } from "../vm/snapshot/variants.js";
import { Debugger } from "./machine/debugger.js";
import { Follower, type Answer, type Order } from "./machine/follower.js";
import { FollowerLink, type StartFollower } from "./machine/follower-link.js";
import { Launcher } from "./machine/launcher.js";
import type { Command, Report, Start } from "./messages.js";
import { SITE, snapshotName } from "./site.js";

const send = (report: Report | Answer): void => postMessage(report);

function fail(error: unknown): void {
  send({ kind: "failed", message: (error instanceof DalgonaError ? error : crashed(error)).message });
}

const followerOf =
  (start: Start): StartFollower =>
  (hear, onFailure) => {
    const worker = new Worker(location.href, { name: "Follower" });
    worker.onerror = (event) => (event.preventDefault(), onFailure());
    worker.onmessage = ({ data }: MessageEvent<Answer | Extract<Report, { kind: "failed" }>>) =>
      data.kind === "failed" ? onFailure() : hear(data);
    worker.postMessage({ ...start, isFollower: true } satisfies Start);
    return (order) => worker.postMessage(order);
  };

async function start(given: Start): Promise<{ obey(message: Command | Order): void }> {
  const { manifest, pieces, isFollower } = given;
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
  const launcher = new Launcher(platform, core, snapshotOf);
  return isFollower
    ? new Follower(launcher, send, fail)
    : new Debugger(launcher, new FollowerLink(followerOf(given)), send, fail);
}

/** The class file of the snapshots' warm-up program. The build fills it in. */
declare const WARM_UP_BYTES: number[];
const WARM_UP = Uint8Array.from(WARM_UP_BYTES);

let started: ReturnType<typeof start> | undefined;
addEventListener("message", ({ data }: MessageEvent<Start | Command | Order>) => {
  if ("kind" in data) started!.then((each) => each.obey(data)).catch(fail);
  else (started = start(data)).catch(fail);
});

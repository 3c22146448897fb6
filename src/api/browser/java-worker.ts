import { crashed, DalgonaError } from "../errors.js";
import type { Owner } from "../owner.js";
import { StreamServer, wholeInputOf } from "../streams/remote-streams.js";
import { download } from "./download.js";
import { type Manifest, MANIFEST_FILE, WORKER_FILE } from "./manifest.js";
import { type Order, type Report, restoreError, type Start, type Task } from "./messages.js";
import type { PageOptions } from "./options.js";

/** The build fills these in. The second is a URL in the folder where the assets are unless an option says otherwise. */
declare const BUILD_ID: string;
declare const DEFAULT_ASSETS: string;

const REMEDY = 'Fill the folder with "npx dalgona web-assets <folder>", and name it in the option "assets".';

/** The worker of one VM. It is ended when its owner stops, whatever it is doing. */
export class JavaWorker {
  private worker: Worker | undefined;
  private hasEnded = false;
  private readonly streams: StreamServer;

  constructor(
    readonly owner: Owner,
    private readonly options: PageOptions,
    task: Task,
    private readonly listener: (report: Report) => void,
  ) {
    this.streams = new StreamServer(owner.streams, owner.stopped, (reply) => this.post(reply));
    owner.onStop(() => this.end());
    if (!this.hasEnded) this.spawn(task).catch((error) => owner.stop(error));
  }

  /** Only after the worker has reported that it is loaded. */
  post(order: Order): void {
    this.worker!.postMessage(order);
  }

  end(): void {
    this.hasEnded = true;
    this.worker?.terminate();
  }

  private async spawn(task: Task): Promise<void> {
    const base = globalThis.document?.baseURI ?? location.href;
    const given = this.options.assets?.toString().replace(/(?<=[^/])$/, "/");
    const manifestUrl = new URL(MANIFEST_FILE, new URL(given ?? DEFAULT_ASSETS, base));
    if (manifestUrl.origin !== location.origin)
      throw new TypeError(
        `The option "assets" must be on the page's origin, since it holds a worker: ${manifestUrl.href}`,
      );
    const manifest = await loadManifest(manifestUrl);
    if (this.hasEnded) return;
    const url = new URL(`${manifest.folder}/${WORKER_FILE}`, manifestUrl);
    const worker = (this.worker = new Worker(url, { name: "Dalgona" }));
    worker.onmessage = ({ data }: MessageEvent<Report>) => this.receive(data);
    worker.onerror = (event) => {
      event.preventDefault();
      this.owner.stop(
        event.message ? crashed(event) : new DalgonaError("NOT_FOUND", `Cannot load ${url.href}. ${REMEDY}`),
      );
    };
    worker.postMessage({ manifest, base, task, input: wholeInputOf(this.owner.streams) } satisfies Start);
  }

  private receive(report: Report): void {
    if (this.hasEnded) return;
    try {
      if (report.kind === "failed") this.owner.stop(restoreError(report.error));
      else if (report.kind === "progress") this.options.onProgress?.(report.progress);
      else if (report.kind === "output" || report.kind === "read") this.streams.receive(report);
      else this.listener(report);
    } catch (error) {
      this.owner.stop(error);
    }
  }
}

async function loadManifest(url: URL): Promise<Manifest> {
  const bytes = await download(url, { cache: "no-cache" });
  if (bytes === null) throw new DalgonaError("NOT_FOUND", `Cannot find ${url.href}. ${REMEDY}`);
  const manifest = (await new Response(bytes).json().catch(() => null)) as Manifest | null;
  if (manifest?.build === BUILD_ID) return manifest;
  throw new DalgonaError("NOT_FOUND", `${url.href} is not from this version of Dalgona. ${REMEDY}`);
}

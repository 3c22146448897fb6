import { aborted, crashed, DalgonaError } from "../errors.js";
import type { CommonOptions } from "../options.js";
import { Streams } from "../output.js";
import type { PeerMessage } from "./calls/peer.js";
import { download } from "./download.js";
import { type Manifest, MANIFEST_FILE, WORKER_FILE } from "./manifest.js";
import { type Copyable, type Report, restoreError, type Start, type Task } from "./messages.js";
import type { PageOptions } from "./options.js";

/** The build fills these in. The second is a URL in the folder where the assets are unless an option says otherwise. */
declare const BUILD_ID: string;
declare const DEFAULT_ASSETS: string;

const REMEDY = 'Fill the folder with "npx dalgona web-assets <folder>", and name it in the option "assets".';

export interface WorkerListener {
  report(report: Report): void;
  /** The worker has been ended by `stop`. */
  stopped(reason: unknown): void;
}

export function copyable<Options extends CommonOptions>(options: Options): Copyable<Options> {
  const { signal, onStdout, onStderr, ...others } = options;
  return others;
}

/** A page's hold on the worker of one VM. It can end the worker whatever that is doing. */
export class JavaWorker {
  readonly streams: Streams;
  private worker: Worker | undefined;
  private hasEnded = false;
  private readonly abort = () => this.stop(aborted(this.options.signal!));

  constructor(
    private readonly options: CommonOptions & PageOptions,
    private readonly listener: WorkerListener,
  ) {
    if (options.host === "node") throw new TypeError('The option host: "node" works only in Node');
    this.streams = new Streams(options, (reason) => this.stop(reason));
  }

  start(task: Task): void {
    const { signal } = this.options;
    if (signal?.aborted) return this.abort();
    signal?.addEventListener("abort", this.abort);
    this.spawn(task).catch((error) => this.stop(error));
  }

  /** Only after the worker has reported that it is loaded. */
  post(message: PeerMessage): void {
    this.worker!.postMessage(message);
  }

  /** The first reason stands. */
  stop(reason: unknown): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    this.worker?.terminate();
    this.options.signal?.removeEventListener("abort", this.abort);
    this.streams.end();
    this.listener.stopped(reason);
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
      this.stop(event.message ? crashed(event) : new DalgonaError("NOT_FOUND", `Cannot load ${url.href}. ${REMEDY}`));
    };
    worker.postMessage({ manifest, base, task } satisfies Start);
  }

  private receive(report: Report): void {
    if (this.hasEnded) return;
    try {
      if (report.kind === "failed") this.stop(restoreError(report.error));
      else if (report.kind === "progress") this.options.onProgress?.(report.progress);
      else if (report.kind !== "output") this.listener.report(report);
      else for (const [fd, bytes] of report.output) if (!this.hasEnded) this.streams.output(fd, bytes);
    } catch (error) {
      this.stop(error);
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

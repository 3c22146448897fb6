import { download } from "../../../api/browser/download.js";
import { type Manifest, MANIFEST_FILE } from "../../../api/browser/manifest.js";
import type { Command, Report, Start } from "../../messages.js";
import { SITE } from "../../site.js";
import type { Phrase } from "../../text/phrases.js";
import { Problem } from "../../text/problem.js";
import type { Timeline, View } from "../../view.js";
import { phraseOf } from "../language.js";

/** A running VM reports several times a second. One that is starting may be fetching the library. */
const SILENCE_MS = { running: 2000, starting: 15_000 };

/** The page's hold on the worker with the inspected VM. */
export class Remote {
  view: View | null = null;
  timeline: Timeline | null = null;
  private readonly worker = new Worker(new URL(SITE.worker, location.href), { name: "Inspected VM" });
  /** Gives the version of the class library. */
  readonly started: Promise<string>;
  private hasReported = false;
  private watchdog: number | undefined;
  private movesAsked = 0;
  private movesDone = 0;
  private looksAsked = 0;
  private looksDone = 0;
  /** Views of an earlier program are dropped. */
  private firstMove = 0;

  constructor(assets: URL, onView: () => void, onFailure: (message: Phrase) => void) {
    this.worker.onerror = ({ message }) => onFailure(message ? ["verbatim", message] : ["noWorker"]);
    this.worker.onmessage = ({ data }: MessageEvent<Report>) => {
      this.hasReported = true;
      clearTimeout(this.watchdog);
      if (data.kind === "failed") return onFailure(["verbatim", data.message]);
      if (data.moves + (data.view.status === "paused" || data.view.status === "ended" ? 0 : 1) < this.firstMove) return;
      [this.view, this.timeline, this.movesDone, this.looksDone] = [data.view, data.timeline, data.moves, data.looks];
      onView();
    };
    this.started = this.start(new URL(MANIFEST_FILE, assets));
    this.started.catch((error: unknown) => onFailure(phraseOf(error)));
  }

  get isBusy(): boolean {
    return this.movesDone < this.movesAsked;
  }

  /** The view was read for an earlier focus. */
  get isBehind(): boolean {
    return this.looksDone < this.looksAsked;
  }

  /** If a move is under way and nothing is heard of it, as after a program has wrecked its VM with `Unsafe`. */
  ifStuck(react: () => void): void {
    clearTimeout(this.watchdog);
    if (this.isBusy) this.watchdog = window.setTimeout(react, SILENCE_MS[this.hasReported ? "running" : "starting"]);
  }

  send(command: Command): void {
    if (!["prepare", "focus", "input", "breakpoints", "pause"].includes(command.kind)) this.movesAsked++;
    if (command.kind === "focus") this.looksAsked++;
    if (command.kind === "load") [this.firstMove, this.view] = [this.movesAsked, null];
    void this.started.then(
      () => this.worker.postMessage(command),
      () => {},
    );
  }

  close(): void {
    clearTimeout(this.watchdog);
    this.worker.terminate();
  }

  private async start(url: URL): Promise<string> {
    const bytes = await download(url, { cache: "no-cache" });
    if (!bytes) throw new Problem("notFound", url.href);
    const manifest = (await new Response(bytes).json()) as Manifest;
    this.worker.postMessage({ manifest, pieces: new URL(`${manifest.folder}/`, url).href } satisfies Start);
    return manifest.library;
  }
}

import { sourceFile } from "../../../classfile/attributes.js";
import { parseClassFile } from "../../../classfile/parser.js";
import type { Command, Focus, Move, Program } from "../../messages.js";
import { SITE } from "../../site.js";
import type { View } from "../../view.js";
import { Documents } from "./documents.js";
import { Remote } from "./remote.js";
import { type Diagnostic, Tools } from "./tools.js";
import { type Binaries, isJar, mainsOf } from "../../work.js";

/** Compiling waits for a pause in the typing. */
const TYPING_MS = 700;

/** In steps a second. */
export const SPEEDS = [1, 3, 10, 30, Infinity];

/** Takes the documents to a running program, and holds all that the page shows. */
export class Session {
  readonly documents: Documents;
  readonly tools: Tools;
  stage: "compiling" | "stopped" | "loaded" = "compiling";
  diagnostics: readonly Diagnostic[] = [];
  /** What could be started. */
  mains: readonly string[] = [];
  complaints: readonly string[] = [];
  focus: Focus = { panel: "areas", showsJdk: false };
  unit: "instruction" | "line" = "instruction";
  speed = Infinity;
  lastMove: Move | null = null;
  /** It is running slowly, by steps. */
  isPlaying = false;
  wantsPause = false;

  private readonly assets = new URL(`${SITE.library}/`, location.href);
  private remote: Remote | null = null;
  private program: Program | null = null;
  private compiledNames = new Map<string, string>();
  private building: Promise<void> = Promise.resolve();
  private builds = 0;

  private typing: number | null = null;
  private nextStep: number | undefined;

  constructor(readonly render: () => void) {
    this.tools = new Tools(this.assets);
    this.documents = new Documents({
      changed: (what) => this.changed(what),
      complain: (message) => this.complain(message),
    });
  }

  get view(): View | null {
    return this.stage === "loaded" ? (this.remote?.view ?? null) : null;
  }

  /** The name of the source file that the shown code came from, if the editor has it. */
  get currentFile(): string | undefined {
    return [...this.compiledNames].find(([, compiled]) => compiled === this.view?.code?.sourceFile)?.[0];
  }

  get isBusy(): boolean {
    return this.stage === "compiling" || (this.stage === "loaded" && this.remote!.isBusy);
  }

  get isRunning(): boolean {
    const isRun = this.lastMove?.kind === "run" || this.lastMove?.kind === "run to";
    return (
      this.isPlaying ||
      (this.isBusy && this.view !== null && (isRun || this.view.status === "running" || this.view.status === "waiting"))
    );
  }

  complain(message: string | null): void {
    this.complaints = message === null ? [] : [...new Set([...this.complaints, message])].slice(-3);
    this.render();
  }

  look(change: Partial<Focus>): void {
    this.focus = { ...this.focus, ...change };
    this.tell({ kind: "focus", focus: this.focus });
    this.render();
  }

  tell(command: Command): void {
    this.remote?.send(command);
  }

  /** It waits for what has been typed to be compiled. */
  async move(move: Move): Promise<void> {
    if (this.typing !== null) this.build();
    await this.building;
    if (this.stage !== "loaded") return;
    [this.lastMove, this.wantsPause] = [move, false];
    if (this.focus.thread !== undefined || this.focus.frame !== undefined)
      this.look({ thread: undefined, frame: undefined });
    this.tell(move);
    this.render();
  }

  async run(): Promise<void> {
    if (this.view?.status === "ended") this.restart();
    this.isPlaying = this.speed !== Infinity;
    await this.move(this.isPlaying ? { kind: "into", unit: this.unit } : { kind: "run" });
  }

  pause(): void {
    this.stopPlaying();
    this.wantsPause = true;
    this.tell({ kind: "pause" });
    this.render();
  }

  restart(): void {
    if (this.program && this.stage !== "compiling") this.load(this.program);
    else this.build();
  }

  private changed(what: "workspace" | "files" | "text" | "breakpoints"): void {
    if (what === "workspace") this.focus = { panel: this.documents.workspace.panel, showsJdk: this.focus.showsJdk };
    if (what === "breakpoints") this.tellBreakpoints();
    else this.build(what === "text" ? TYPING_MS : 0);
    this.render();
  }

  private build(delayMs = 0): void {
    const build = ++this.builds;
    clearTimeout(this.typing ?? undefined);
    this.pause();
    [this.stage, this.program] = ["compiling", null];
    this.typing = delayMs > 0 ? window.setTimeout(() => this.build(), delayMs) : null;
    if (delayMs === 0)
      this.building = this.compile(() => build === this.builds).catch((error: Error) => this.fail(error.message));
  }

  private async compile(isWanted: () => boolean): Promise<void> {
    const {
      project: { sources, settings },
      binaries,
    } = this.documents.work;
    this.connect().send({ kind: "prepare", settings });
    const compiled =
      sources.length > 0
        ? await this.tools.compile(sources, binaries, isWanted)
        : { classes: {}, diagnostics: [], names: [] };
    if (!compiled || !isWanted()) return;
    this.diagnostics = compiled.diagnostics;
    this.compiledNames = new Map(sources.map(({ name }, index) => [name, compiled.names[index]]));
    this.stage = "stopped";
    if (compiled.classes) {
      const order = ([, bytes]: [string, Uint8Array]) =>
        compiled.names.findIndex((name) => name === sourceFile(parseClassFile(bytes)));
      const own = Object.fromEntries(Object.entries(compiled.classes).sort((one, other) => order(one) - order(other)));
      const part = (wanted: boolean): Binaries =>
        Object.fromEntries(Object.entries(binaries).filter(([name]) => isJar(name) === wanted));
      this.mains = [...new Set([...mainsOf(own), ...mainsOf(binaries)])];
      // A class in a jar, or one that inherits `main`, is not among those.
      const isPossible = this.mains.includes(settings.main) || (sources.length === 0 && settings.main !== "");
      const main = isPossible ? settings.main : this.mains.at(0);
      if (main) this.load((this.program = { classes: { ...part(false), ...own }, jars: part(true), main, settings }));
      else
        this.diagnostics = [
          {
            file: "",
            line: 0,
            column: 0,
            severity: "error",
            message: "There is nothing to run: no class has a main method.",
          },
        ];
    }
    this.render();
  }

  private connect(): Remote {
    return (this.remote ??= new Remote(
      this.assets,
      () => this.viewChanged(),
      (message) => this.fail(message),
    ));
  }

  private load(program: Program): void {
    if (this.remote?.seemsStuck) this.disconnect();
    this.stopPlaying();
    this.connect();
    [this.stage, this.lastMove, this.wantsPause] = ["loaded", null, false];
    this.look({
      panel: this.focus.panel,
      thread: undefined,
      frame: undefined,
      classKey: undefined,
      object: undefined,
      compilation: undefined,
    });
    this.tellBreakpoints();
    this.tell({ kind: "load", program });
    this.render();
  }

  private tellBreakpoints(): void {
    const breakpoints = this.documents.project.sources.flatMap(({ name, breakpoints }) =>
      breakpoints.map((line) => ({ file: this.compiledNames.get(name) ?? name, line })),
    );
    this.tell({ kind: "breakpoints", breakpoints });
  }

  private viewChanged(): void {
    const { view } = this;
    if (this.isPlaying && !this.isBusy && this.nextStep === undefined) {
      if (view?.status !== "paused" || view.reason !== "") this.stopPlaying();
      else
        this.nextStep = window.setTimeout(() => {
          this.nextStep = undefined;
          void this.run();
        }, 1000 / this.speed);
    }
    this.render();
  }

  private stopPlaying(): void {
    clearTimeout(this.nextStep);
    [this.isPlaying, this.nextStep] = [false, undefined];
  }

  private disconnect(): void {
    this.remote?.close();
    this.remote = null;
  }

  private fail(message: string): void {
    this.disconnect();
    this.stopPlaying();
    this.stage = "stopped";
    this.complain(message);
  }
}

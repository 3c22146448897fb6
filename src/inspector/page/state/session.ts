import type { Command, Focus, ListName, Move } from "../../messages.js";
import { encodePrecompiled } from "../../precompiled.js";
import { SITE } from "../../site.js";
import type { Phrase } from "../../text/phrases.js";
import { Tools } from "../../tools.js";
import type { ObjectId, Timeline, View } from "../../view.js";
import { phraseOf } from "../language.js";
import { type Build, buildOf, compile, librariesOf, NO_BUILD, startTools } from "./build.js";
import { type Change, Documents } from "./documents.js";
import { Remote } from "./remote.js";

/** Compiling waits for a pause in the typing. */
const TYPING_MS = 250;

/** In steps a second. */
export const SPEEDS = [1, 3, 10, 30, Infinity];

/** Takes the documents to a running program, and holds all that the page shows. */
export class Session {
  readonly documents: Documents;
  readonly tools: Tools;
  stage: "compiling" | "stopped" | "loaded" = "compiling";
  build: Build = NO_BUILD;
  /** The latest classes, for an embedding. */
  precompiled: (() => string) | null = null;
  complaints: readonly Phrase[] = [];
  focus: Focus = { panel: "areas", showsJdk: false };
  unit: "instruction" | "line" = "instruction";
  speed = Infinity;
  lastMove: Move | null = null;
  /** It is running slowly, by steps. */
  isPlaying = false;
  wantsPause = false;
  /** Where the timeline has been dragged to, until the VM is there. */
  wantedStep: number | null = null;
  /** The source in the editor. Null is the list of class files and jars. */
  shownFile: string | null = "";

  /** Whether the editor goes where the VM does. It never does so under someone who is writing. */
  private followsVm = true;
  private readonly assets = new URL(`${SITE.library}/`, location.href);
  private remote: Remote | null = null;
  private building: Promise<void> = Promise.resolve();
  private builds = 0;
  private typing: number | null = null;
  private nextStep: number | undefined;

  constructor(readonly render: () => void) {
    this.tools = new Tools(() => startTools(this.assets));
    this.documents = new Documents({
      changed: (what) => this.changed(what),
      complain: (message) => this.complain(message),
    });
  }

  get view(): View | null {
    return this.stage === "loaded" ? (this.remote?.view ?? null) : null;
  }

  get timeline(): Timeline | null {
    return this.view && this.remote!.timeline;
  }

  /** The name of the source file that the shown code came from, if the editor has it. */
  get currentFile(): string | undefined {
    return [...this.build.sources].find(([, { path }]) => path === this.view?.code?.sourceFile)?.[0];
  }

  get isBusy(): boolean {
    return this.stage === "compiling" || (this.stage === "loaded" && this.remote!.isBusy);
  }

  get isBehind(): boolean {
    return this.stage === "loaded" && this.remote!.isBehind;
  }

  get isRunning(): boolean {
    const isRun = this.lastMove?.kind === "run" || this.lastMove?.kind === "run to";
    return (
      this.isPlaying ||
      (this.isBusy && this.view !== null && (isRun || this.view.status === "running" || this.view.status === "waiting"))
    );
  }

  /** A program that only waits may be left, too. */
  get canLeave(): boolean {
    return !this.isRunning || (this.view?.status === "waiting" && !this.isPlaying);
  }

  complain(message: Phrase | null): void {
    const others = this.complaints.filter((each) => String(each) !== String(message));
    this.complaints = message === null ? [] : [...others, message].slice(-3);
    this.render();
  }

  look(change: Partial<Focus>): void {
    this.focus = { ...this.focus, ...change };
    if ("frame" in change) this.followsVm = true;
    this.tell({ kind: "focus", focus: this.focus });
    this.render();
  }

  showObject(object: ObjectId): void {
    this.look({ panel: "heap", object, asksWhy: false, firsts: { ...this.focus.firsts, rows: undefined } });
  }

  turnPage(list: ListName, first: number): void {
    this.look({ firsts: { ...this.focus.firsts, [list]: first } });
  }

  showFile(name: string | null): void {
    [this.shownFile, this.followsVm] = [name, false];
    this.render();
  }

  tell(command: Command): void {
    this.remote?.send(command);
  }

  /** Starts `javac` while the user is still thinking of what to write. */
  expectEdits(): void {
    const { workspace, work } = this.documents;
    if (this.tools.hasStarted || this.stage === "compiling" || work.project.sources.length === 0) return;
    // A failure is reported when there is something to compile.
    this.tools.compile(work.project.sources, librariesOf(workspace, work), () => true).catch(() => {});
  }

  /** It waits for what has been typed to be compiled. */
  async move(move: Move): Promise<void> {
    if (this.typing !== null) this.rebuild();
    await this.building;
    if (this.stage !== "loaded") return;
    [this.lastMove, this.wantsPause, this.followsVm] = [move, false, true];
    const { thread, frame, firsts } = this.focus;
    if (thread !== undefined || frame !== undefined || firsts?.frames)
      this.look({ thread: undefined, frame: undefined, firsts: { ...firsts, frames: undefined } });
    this.tell(move);
    this.render();
  }

  /** A drag asks for many steps, and only the latest matters. */
  goTo(step: number): void {
    const isOnItsWay = this.wantedStep !== null;
    this.wantedStep = step;
    if (isOnItsWay) this.render();
    else void this.move({ kind: "go to", step });
  }

  async run(): Promise<void> {
    if (this.view?.status === "ended") this.restart();
    const move: Move = this.speed === Infinity ? { kind: "run" } : { kind: "into", unit: this.unit };
    if (this.typing !== null) this.rebuild();
    await this.building;
    this.isPlaying = move.kind === "into" && this.stage === "loaded";
    await this.move(move);
  }

  pause(): void {
    this.stopPlaying();
    this.wantsPause = true;
    this.tell({ kind: "pause" });
    this.render();
  }

  restart(): void {
    this.followsVm = true;
    if (this.stage === "loaded") this.load();
    else this.rebuild();
  }

  private changed(what: Change): void {
    const { workspace, isEdited } = this.documents;
    if (what === "breakpoints") return this.breakpointsChanged();
    if (what === "workspace") this.focus = { panel: workspace.panel, showsJdk: this.focus.showsJdk };
    this.followsVm = what !== "text";
    this.rebuild(what === "text" ? TYPING_MS : 0, what === "workspace" && !isEdited ? workspace.step : 0);
    this.render();
  }

  private breakpointsChanged(): void {
    if (this.stage === "loaded" && !this.moveBreakpointsToCode()) {
      this.tellBreakpoints();
      // What has run before `main`, such as a `static` block, must run again to meet a new breakpoint.
      if (!this.lastMove && this.view?.step !== 0) this.load();
    }
    this.render();
  }

  /** Says whether any had to move, which has then been dealt with as another change. */
  private moveBreakpointsToCode(): boolean {
    for (const { name, breakpoints } of this.documents.project.sources) {
      const { lines } = this.build.sources.get(name)!;
      const moved = breakpoints.map((wanted) => lines.find((line) => line >= wanted));
      if (String(moved) === String(breakpoints)) continue;
      if (moved.includes(undefined))
        this.complain(["noCodeForBreakpoint", name, breakpoints[moved.indexOf(undefined)]]);
      this.documents.edit(name, { breakpoints: [...new Set(moved)].filter((line) => line !== undefined) });
      return true;
    }
    return false;
  }

  private rebuild(delayMs = 0, step = 0): void {
    const build = ++this.builds;
    clearTimeout(this.typing ?? undefined);
    [this.stage, this.precompiled] = ["compiling", null];
    this.pause();
    this.typing = delayMs > 0 ? window.setTimeout(() => this.rebuild(), delayMs) : null;
    if (delayMs === 0)
      this.building = this.compile(() => build === this.builds, step).catch((error: unknown) =>
        this.fail(phraseOf(error)),
      );
  }

  private async compile(isWanted: () => boolean, step: number): Promise<void> {
    const { workspace, work } = this.documents;
    const remote = this.connect();
    remote.send({ kind: "prepare", settings: work.project.settings });
    const library = await remote.started;
    const compiled = await compile(this.tools, workspace, work, library, isWanted);
    if (!compiled || !isWanted()) return;
    this.precompiled = () => encodePrecompiled(library, compiled);
    const earlier = this.build;
    const { program, diagnostics, shadowed } = (this.build = buildOf(
      work.project,
      librariesOf(workspace, work),
      compiled,
    ));
    const unused = shadowed.filter((name) => !earlier.shadowed.includes(name));
    if (unused.length > 0 && this.followsVm) this.complain(["shadowed", unused]);
    this.stage = "stopped";
    if (program) this.load(step);
    else if (this.followsVm) this.shownFile = diagnostics.at(0)?.file || this.shownFile;
    this.render();
  }

  private connect(): Remote {
    return (this.remote ??= new Remote(
      this.assets,
      () => this.viewChanged(),
      (message) => this.fail(message),
    ));
  }

  private load(step = 0): void {
    this.stopPlaying();
    this.connect().ifStuck(() => {
      this.disconnect();
      if (this.stage === "loaded") this.load(step);
    });
    this.stage = "stopped";
    while (this.moveBreakpointsToCode());
    [this.stage, this.wantsPause, this.wantedStep] = ["loaded", false, null];
    this.lastMove = step > 0 ? { kind: "go to", step } : null;
    const { panel, showsJdk, showsStructure, graphSize } = this.focus;
    this.focus = { panel, showsJdk, showsStructure, graphSize, firsts: {} };
    // A load may reach `main` before the worker takes its next message.
    this.tellBreakpoints();
    this.tell({ kind: "focus", focus: this.focus });
    this.tell({ kind: "load", program: this.build.program!, step });
    this.render();
  }

  private tellBreakpoints(): void {
    const breakpoints = this.documents.project.sources.flatMap(({ name, breakpoints }) =>
      breakpoints.map((line) => ({ file: this.build.sources.get(name)!.path, line })),
    );
    this.tell({ kind: "breakpoints", breakpoints });
  }

  private viewChanged(): void {
    const { view, lastMove, wantedStep, isBusy } = this;
    if (this.followsVm && view && view.status !== "running" && view.code) {
      const hasNoSource = view.code.sourceFile !== null && Object.keys(this.documents.work.binaries).length > 0;
      this.shownFile = this.currentFile ?? (hasNoSource ? null : this.shownFile);
    }
    if (this.documents.workspace.example === "playground") this.expectEdits();
    if (wantedStep !== null && !isBusy) {
      this.wantedStep = null;
      if (lastMove?.kind === "go to" && lastMove.step !== wantedStep) this.goTo(wantedStep);
    }
    if (this.isPlaying && !isBusy && this.nextStep === undefined) {
      if (view?.status !== "paused" || view.reason) this.stopPlaying();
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

  private fail(message: Phrase): void {
    this.disconnect();
    this.stopPlaying();
    this.stage = "stopped";
    this.complain(message);
  }
}

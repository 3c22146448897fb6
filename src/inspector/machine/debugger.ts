import type { Breakpoint, Command, Focus, Move, Program, Report } from "../messages.js";
import type { View } from "../view.js";
import { Execution } from "./execution.js";
import { AT_ONCE, type Goal, type Moment, NEVER, replayTo, returnToProgram, START_OF_MAIN, stepFrom } from "./goals.js";
import { type Decision, Journal } from "./journal.js";
import type { Launcher } from "./launcher.js";
import { Changes } from "./views/changes.js";
import { readView } from "./views/read-view.js";

/** While the program runs, a view is sent this often. A wait that is longer counts as waiting. */
const REFRESH_MS = 200;

const STEPPING: Decision = { interpreted: "all", continuation: "same thread" };

/** A stop that the user has seen, and the one before it, against which changes were marked. */
interface Visit {
  readonly time: number;
  readonly before: number | null;
  readonly reason: string;
}

/** One program's run, through any number of VMs. */
interface Run {
  readonly program: Program;
  readonly journal: Journal;
  /** The stops from which the user has stepped, since the program last ran freely. */
  readonly trail: Visit[];
  visit: Visit | null;
}

/** Carries out the page's commands, one move at a time. */
export class Debugger {
  private run: Run | null = null;
  private execution: Execution | null = null;
  private focus: Focus = { panel: "areas", showsJdk: false };
  private breakpoints: readonly Breakpoint[] = [];
  private changes = new Changes();
  private readonly queue: (Move | Extract<Command, { kind: "load" }>)[] = [];
  private activity: "none" | "replaying" | "stepping" | "running" = "none";
  /** Why the running program has been asked to stop. */
  private interruption: "pause" | "breakpoints" | null = null;
  private isWaiting = false;
  private moves = 0;
  private lastReportMs = 0;

  constructor(
    private readonly launcher: Launcher,
    private readonly send: (report: Report) => void,
    private readonly fail: (error: unknown) => void,
  ) {}

  obey(command: Command): void {
    const { execution } = this;
    switch (command.kind) {
      case "prepare":
        return void this.launcher.prepare(command.settings).catch(this.fail);
      case "focus":
        this.focus = command.focus;
        return this.report();
      case "input":
        return execution?.host.type(command.text);
      case "breakpoints":
        this.breakpoints = command.breakpoints;
        execution?.code.setBreakpoints(command.breakpoints);
        // Compiled code may have run past the new one.
        return this.activity === "running" ? this.interrupt("breakpoints") : undefined;
      case "pause":
        this.moves += this.queue.length - this.keepOnlyLoads();
        return this.interrupt("pause");
      default:
        // These do not wait for a move that may never end.
        if (command.kind === "load" || (command.kind === "back" && this.isWaiting)) {
          this.moves += this.queue.splice(0).length;
          if (this.activity !== "none") this.execution?.abandon();
        }
        this.queue.push(command);
        if (this.activity === "none") this.work().catch(this.fail);
    }
  }

  private keepOnlyLoads(): number {
    const loads = this.queue.splice(0).filter(({ kind }) => kind === "load");
    return this.queue.push(...loads);
  }

  private interrupt(why: "pause" | "breakpoints"): void {
    if (this.activity === "none" || this.activity === "replaying") return;
    if (this.interruption !== "pause") this.interruption = why;
    this.execution?.redirect(AT_ONCE);
  }

  private async work(): Promise<void> {
    for (let command; (command = this.queue.shift());) {
      this.interruption = null;
      if (command.kind === "load") await this.load(command.program);
      else if (command.kind === "back") await this.goBack();
      else if (this.execution?.place) await this.goOn(this.execution, command);
      [this.activity, this.isWaiting] = ["none", false];
      this.moves++;
      this.report();
    }
  }

  private async load(program: Program): Promise<void> {
    this.run = { program, journal: new Journal(), trail: [], visit: null };
    const execution = await this.restart();
    if (this.queue.some(({ kind }) => kind === "load")) return;
    // A class initialiser may run, or wait for input, before `main`.
    this.activity = "stepping";
    await execution.advance(START_OF_MAIN);
    if (this.interruption) await this.reachVisibleCode(execution);
    this.arrive(execution, null);
  }

  private async restart(): Promise<Execution> {
    const { program, journal } = this.run!;
    this.activity = "replaying";
    this.execution?.abandon();
    this.changes = new Changes();
    const listener = { idling: (ms: number) => this.idling(ms), failed: this.fail };
    this.execution = new Execution(await this.launcher.launch(program, journal), journal, this.breakpoints, listener);
    this.execution.heap.followed = this.focus.object;
    return this.execution;
  }

  private async goOn(execution: Execution, move: Move): Promise<void> {
    const run = this.run!;
    const from = execution.place!;
    const { showsJdk } = this.focus;
    this.changes = this.changes.next();
    execution.showsJdk = showsJdk;
    if (move.kind === "run" || move.kind === "run to") {
      run.trail.length = 0;
      await this.runFreely(execution, move.kind === "run" ? NEVER : { ...NEVER, event: move.event });
    } else {
      run.trail.push(run.visit!);
      this.activity = "stepping";
      const goal = stepFrom(from, move, showsJdk, (thread) => execution.vm.scheduler.threads.has(thread));
      await execution.advance(
        goal,
        move.kind === "switch thread" ? { ...STEPPING, continuation: "next thread" } : STEPPING,
      );
    }
    await this.reachVisibleCode(execution);
    this.arrive(execution, from.time);
  }

  private async runFreely(execution: Execution, goal: Goal): Promise<void> {
    this.activity = "running";
    do {
      this.interruption = null;
      await execution.advance(goal, { interpreted: this.breakpoints, continuation: "same thread" });
    } while (
      this.interruption === "breakpoints" &&
      execution.place &&
      execution.reason === "" &&
      !execution.isAbandoned
    );
  }

  private async reachVisibleCode(execution: Execution): Promise<void> {
    const { place, reason } = execution;
    if (!place || place.isProgram || this.focus.showsJdk || execution.isAbandoned) return;
    this.activity = "stepping";
    await execution.advance(returnToProgram(place), STEPPING);
    execution.reason ||= reason;
  }

  private arrive({ place, reason }: Execution, before: number | null): void {
    this.run!.visit = place && { time: place.time, before, reason };
  }

  /** Undoes the last step. After a free run there is none, and it goes to the instruction before this one. */
  private async goBack(): Promise<void> {
    const { run } = this;
    if (!run || !this.canGoBack()) return;
    const { time, programTime, place } = this.execution!;
    const visit = run.trail.pop();
    const previous = place?.isProgram ? programTime - 1 : programTime;
    const moment: Moment = visit ?? (this.focus.showsJdk && place ? { time: time - 1 } : { programTime: previous });

    const execution = await this.restart();
    execution.host.acceptsInput = false;
    if (visit?.before) {
      await execution.advance(replayTo({ time: visit.before }));
      if (execution.isAbandoned) return;
      this.read(execution);
      this.changes = this.changes.next();
    }
    await execution.advance(replayTo(moment));
    if (execution.isAbandoned) return;
    execution.forgetFuture();
    execution.reason = visit?.reason ?? "";
    this.arrive(execution, visit?.before ?? null);
  }

  private canGoBack(): boolean {
    const { programTime, place } = this.execution!;
    return !this.run!.journal.isFull && (this.run!.trail.length > 0 || programTime > (place?.isProgram ? 1 : 0));
  }

  private idling(ms: number): void {
    const wasWaiting = this.isWaiting;
    this.isWaiting = ms > REFRESH_MS;
    if (this.isWaiting || wasWaiting || performance.now() - this.lastReportMs > REFRESH_MS) this.report();
  }

  private report(): void {
    const { execution } = this;
    if (!execution?.isReadable || this.activity === "replaying") return;
    this.send({ kind: "view", view: this.read(execution), moves: this.moves });
    this.lastReportMs = performance.now();
  }

  private read(execution: Execution): View {
    const { place, exitStatus, reason } = execution;
    const isPaused = place !== null && this.activity === "none";
    const status = exitStatus !== null ? "ended" : isPaused ? "paused" : this.isWaiting ? "waiting" : "running";
    execution.heap.followed = this.focus.object;
    return {
      ...readView(execution, this.focus, place ? this.changes : new Changes()),
      status,
      reason: exitStatus === null ? reason : `with exit status ${exitStatus}`,
      canGoBack: this.canGoBack(),
    };
  }
}

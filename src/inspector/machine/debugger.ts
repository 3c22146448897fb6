import type { Continuation } from "../../engine/stepping.js";
import type { Breakpoint, Command, Focus, Move, Program, Report } from "../messages.js";
import type { Timeline, View } from "../view.js";
import { Execution } from "./execution.js";
import type { FollowerLink } from "./follower-link.js";
import {
  AT_ONCE,
  type Goal,
  type Moment,
  NEVER,
  type Place,
  replayTo,
  returnToProgram,
  START_OF_MAIN,
  stepFrom,
} from "./goals.js";
import { Journal } from "./journal.js";
import type { Launcher } from "./launcher.js";
import { glimpseAt, Run, viewOf, type Visit, visitOf, visitTo } from "./run.js";
import { Changes } from "./views/changes.js";
import { readView } from "./views/read-view.js";

/** While the program runs, a view is sent this often. A wait that is longer counts as waiting. */
const REFRESH_MS = 200;

/** A replay remembers the instructions before its goal, so that the next presses of Back need none: as many as it has time for. */
const GLIMPSES = { least: 8, most: 64, ms: 60 };

/** "look" brings a VM to the stop that is shown, as the user wants to see more of it. */
type Task = Move | Extract<Command, { kind: "load" }> | { readonly kind: "look" };

/** Carries out the page's commands, one move at a time. */
export class Debugger {
  private run!: Run;
  /** If it is abandoned while nothing is under way, the stop is shown from memory. */
  private execution: Execution | null = null;
  private focus: Focus = { panel: "areas", showsJdk: false };
  private breakpoints: readonly Breakpoint[] = [];
  private changes = new Changes();
  private readonly queue: Task[] = [];
  private activity: "none" | "replaying" | "starting" | "stepping" | "running" = "none";
  /** Why the running program has been asked to stop. */
  private interruption: "pause" | "breakpoints" | null = null;
  private isWaiting = false;
  private moves = 0;
  private looks = 0;
  private lastReportMs = 0;
  /** How many views can be read in the time for glimpses, to judge by the last. */
  private glimpses = GLIMPSES.least;

  constructor(
    private readonly launcher: Launcher,
    private readonly follower: FollowerLink,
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
        this.looks++;
        return this.report();
      case "input":
        execution?.host.type(command.text);
        return this.activity === "none" ? this.report() : undefined;
      case "breakpoints":
        this.breakpoints = command.breakpoints;
        // They change only at a pause, which the journal has.
        return this.activity === "running" || this.activity === "stepping" ? this.interrupt("breakpoints") : undefined;
      case "pause":
        this.dropTasks(({ kind }) => kind !== "load");
        return this.interrupt("pause");
      default:
        // These do not wait for a move that may never end.
        if (command.kind === "load" || ((command.kind === "back" || command.kind === "go to") && this.isWaiting)) {
          this.dropTasks(() => true);
          this.follower.end();
          if (this.activity !== "none") execution?.abandon();
        }
        this.enqueue(command);
    }
  }

  private enqueue(task: Task): void {
    this.queue.push(task);
    if (this.activity === "none") this.work().catch(this.fail);
  }

  private dropTasks(isDropped: (task: Task) => boolean): void {
    for (const task of this.queue.splice(0)) {
      if (!isDropped(task)) this.queue.push(task);
      else if (task.kind !== "look") this.moves++;
    }
  }

  private interrupt(why: "pause" | "breakpoints"): void {
    if (this.activity === "none") return;
    if (this.interruption !== "pause") this.interruption = why;
    if (this.activity !== "replaying") this.execution?.redirect(AT_ONCE);
  }

  private async work(): Promise<void> {
    for (let task; (task = this.queue.shift());) {
      [this.activity, this.interruption] = ["replaying", null];
      if (task.kind === "load") await this.load(task.program, task.step ?? 0);
      else if (task.kind === "back") await this.goBack();
      else if (task.kind === "go to") await this.goTo(task.step);
      else {
        const { visit } = this.run;
        if (visit && this.execution!.isAbandoned) await this.replay(visit, visit);
        if (task.kind !== "look" && !this.interruption) await this.goOn(this.execution!, task);
      }
      this.isWaiting = false;
      if (task.kind !== "look") this.moves++;
      if (this.queue.length > 0) this.sendView(true);
    }
    this.activity = "none";
    this.report();
    this.prepareBack();
  }

  private async load(program: Program, step: number): Promise<void> {
    this.execution?.abandon();
    if (this.execution) this.run.understudies.dropFrom(0);
    const launch = await this.launcher.launcherOf(program);
    const journal = new Journal(this.breakpoints);
    this.run = new Run(program, journal, () => {
      const execution = new Execution(launch(journal), journal, this.fail);
      execution.heap.followed = this.focus.object;
      return execution;
    });
    if (this.queue.some(({ kind }) => kind === "load")) return;
    // A class initialiser may run, or wait for input, before `main`.
    const { execution, arrival } = this.run.understudies.take(
      0,
      step > 0 ? replayTo({ programTime: 1 }) : START_OF_MAIN,
    );
    this.lead(execution, new Changes());
    execution.forgetFuture();
    [this.activity, this.interruption] = ["starting", null];
    await arrival;
    if (step > 0 && execution.place) await this.proceed(execution, "running", replayTo({ programTime: step + 1 }));
    if (this.interruption) await this.reachVisibleCode(execution);
    this.arrive(execution);
  }

  private lead(execution: Execution, changes: Changes): void {
    [this.execution, this.changes] = [execution, changes];
    execution.listener = { idling: (ms) => this.idling(ms) };
  }

  private async goOn(execution: Execution, move: Move): Promise<void> {
    const { run } = this;
    const from = execution.place;
    if (!from || execution.isAbandoned) return;
    const { showsJdk } = this.focus;
    run.understudies.dropFrom(from.programTime);
    run.future = null;
    execution.forgetFuture();
    this.changes = this.changes.next();
    execution.showsJdk = showsJdk;
    const isFree = move.kind === "run" || move.kind === "run to";
    if (isFree) {
      [run.trail.length, run.visit, run.lookingBack] = [0, null, null];
      await this.proceed(execution, "running", move.kind === "run" ? NEVER : { ...NEVER, event: move.event });
    } else {
      run.stepAway();
      const goal = stepFrom(from, move, showsJdk, (thread) => execution.vm.scheduler.threads.has(thread));
      await this.proceed(execution, "stepping", goal, move.kind === "switch thread" ? "next thread" : "same thread");
    }
    await this.reachVisibleCode(execution);
    this.arrive(execution);
    if (isFree) this.lookBack(execution);
  }

  private lookBack(execution: Execution): void {
    const { run, focus } = this;
    // With the JDK's code on show, Back goes to its instructions too, of which there are no glimpses.
    const coming = focus.showsJdk ? null : this.follower.lookBack(execution, run.journal, focus, this.glimpses);
    const lookingBack = coming?.then((glimpses) => {
      if (run.lookingBack !== lookingBack) return;
      run.lookingBack = null;
      run.trail.unshift(...glimpses.map(visitOf));
    });
    run.lookingBack = lookingBack ?? null;
  }

  private async proceed(
    execution: Execution,
    activity: "stepping" | "running",
    goal: Goal,
    continuation: Continuation = "same thread",
  ): Promise<void> {
    [this.activity, this.interruption] = [activity, null];
    await execution.advance(goal, { breakpoints: this.breakpoints, isStep: activity === "stepping", continuation });
    const { place, reason, isAbandoned } = execution;
    if (this.interruption === "breakpoints" && place && !reason && !isAbandoned && !goal.isReached(place))
      await this.proceed(execution, activity, goal);
  }

  private async reachVisibleCode(execution: Execution): Promise<void> {
    const { place, reason } = execution;
    if (!place || place.isProgram || this.focus.showsJdk || execution.isAbandoned) return;
    await this.proceed(execution, "stepping", returnToProgram(place));
    if (execution.place) execution.reason ??= reason;
  }

  private arrive({ place, reason }: Execution): void {
    this.run.visit = place && visitTo(place, reason, this.changes);
  }

  /** The last step's start. After a free run there is none, and it is the instruction before this one. */
  private previousMoment(): Moment | null {
    const { journal, trail, visit } = this.run;
    if (journal.isFull) return null;
    const { programTime } = visit ?? this.execution!;
    const previous = visit?.isProgram ? programTime - 1 : programTime;
    if (trail.length > 0 || previous === 0) return trail.at(-1) ?? null;
    return visit && this.focus.showsJdk ? { programTime: previous, time: visit.time - 1 } : { programTime: previous };
  }

  private async goBack(): Promise<void> {
    const { trail, lookingBack, understudies } = this.run;
    const execution = this.execution!;
    if (
      lookingBack &&
      trail.length === 0 &&
      this.follower.idlings >= understudies.stationBefore(execution.programTime)
    ) {
      understudies.hold();
      await lookingBack;
      if (execution.isAbandoned) return;
    }
    const moment = this.previousMoment();
    if (!moment) return;
    const visit = trail.pop();
    this.leavePresent();
    if (visit && viewOf(visit, this.focus)) this.run.visit = visit;
    else await this.replay(moment, visit);
  }

  private async goTo(step: number): Promise<void> {
    const { run } = this;
    if (run.journal.isFull || this.execution!.programTime === 0) return;
    run.trail.length = 0;
    this.leavePresent();
    await this.replay({ programTime: Math.min(Math.max(step, 0) + 1, run.future!.programTime) });
  }

  private leavePresent(): void {
    const execution = this.execution!;
    this.run.future ??= { programTime: execution.programTime, marks: execution.marks.all };
    this.run.journal.typedAhead.length = 0;
    this.follower.end();
    execution.abandon();
  }

  private async replay(moment: Moment, visit?: Visit): Promise<void> {
    const goal = visit || this.focus.showsJdk ? replayTo(moment) : this.glimpsingBefore(moment);
    const { execution, arrival } = this.run.understudies.take(moment.programTime, goal);
    this.lead(execution, visit?.changes ?? new Changes());
    await arrival;
    if (execution.isAbandoned) return;
    execution.reason = visit?.reason ?? null;
    this.arrive(execution);
  }

  private glimpsingBefore(moment: Moment): Goal {
    const goal = replayTo(moment);
    const fromProgramTime = moment.programTime - this.glimpses;
    const isReached = (place: Place): boolean => {
      if (goal.isReached(place)) return true;
      if (place.isProgram && place.programTime >= fromProgramTime)
        this.run.trail.push(visitOf(glimpseAt(this.execution!, place, this.focus)));
      return false;
    };
    return { ...goal, fromProgramTime, isReached };
  }

  private prepareBack(): void {
    if (this.activity !== "none" || !this.execution) return;
    const { visit, understudies, future, journal } = this.run;
    if (journal.isFull) return understudies.dropFrom(0);
    const next = (this.execution.isAbandoned ? visit : this.previousMoment())?.programTime ?? 0;
    const { eden, survivor, old } = this.execution.vm.heap.spaces.capacities;
    // Each serves when the glimpses of the one before are used up.
    const moments = [0, 1, 2].map((turn) => next - turn * (GLIMPSES.most + 1));
    understudies.follow(moments, (future ?? this.execution).programTime, eden + 2 * survivor + old);
  }

  private idling(ms: number): void {
    if (this.activity === "running") this.follower.tell(this.run.program, this.run.journal, this.focus, this.glimpses);
    const wasWaiting = this.isWaiting;
    this.isWaiting = ms > REFRESH_MS;
    if (this.isWaiting || wasWaiting || performance.now() - this.lastReportMs > REFRESH_MS) this.report();
  }

  private report(): void {
    if (this.activity === "replaying") return;
    const isAtRest = this.activity === "none";
    if (!this.sendView(isAtRest) && isAtRest && this.execution && this.run.visit) this.enqueue({ kind: "look" });
  }

  /** False if there is neither a VM to read nor a view to remember. */
  private sendView(isAtRest: boolean): boolean {
    const { execution, focus } = this;
    if (!execution) return false;
    const visit = isAtRest ? this.run.visit : null;
    const view = execution.isReadable ? this.read(execution, isAtRest) : visit && viewOf(visit, focus);
    if (!view) return false;
    if (visit) visit.shown = { focus: JSON.stringify(focus), view };
    this.send({ kind: "view", view, timeline: this.timeline(execution), moves: this.moves, looks: this.looks });
    this.lastReportMs = performance.now();
    return true;
  }

  private read(execution: Execution, isAtRest: boolean): View {
    const { place, exitStatus } = execution;
    const status =
      exitStatus !== null ? "ended" : place && isAtRest ? "paused" : this.isWaiting ? "waiting" : "running";
    execution.heap.followed = this.focus.object;
    const startMs = performance.now();
    const view = readView(execution, status, this.focus, place ? this.changes : new Changes());
    const affordable = Math.floor(GLIMPSES.ms / (performance.now() - startMs));
    this.glimpses = Math.max(GLIMPSES.least, Math.min(affordable, GLIMPSES.most));
    return view;
  }

  private timeline(execution: Execution): Timeline {
    const { future, journal } = this.run;
    return {
      lastStep: Math.max((future ?? execution).programTime - 1, 0),
      marks: [...(future?.marks ?? execution.marks.all)],
      canGoBack: this.previousMoment() !== null,
      typedAhead: journal.typedAhead.join(""),
    };
  }
}

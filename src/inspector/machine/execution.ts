import type { Method } from "../../classes/method.js";
import { operandAddress } from "../../debugging/frames.js";
import { type Hit, type TrapClient, Traps } from "../../debugging/traps.js";
import type { InterpretedFrame } from "../../engine/runtime/interpreted-frame.js";
import type { Continuation } from "../../engine/stepping.js";
import { launch } from "../../vm/launcher.js";
import type { Vm } from "../../vm/vm.js";
import type { Breakpoint } from "../messages.js";
import type { Goal, Place } from "./goals.js";
import { HeapLog } from "./heap/heap-log.js";
import type { IdleListener, JournalHost } from "./journal-host.js";
import type { Decision, Journal } from "./journal.js";
import type { Launched } from "./launcher.js";
import { ClassLog } from "./logs/class-log.js";
import { JitLog } from "./logs/jit-log.js";
import { Marks, type Occurrence } from "./logs/occurrences.js";
import type { Transcript } from "./logs/transcript.js";
import { afterAllocations, breakpointsIn, isProgramClass } from "./program-code.js";

/** What ended a move, if its goal did not. */
export type Reason = Occurrence | "breakpoint" | null;

/** One VM's run of the program, from its start. It pauses where its goal says, and where the journal says that it did before. */
export class Execution implements TrapClient {
  readonly vm: Vm;
  readonly host: JournalHost;
  readonly transcript: Transcript;
  /** It watches the program's methods. */
  readonly traps: Traps;
  readonly classes: ClassLog;
  readonly heap: HeapLog;
  readonly jit: JitLog;
  readonly marks = new Marks();
  listener: IdleListener | undefined;
  /** Null unless it is paused. */
  place: Place | null = null;
  reason: Reason = null;
  exitStatus: number | null = null;
  showsJdk = false;
  isAbandoned = false;

  private breakpoints: readonly Breakpoint[];
  private goal!: Goal;
  private hasBegun = false;
  private pausesPassed = 0;
  /** How many times the scheduler has idled. */
  idlings = 0;
  private arrive = () => {};
  private resume: (continuation: Continuation) => void;

  constructor(
    { vm, host, transcript, what }: Launched,
    private readonly journal: Journal,
    fail: (error: unknown) => void,
  ) {
    [this.vm, this.host, this.transcript] = [vm, host, transcript];
    this.breakpoints = journal.firstBreakpoints;
    this.traps = new Traps(vm, vm.engine);
    this.traps.refresh(this, []);
    const announce = (occurrence: Occurrence) => this.happened(occurrence);
    this.classes = new ClassLog(() => this.programTime, announce);
    this.heap = new HeapLog(vm, announce);
    this.jit = new JitLog(announce);
    for (const log of [this.classes, this.heap, this.jit]) vm.subscribe(log);
    host.listener = {
      idling: (ms) => {
        this.heap.numbers.catchUp();
        journal.idlings[this.idlings++] = this.programTime;
        return this.listener?.idling(ms);
      },
    };
    const end = (status: number) => {
      [this.exitStatus, this.reason] = [status, null];
      this.arrive();
    };
    this.resume = () => void vm.run((env) => launch(env, what)).then(end, fail);
  }

  /** While the library boots and the launcher runs, there may not even be a thread to look at. */
  get isReadable(): boolean {
    return !this.isAbandoned && (this.hasBegun || this.place !== null || this.exitStatus !== null);
  }

  get time(): number {
    return this.traps.odometer.count;
  }

  get programTime(): number {
    return this.traps.watchedOdometer.count;
  }

  /** Resolves at the next pause, or at the end. Without a decision, it goes on as the journal says. */
  advance(goal: Goal, decision?: Decision): Promise<void> {
    const { pauses } = this.journal;
    const { place, resume } = this;
    if (place && decision) pauses.splice(this.pausesPassed, Infinity, { ...decision, time: place.time });
    const continuation = place ? this.passPause() : "same thread";
    [this.place, this.reason] = [null, null];
    this.redirect(goal);
    return new Promise((resolve) => {
      this.arrive = resolve;
      resume(continuation);
    });
  }

  /** Changes the goal on the way. */
  redirect(goal: Goal): void {
    this.goal = goal;
    this.setAlarms();
  }

  /** For a goal, while it is asked about a place: looks at the VM as if it were paused there, which would change the run. */
  glimpse<Result>(place: Place, look: () => Result): Result {
    this.place = place;
    const result = look();
    this.place = null;
    return result;
  }

  /** The replay is over, and the future is open again. */
  forgetFuture(): void {
    this.journal.pauses.length = this.pausesPassed;
    this.journal.idlings.length = this.idlings;
    this.host.forgetLaterInput();
    this.host.acceptsInput = true;
  }

  abandon(): void {
    if (this.isAbandoned) return;
    this.isAbandoned = true;
    this.host.detach();
    this.vm.scheduler.stop();
    if (this.place) this.resume("same thread");
    this.arrive();
  }

  trapsIn(method: Method): number[] {
    return breakpointsIn(method, this.breakpoints);
  }

  watches({ holder }: Method): boolean {
    return isProgramClass(holder);
  }

  probesIn(method: Method): number[] {
    return afterAllocations(method);
  }

  atTrap(frame: InterpretedFrame, { isTrap, isProbe, isWatched: isProgram }: Hit): Promise<Continuation> | null {
    if (this.isAbandoned) return null;
    const { goal, time, programTime, vm } = this;
    const { method, bci } = frame;
    const { thread } = vm;
    if (isProgram && !this.hasBegun) {
      this.hasBegun = true;
      this.heap.numbers.programBegins();
      this.setAlarms();
    }
    if (isProbe) this.allocated(frame);

    const place = {
      time,
      programTime,
      thread: thread.id,
      height: frame.fp - thread.stack.base,
      method,
      bci,
      isProgram,
    };
    const isAtBreakpoint = isTrap && !goal.ignoresBreakpoints;
    const stops = isAtBreakpoint || this.reason !== null || goal.isReached(place);
    if (!stops && this.journal.pauses[this.pausesPassed]?.time !== time) return null;

    this.heap.numbers.catchUp();
    if (!stops) {
      // The JIT may be told of the decision only once the stack is unwound.
      return Promise.resolve().then(() => {
        const continuation = this.passPause();
        this.setAlarms();
        return continuation;
      });
    }
    this.place = place;
    if (isAtBreakpoint) this.reason = "breakpoint";
    this.host.stopClock();
    this.arrive();
    return new Promise<Continuation>((resolve) => (this.resume = resolve)).finally(() => this.host.stopClock());
  }

  /** An instance of one of the program's own classes is known by that, so its instruction need not be heard of again. */
  private allocated(frame: InterpretedFrame): void {
    const { memory, area } = this.vm;
    const object = memory.word(operandAddress(memory, frame, 1));
    this.heap.numbers.markAsProgram(object);
    if (isProgramClass(area.classOfObject(object))) this.traps.removeProbe(frame);
  }

  private passPause(): Continuation {
    const { breakpoints, isStep, continuation } = this.journal.pauses[this.pausesPassed++];
    if (breakpoints !== this.breakpoints) {
      this.breakpoints = breakpoints;
      this.traps.refresh(this, this.traps.watched);
    }
    this.traps.interpretAll(isStep);
    return continuation;
  }

  private happened(occurrence: Occurrence): void {
    const { event, what, isProgram } = occurrence;
    if (isProgram) this.marks.add({ event, what, step: this.programTime });
    if (this.goal.event !== event || this.reason || !(isProgram || this.showsJdk)) return;
    this.reason = occurrence;
    this.setAlarms();
  }

  private setAlarms(): void {
    const { fromTime = Infinity, fromProgramTime = Infinity } = this.goal;
    const nextPause = this.journal.pauses[this.pausesPassed]?.time ?? Infinity;
    this.traps.odometer.setAlarm(this.reason ? 0 : Math.min(fromTime, nextPause));
    this.traps.watchedOdometer.setAlarm(this.hasBegun ? fromProgramTime : 0);
  }
}

import type { MethodArea } from "../classes/method-area.js";
import { type JavaError, javaLang } from "../control/java-error.js";
import { type Routine, SUSPEND } from "../control/routine.js";
import type { Host } from "../host/host.js";
import { Registers } from "../memory/globals.js";
import { memoryFault } from "../memory/native-memory.js";
import { Accounting } from "./accounting.js";
import { CFrames } from "./c-frames.js";
import { FrameWalker } from "./frames.js";
import { JavaThread, ThreadStatus } from "./java-thread.js";
import { JvmStack } from "./jvm-stack.js";
import { LockStack } from "./lock-stack.js";
import { StackMaps } from "./stack-maps.js";
import type { ThreadEvents } from "./thread-events.js";
import { writeThreadStatus } from "./thread-object.js";
import { TimeSlices } from "./time-slices.js";
import { Timers } from "./timers.js";

/** What the scheduler needs from the engine. */
export interface Executor {
  /** Runs the current thread until it blocks, is preempted or ends. */
  run(thread: JavaThread): void;
  /** Another thread is about to run. */
  switchingFrom(thread: JavaThread): void;
}

/** Stacks share their memory with the method area. This many leave it room, so that a program can recover. */
const MAX_THREADS = 20_000;

/** How long Java may keep the event loop waiting: while a thread waits for the host, and otherwise. */
const EVENT_LOOP_PERIOD_MS = { busy: 4, quiet: 100 };

/** What a shell reports for a process that was killed. */
const STOPPED = 137;

/** Runs the Java threads in turn on the one JavaScript thread. */
export class Scheduler {
  readonly threads = new Map<number, JavaThread>();
  readonly stackMaps: StackMaps;
  readonly counts = { started: 0, peak: 0 };
  readonly slices: TimeSlices;
  readonly accounting: Accounting;
  readonly cFrames: CFrames;
  current!: JavaThread;
  executor!: Executor;
  events: Partial<ThreadEvents> = {};
  /** Whether a thread is running, so that no other can. */
  isInTurn = false;
  exitStatus: number | null = null;
  /** Puts back the pages that a `FaultAlarm` was for. */
  repairMappings = (): void => {};

  private readonly ready: JavaThread[] = [];
  /** Suspended threads whose turn has come. */
  private readonly heldBack = new Set<JavaThread>();
  private readonly timers = new Timers();
  private hostWaits = 0;
  private userThreads = 0;
  private lastUserThread: JavaThread | null = null;
  private lastEventLoopTurn = 0;
  private isIdle = false;
  private held: Promise<boolean> | null = null;
  private readonly errands: (() => void)[] = [];

  constructor(
    private readonly area: MethodArea,
    private readonly host: Host,
    private readonly maxThreads: number,
  ) {
    this.stackMaps = new StackMaps(area.memory);
    this.slices = new TimeSlices(area.memory, host);
    this.cFrames = new CFrames(this, host);
    this.accounting = new Accounting(area.objects.heap, host);
  }

  /** Makes a thread that will run `body` when its turn comes. `object` is its `java.lang.Thread`, or 0. */
  start(object: number, isDaemon: boolean, stackBytes: number, body: (thread: JavaThread) => Routine): JavaThread {
    const { memory, allocator } = this.area;
    const stack = new JvmStack(memory, allocator, stackBytes);
    if (this.threads.size >= Math.min(this.maxThreads, MAX_THREADS) || !stack.create())
      throw javaLang(
        "OutOfMemoryError",
        "unable to create native thread: possibly out of memory or process/resource limits reached",
      );
    const thread = new JavaThread(++this.counts.started, object, stack, new LockStack(memory, allocator), isDaemon);
    const top = stack.top - stack.base;
    thread.nativeMethodStack.push({
      routine: body(thread),
      top,
      serves: "thread",
      frame: 0,
      handleMark: 0,
      callee: null,
    });
    this.threads.set(thread.id, thread);
    if (!isDaemon) this.userThreads++;
    this.counts.peak = Math.max(this.counts.peak, this.threads.size);
    this.setStatus(thread, ThreadStatus.runnable);
    this.makeReady(thread);
    return thread;
  }

  /** Runs threads until one calls `halt`, and gives the exit status. */
  async run(): Promise<number> {
    let now = this.host.monotonicMs();
    while (this.exitStatus === null) {
      this.wakeDueThreads(now);
      const isDue = this.isEventLoopDue(now);
      if (this.ready.length === 0 || isDue) {
        this.isIdle = true;
        await this.host.idle(isDue ? 0 : this.timers.nextDeadline - now);
        this.isIdle = false;
        now = this.host.monotonicMs();
        // Any other idling may be ended by a promise, before the event loop has turned.
        if (isDue) this.lastEventLoopTurn = now;
        continue;
      }
      now = this.takeTurn(now);
      if (this.held) {
        // The turn has put the thread last in line.
        const place = this.ready.lastIndexOf(this.current);
        if (!(await this.held)) this.ready.unshift(...this.ready.splice(place, 1));
        this.held = null;
        now = this.host.monotonicMs();
      }
    }
    return this.exitStatus;
  }

  /** For a debugger: no thread runs after this turn until the promise says whether the current one must make way. */
  hold(makesWay: Promise<boolean>): void {
    this.held = makesWay;
  }

  /**
   * For a synchronous call of an embedder's or of C's: runs threads until it `isDone`, the VM ends, the deadline passes or
   * none is ready. Gives the time until one will be.
   */
  runReady(isDone: () => boolean, deadline: number): number {
    const wasIdle = this.isIdle;
    this.isIdle = false;
    let now = this.host.monotonicMs();
    this.wakeDueThreads(now);
    while (this.ready.length > 0 && this.exitStatus === null && now < deadline && !isDone()) now = this.takeTurn(now);
    this.isIdle = wasIdle;
    // `run` must see the threads and the timers as they are now.
    this.host.wake();
    return this.timers.nextDeadline - now;
  }

  /** Runs an embedder's code when the current turn ends. No Java is on V8's stack then, so it may call `runReady`. */
  afterTurn(errand: () => void): void {
    this.errands.push(errand);
  }

  /** Wakes a thread ahead of those that are ready. */
  wakeFirst(thread: JavaThread): void {
    this.wake(thread);
    const place = this.ready.lastIndexOf(thread);
    if (place > 0) this.ready.unshift(...this.ready.splice(place, 1));
  }

  get hasHostWaits(): boolean {
    return this.hostWaits > 0;
  }

  get hasReadyThreads(): boolean {
    return this.ready.length > 0;
  }

  /** For a call from C, which cannot unwind: runs other threads in the midst of the current one's turn, until it `isDone`. */
  runNested(isDone: () => boolean): void {
    const { current } = this;
    if (isDone()) return;
    if (!current.isBlocked) this.ready.push(current);
    this.cFrames.runUntil(current, isDone);
  }

  /** Blocks until no other thread is left but daemons. */
  *awaitLastUserThread(): Routine {
    this.lastUserThread = this.current;
    while (this.userThreads > 1) yield* this.block(ThreadStatus.runnable, false);
  }

  /** Ends the VM. The calling routine never resumes. */
  *halt(status: number): Routine {
    if (this.events.vmEnding) yield* this.events.vmEnding();
    this.exitStatus = status;
    yield SUSPEND;
  }

  /** Ends the VM from outside, at the running thread's next poll. */
  stop(status = STOPPED): void {
    this.exitStatus ??= status;
    this.slices.end();
    this.host.wake();
  }

  /** Called when the ticks run out: starts a new slice, and says whether the thread should make way. */
  poll(): boolean {
    const now = this.host.monotonicMs();
    this.wakeDueThreads(now);
    if (this.hostWaits > 0) this.host.checkDescriptors?.(0);
    this.slices.lengthen();
    this.startSlice(now);
    return this.ready.length > 0 || this.isEventLoopDue(now) || this.exitStatus !== null;
  }

  /** Lets the other threads and the event loop have a turn, if any wants one. */
  *yield(): Routine {
    if (this.poll()) yield SUSPEND;
  }

  /** Blocks the current thread until `wake`, or for at most `timeoutMs`. The caller tests for what it awaited. */
  *block(status: number, isInterruptible: boolean, timeoutMs = Infinity): Routine {
    const thread = this.current;
    thread.isBlocked = true;
    thread.isInterruptible = isInterruptible;
    if (timeoutMs !== Infinity) {
      thread.deadline = this.host.monotonicMs() + timeoutMs;
      this.timers.add(thread);
    }
    thread.statistics.noteBlock(status);
    this.setStatus(thread, status);
    yield SUSPEND;
    this.setStatus(thread, ThreadStatus.runnable);
  }

  /** The quick form of `block`, for a thread that stays `RUNNABLE` until `wake`. The caller yields the result. */
  rest(): typeof SUSPEND {
    this.current.isBlocked = true;
    this.current.isInterruptible = false;
    return SUSPEND;
  }

  /** Ends a thread's `block`. It may be called from the event loop too. */
  wake(thread: JavaThread): void {
    if (!thread.isBlocked) return;
    thread.isBlocked = false;
    this.cancelTimeout(thread);
    this.makeReady(thread);
  }

  *suspend(thread: JavaThread): Routine {
    thread.isSuspended = true;
    if (thread === this.current) yield SUSPEND;
  }

  resume(thread: JavaThread): void {
    thread.isSuspended = false;
    if (this.heldBack.delete(thread)) this.makeReady(thread);
  }

  cancelTimeout(thread: JavaThread): void {
    if (thread.deadline !== Infinity) this.timers.remove(thread);
    thread.deadline = Infinity;
  }

  /** Blocks only the current thread until the promise settles. To Java it stays `RUNNABLE`, as in a system call. */
  *waitFor<Result>(promise: Promise<Result>): Routine<Result> {
    const thread = this.current;
    let outcome: (() => Result) | undefined;
    const settle = (result: () => Result): void => {
      outcome = result;
      this.wake(thread);
    };
    promise.then(
      (value) => settle(() => value),
      (error: unknown) =>
        settle(() => {
          throw error;
        }),
    );
    if (this.cFrames.areWaitingFor(thread))
      throw javaLang("InternalError", "Dalgona cannot wait for I/O in a call from C");
    while (!outcome) yield* this.blockOnHost(Infinity);
    return outcome();
  }

  /** Like `block`, for a thread that the host will wake. */
  *blockOnHost(timeoutMs: number, isInterruptible = false): Routine {
    const thread = this.current;
    this.hostWaits++;
    thread.waitsForHost = true;
    try {
      yield* this.block(ThreadStatus.runnable, isInterruptible, timeoutMs);
    } finally {
      this.hostWaits--;
      thread.waitsForHost = false;
    }
  }

  /** The running thread has touched memory that is not there. As on HotSpot, the error comes soon after the access. */
  noteMemoryFault(): void {
    this.current.hasMemoryFault = true;
    this.area.memory.setWord(Registers.ticks, -1);
  }

  /** The error for such an access, if the running thread has made one. */
  takeMemoryFault(): JavaError | null {
    this.answerAlarm();
    if (!this.current.hasMemoryFault) return null;
    this.current.hasMemoryFault = false;
    return memoryFault();
  }

  private answerAlarm(): void {
    const { memory } = this.area;
    if (memory.word(Registers.hasMappingFault) === 0) return;
    memory.setWord(Registers.hasMappingFault, 0);
    this.repairMappings();
    this.current.hasMemoryFault = true;
  }

  setStatus(thread: JavaThread, status: number): void {
    this.accounting.statusEnds(thread);
    thread.status = status;
    if (thread.object !== 0) writeThreadStatus(this.area, thread.object, status);
  }

  /** The offset of a field of `java.lang.Thread`. */
  threadField(name: string): number {
    return this.area.bootClass("java/lang/Thread").field(name).offset;
  }

  /** The frames of the `Thread` that is current on it, which may be a virtual one. */
  framesOf(thread: JavaThread): FrameWalker {
    const { base, top } = thread.stack;
    return new FrameWalker(
      this.area,
      this.stackMaps,
      top,
      thread.virtualFrames === 0 ? 0 : base + thread.virtualFrames,
    );
  }

  /** The platform thread's own frames, beneath those of a virtual thread that it carries. */
  carrierFramesOf(thread: JavaThread): FrameWalker {
    const { base, top } = thread.stack;
    return new FrameWalker(this.area, this.stackMaps, thread.virtualFrames === 0 ? top : base + thread.virtualFrames);
  }

  /** Copies what generated code reads of the running thread into the machine's registers. */
  publishCurrent(): void {
    const { memory } = this.area;
    const { object, virtualThread, scopedValueCache } = this.current;
    memory.setWord(Registers.currentThread, virtualThread || object);
    memory.setWord(Registers.currentCarrier, object);
    memory.setWord(Registers.scopedValueCache, scopedValueCache);
  }

  /** Runs the first ready thread, and gives the time afterwards. */
  private takeTurn(now: number): number {
    const thread = this.ready.shift()!;
    if (thread.isSuspended) {
      this.heldBack.add(thread);
      return now;
    }
    this.accounting.turnStarts(thread, now);
    this.switchTo(thread);
    this.startSlice(now);
    const wasInTurn = this.isInTurn;
    this.isInTurn = true;
    this.executor.run(thread);
    this.isInTurn = false;
    now = this.host.monotonicMs();
    this.accounting.turnEnds(thread, now);
    if (thread.nativeMethodStack.length === 0) this.retire(thread);
    else if (!thread.isBlocked && thread.nativeMethodStack.length > thread.floor) this.ready.push(thread);
    while (this.errands.length > 0 && this.exitStatus === null) {
      this.errands.shift()!();
      now = this.host.monotonicMs();
    }
    this.isInTurn = wasInTurn;
    return now;
  }

  private makeReady(thread: JavaThread): void {
    this.ready.push(thread);
    if (this.isIdle) this.host.wake();
    else this.slices.share();
  }

  private startSlice(now: number): void {
    this.slices.start(now, this.ready.length > 0 || this.hostWaits > 0);
  }

  private switchTo(thread: JavaThread): void {
    const previous = this.current as JavaThread | undefined;
    if (thread === previous) return;
    if (previous) {
      this.answerAlarm();
      this.executor.switchingFrom(previous);
      previous.locks.deactivate();
    }
    thread.locks.activate();
    this.current = thread;
    this.area.objects.handles = thread.handles;
    this.publishCurrent();
  }

  private retire(thread: JavaThread): void {
    this.threads.delete(thread.id);
    if (!thread.isDaemon && --this.userThreads === 1 && this.lastUserThread) this.wake(this.lastUserThread);
    thread.onEnd?.();
    thread.object = 0;
    thread.stack.free();
    thread.locks.free();
  }

  private wakeDueThreads(now: number): void {
    for (let thread; (thread = this.timers.due(now));) this.wake(thread);
  }

  private isEventLoopDue(now: number): boolean {
    return now - this.lastEventLoopTurn > EVENT_LOOP_PERIOD_MS[this.hostWaits > 0 ? "busy" : "quiet"];
  }
}

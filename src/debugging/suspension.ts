import { type Routine, SUSPEND } from "../control/routine.js";
import type { JavaThread } from "../threads/java-thread.js";
import type { Scheduler } from "../threads/scheduler.js";

/** A thread that waits at an event, where a debugger may give it things to do. */
export class Halt {
  /** It runs this when it is next let go, and then waits again. */
  errand: (() => Routine) | null = null;
  /** It leaves by this instead of going on. */
  exit: (() => Routine) | null = null;
  isBusy = false;
  hasDroppedFrames = false;

  /** "In the VM" is in the middle of work such as linking a class. At a poll there is no event, only the end of a turn. */
  constructor(readonly place: "at an instruction" | "at a poll" | "in the VM") {}
}

/** Counted suspension, of single threads and of all. A virtual thread shares the count of its carrier. */
export class Suspension {
  /** How often all are suspended, which also holds for threads that are yet to start. */
  private countOfAll = 0;
  private counts = new WeakMap<JavaThread, number>();
  private readonly halts = new Map<JavaThread, Halt[]>();

  constructor(
    private readonly scheduler: Scheduler,
    /** The debugger's own thread. */
    readonly exempt: JavaThread,
  ) {}

  countOf(thread: JavaThread | undefined): number {
    return thread === this.exempt ? 0 : ((thread && this.counts.get(thread)) ?? this.countOfAll);
  }

  /** The innermost, as an errand may come to an event of its own. */
  haltOf(thread: JavaThread): Halt | undefined {
    return this.halts.get(thread)?.at(-1);
  }

  /** `by` is 1 to suspend and -1 to resume. */
  change(thread: JavaThread, by: number): void {
    this.counts.set(thread, Math.max(this.countOf(thread) + by, 0));
    this.enforce(thread);
  }

  changeAll(by: number): void {
    for (const thread of this.scheduler.threads.values()) this.change(thread, by);
    this.countOfAll = Math.max(this.countOfAll + by, 0);
  }

  releaseAll(): void {
    [this.countOfAll, this.counts] = [0, new WeakMap()];
    for (const thread of this.scheduler.threads.values()) this.enforce(thread);
  }

  /** Has a thread that waits at an event run a routine now, although it stays suspended. */
  interject(thread: JavaThread, errand: () => Routine): void {
    this.haltOf(thread)!.errand = errand;
    this.scheduler.resume(thread);
  }

  /** The running thread unwinds, and waits for as long as it is suspended. */
  *wait(halt: Halt): Routine {
    const thread = this.scheduler.current;
    if (thread === this.exempt) return yield* this.scheduler.yield();
    const halts = this.halts.get(thread) ?? [];
    this.halts.set(thread, halts);
    halts.push(halt);
    for (;;) {
      this.enforce(thread);
      yield SUSPEND;
      const { errand } = halt;
      if (!errand) break;
      [halt.errand, halt.isBusy] = [null, true];
      yield* errand();
      halt.isBusy = false;
    }
    halts.pop();
    if (halts.length === 0) this.halts.delete(thread);
    if (halt.exit) yield* halt.exit();
  }

  private enforce(thread: JavaThread): void {
    if (this.countOf(thread) > 0) thread.isSuspended = true;
    else this.scheduler.resume(thread);
  }
}

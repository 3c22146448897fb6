import { isJavaException } from "../../classes/objects/exceptions.js";
import type { Thrown } from "../../classes/objects/handle.js";
import { type Routine, SUSPEND } from "../../control/routine.js";
import { Registers } from "../../memory/globals.js";
import type { Memory } from "../../memory/memory.js";
import type { Scheduler } from "../../threads/scheduler.js";
import type { Driver } from "./driver.js";
import type { Executor } from "./executor.js";

/**
 * Runs Java on top of C frames, which cannot unwind. Unwinding stops at them, and a nested scheduler takes over from there.
 * The Wasm activations beneath them are then stale, as the JVM stack may have moved and their code may have become wrong,
 * so they are unwound as soon as C returns.
 */
export class ForeignFrames {
  /** How often unwinding has stopped at C frames. */
  private stops = 0;

  constructor(
    private readonly memory: Memory,
    private readonly scheduler: Scheduler,
    private readonly driver: Driver,
    private readonly executor: Executor,
  ) {}

  /** Runs `call`, which enters C, once no other thread is there. `weight` is how many times the usual stack it takes. */
  *enter(call: () => void, weight = 1): Routine {
    const { scheduler, executor } = this;
    const thread = scheduler.current;
    if (executor.isActivationDeep(thread)) yield SUSPEND;
    const { cFrames } = scheduler;
    if (!cFrames.isOpen) yield* cFrames.awaitOpen(Infinity);
    const isOutermost = cFrames.owner === null;
    cFrames.owner = thread;
    const { stops } = this;
    try {
      executor.withForeignFrames(thread, call, weight);
    } finally {
      if (isOutermost) cFrames.leave();
    }
    if (this.stops !== stops) yield SUSPEND;
  }

  /** For a call from C: runs a routine to its end. Any Java exception leaves as a `Thrown`. The handles made meanwhile stay. */
  complete<Result>(routine: Routine<Result>): Result {
    const { driver, scheduler } = this;
    const thread = scheduler.current;
    const outcome: { result?: Result; thrown?: Thrown } = {};
    const outerFloor = thread.floor;
    thread.floor = thread.nativeMethodStack.length;
    driver.start(this.recording(routine, outcome), "c", thread.stack.top, Infinity);
    if (thread.nativeMethodStack.length > thread.floor) {
      this.stops++;
      this.memory.setWord(Registers.pending, 0);
      if (!driver.isDescheduled) this.executor.run(thread);
      scheduler.runNested(() => thread.nativeMethodStack.length === thread.floor);
    }
    thread.floor = outerFloor;
    if (outcome.thrown) throw outcome.thrown;
    return outcome.result!;
  }

  private *recording<Result>(routine: Routine<Result>, outcome: { result?: Result; thrown?: Thrown }): Routine {
    try {
      outcome.result = yield* routine;
    } catch (error) {
      outcome.thrown = yield* this.thrownFor(error);
    }
  }

  /** The exception that VM code has thrown, or the one that making it threw. */
  *thrownFor(error: unknown): Routine<Thrown> {
    try {
      return yield* this.driver.failure(error);
    } catch (second) {
      if (!isJavaException(second)) throw second;
      return yield* this.driver.failure(second);
    }
  }
}

import type { Routine } from "../control/routine.js";
import type { Host } from "../host/host.js";
import { type JavaThread, ThreadStatus } from "./java-thread.js";

/** Nothing shows which thread would end a wait, so in a call from C this long a wait with nothing to run counts as a deadlock. */
const DEADLOCK_MS = 10_000;
/** How long threads may run before the descriptors that others wait for are looked at. */
const ROUND_MS = 4;

/** The scheduler, as far as this file needs it. */
interface Turns {
  readonly current: JavaThread;
  readonly exitStatus: number | null;
  readonly hasHostWaits: boolean;
  block(status: number, isInterruptible: boolean, timeoutMs: number): Routine;
  wake(thread: JavaThread): void;
  runReady(isDone: () => boolean, deadline: number): number;
  readonly hasReadyThreads: boolean;
}

/**
 * Scheduling while C has frames on the VM's own stack. They cannot unwind, so only one Java thread at a time has any there,
 * and while a call from C lasts the event loop cannot run.
 */
export class CFrames {
  /** The thread that has called C on this stack. */
  owner: JavaThread | null = null;
  /** The thread that serves a call which another of the system's threads has made. */
  guest: JavaThread | null = null;
  private readonly waiting = new Set<JavaThread>();

  constructor(
    private readonly turns: Turns,
    private readonly host: Host,
  ) {}

  /** If so, it must not wait for the event loop. */
  areWaitingFor(thread: JavaThread): boolean {
    return thread === this.owner || thread === this.guest;
  }

  /** Whether the running thread could become the owner now. */
  get isOpen(): boolean {
    return this.owner === null || this.owner === this.turns.current;
  }

  /** Blocks the running thread until `isOpen`, or for at most `ms`. */
  *awaitOpen(ms: number): Routine {
    const { turns, host, waiting } = this;
    const thread = turns.current;
    for (const deadline = host.monotonicMs() + ms; !this.isOpen && ms > 0; ms = deadline - host.monotonicMs()) {
      waiting.add(thread);
      yield* turns.block(ThreadStatus.runnable, false, ms);
      waiting.delete(thread);
    }
  }

  leave(): void {
    this.owner = null;
    if (this.waiting.size > 0) for (const thread of this.waiting) this.turns.wake(thread);
  }

  /**
   * Runs threads, without the event loop, until `callee` has ended a call from C.
   * Only the end of the process gets past C's frames, so that is how a halt or a deadlock leaves.
   */
  runUntil(callee: JavaThread, isDone: () => boolean): void {
    const { turns, host } = this;
    for (let stuckMs = 0; ;) {
      const idleMs = turns.runReady(isDone, host.monotonicMs() + ROUND_MS);
      if (turns.exitStatus !== null) host.foreignCode.exit(turns.exitStatus);
      if (isDone()) return;
      if (stuckMs >= DEADLOCK_MS)
        throw new Error("deadlock: a call from C into Java is waiting, while other threads wait for I/O or to enter C");
      const start = host.monotonicMs();
      const ms = turns.hasReadyThreads ? 0 : Math.min(idleMs, DEADLOCK_MS);
      if (!host.checkDescriptors?.(ms) && ms > 0) host.foreignCode.sleep(ms);
      const isStuck = callee.isBlocked && callee.deadline === Infinity && (turns.hasHostWaits || this.waiting.size > 0);
      stuckMs = isStuck ? stuckMs + host.monotonicMs() - start : 0;
    }
  }
}

import type { JavaThread } from "./java-thread.js";

/** Charges threads with the time of their turns and with what they allocate, for the management beans. */
export class Accounting {
  /** Whether the time that threads spend blocked and waiting is measured. */
  timesContention = false;
  /** The length of all finished turns. */
  busyMs = 0;
  private running: JavaThread | null = null;
  private turnStarted = 0;
  private chargedBytes = 0;

  constructor(
    private readonly heap: { readonly allocatedBytes: number },
    private readonly clock: { monotonicMs(): number },
  ) {}

  turnStarts(thread: JavaThread, now: number): void {
    this.running = thread;
    this.turnStarted = now;
  }

  turnEnds(thread: JavaThread, now: number): void {
    thread.statistics.cpuMs += now - this.turnStarted;
    this.busyMs += now - this.turnStarted;
    this.turnStarted = now;
    this.chargeAllocation(thread);
  }

  /** The thread is about to have another status. */
  statusEnds(thread: JavaThread): void {
    if (this.timesContention) thread.statistics.account(thread.status, this.clock.monotonicMs());
  }

  /** Charges the thread with all that has been allocated since the last call. */
  chargeAllocation(thread: JavaThread): void {
    const { allocatedBytes } = this.heap;
    thread.statistics.allocatedBytes += allocatedBytes - this.chargedBytes;
    this.chargedBytes = allocatedBytes;
  }

  /** For a native method, which runs in some thread's turn. */
  cpuMsOf(thread: JavaThread): number {
    return thread.statistics.cpuMs + (thread === this.running ? this.clock.monotonicMs() - this.turnStarted : 0);
  }
}

import type { JavaThread } from "../../../threads/java-thread.js";
import type { NativeEnv } from "../../env.js";

/** All in milliseconds. */
interface Reading {
  /** The length of the thread's turns, and of all threads' turns. */
  readonly ownTurns: number;
  readonly allTurns: number;
  /** The processor time of the process, and what was reported for the thread. */
  readonly process: number;
  readonly own: number;
}

/**
 * Each thread's processor time. The scheduler times turns by the wall clock, which costs no system call, but which also
 * runs while the process waits for a processor or a disk. So a turn counts by the share of the time that was granted.
 */
export class ThreadClocks {
  private readonly readings = new WeakMap<JavaThread, Reading>();

  constructor(private readonly env: NativeEnv) {}

  cpuMsOf(thread: JavaThread): number {
    const { scheduler, host } = this.env;
    const last = this.readings.get(thread) ?? { ownTurns: 0, allTurns: 0, process: 0, own: 0 };
    const ownTurns = scheduler.accounting.cpuMsOf(thread);
    const allTurns =
      scheduler.accounting.busyMs + scheduler.accounting.cpuMsOf(this.env.thread) - this.env.thread.statistics.cpuMs;
    const process = host.system.cpuTimeMs();
    const share = allTurns > last.allTurns ? Math.min(1, (process - last.process) / (allTurns - last.allTurns)) : 1;
    const own = last.own + (ownTurns - last.ownTurns) * share;
    this.readings.set(thread, { ownTurns, allTurns, process, own });
    return own;
  }
}

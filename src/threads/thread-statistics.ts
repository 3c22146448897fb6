/** JVMTI's bits for a thread that is kept out of a monitor, and for one that sleeps, waits or is parked. */
const BLOCKED = 0x400;
const WAITING = 0x80;

/** What a thread has spent its life on. Times are in milliseconds. */
export class ThreadStatistics {
  blockedCount = 0;
  waitedCount = 0;
  blockedMs = 0;
  waitedMs = 0;
  /** Up to the end of its last turn. */
  cpuMs = 0;
  allocatedBytes = 0;
  private countedUntil = 0;

  noteBlock(status: number): void {
    if (status & WAITING) this.waitedCount++;
  }

  /** Counts the time since the last call as spent in `status`. */
  account(status: number, now: number): void {
    if (status & BLOCKED) this.blockedMs += now - this.countedUntil;
    else if (status & WAITING) this.waitedMs += now - this.countedUntil;
    this.countedUntil = now;
  }

  resetContentionTimes(now: number): void {
    this.blockedMs = this.waitedMs = 0;
    this.countedUntil = now;
  }
}

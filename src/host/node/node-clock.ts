import type { Clock } from "../event-loop.js";

const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

export class NodeClock implements Clock {
  private epochOffset = 0;

  /** A VM that is the whole process keeps it alive while it waits. One inside another program does not. */
  constructor(private readonly keepsProcessAlive: boolean) {}

  monotonicMs(): number {
    return process.uptime() * 1000;
  }

  /** `Date` gives whole milliseconds. The monotonic clock adds the fraction, and is pulled back in line when it strays. */
  epochMs(): number {
    const monotonic = this.monotonicMs();
    const whole = Date.now();
    const precise = monotonic + this.epochOffset;
    if (precise >= whole && precise < whole + 1) return precise;
    this.epochOffset = whole - monotonic;
    return whole;
  }

  setTimer(ms: number, callback: () => void): () => void {
    if (ms <= 0) {
      const immediate = setImmediate(callback);
      return () => clearImmediate(immediate);
    }
    const timeout = setTimeout(callback, Math.min(ms, LONGEST_TIMEOUT_MS));
    if (!this.keepsProcessAlive) timeout.unref();
    return () => clearTimeout(timeout);
  }
}

import type { Clock } from "../event-loop.js";

const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;
/** Readings that follow each other more closely than this cost one clock, not two. */
const COMPARISON_INTERVAL_MS = 0.01;

export class NodeClock implements Clock {
  /** Counting from here keeps the nanoseconds within a double's precision. */
  private readonly originSeconds = process.hrtime()[0];
  private epochOffset = 0;
  private lastCompared = -Infinity;

  /** A VM that is the whole process keeps it alive while it waits. One inside another program does not. */
  constructor(private readonly keepsProcessAlive: boolean) {}

  monotonicMs(): number {
    const time = process.hrtime();
    return (time[0] - this.originSeconds) * 1e3 + time[1] / 1e6;
  }

  /** `Date` gives whole milliseconds. The monotonic clock adds the fraction, and is pulled back in line when it strays. */
  epochMs(): number {
    const monotonic = this.monotonicMs();
    if (monotonic - this.lastCompared < COMPARISON_INTERVAL_MS) return monotonic + this.epochOffset;
    // The process may be held up between two readings. With `Date` read on both sides, that never puts the clock back.
    const earliest = Date.now();
    const now = (this.lastCompared = this.monotonicMs());
    const precise = now + this.epochOffset;
    if (precise >= earliest && precise < Date.now() + 1) return precise;
    this.epochOffset = earliest - now;
    return earliest;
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

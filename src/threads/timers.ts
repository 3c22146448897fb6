import type { JavaThread } from "./java-thread.js";

/** The threads whose blocking has a deadline, latest first. */
export class Timers {
  private readonly threads: JavaThread[] = [];

  get nextDeadline(): number {
    return this.threads.at(-1)?.deadline ?? Infinity;
  }

  add(thread: JavaThread): void {
    this.threads.splice(this.firstNotAfter(thread.deadline), 0, thread);
  }

  remove(thread: JavaThread): void {
    this.threads.splice(this.threads.indexOf(thread, this.firstNotAfter(thread.deadline)), 1);
  }

  /** The thread with the earliest deadline, if that has passed. */
  due(now: number): JavaThread | undefined {
    return this.nextDeadline <= now ? this.threads.at(-1) : undefined;
  }

  private firstNotAfter(deadline: number): number {
    let [low, high] = [0, this.threads.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.threads[middle].deadline > deadline) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

import type { Host } from "./host.js";

/** Time, as the JavaScript engine's surroundings give it. */
export type Clock = Pick<Host, "monotonicMs" | "epochMs" | "setTimer">;

/** One VM's use of the event loop: its timers and its idling, which all end when it is closed. */
export class EventLoop {
  private readonly cancellations = new Set<() => void>();
  private endIdle: (() => void) | null = null;

  constructor(private readonly clock: Clock) {}

  monotonicMs(): number {
    return this.clock.monotonicMs();
  }

  epochMs(): number {
    return this.clock.epochMs();
  }

  idle(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const end = () => {
        this.endIdle = null;
        cancel();
        resolve();
      };
      const cancel = this.setTimer(Math.floor(ms), end);
      if (ms > 0) this.endIdle = end;
    });
  }

  wake(): void {
    this.endIdle?.();
  }

  setTimer(ms: number, callback: () => void): () => void {
    const cancel = this.clock.setTimer(ms, () => {
      this.cancellations.delete(cancel);
      callback();
    });
    this.cancellations.add(cancel);
    return () => {
      if (this.cancellations.delete(cancel)) cancel();
    };
  }

  close(): void {
    this.wake();
    for (const cancel of this.cancellations) cancel();
    this.cancellations.clear();
  }
}

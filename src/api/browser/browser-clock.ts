import type { Clock } from "../../host/event-loop.js";

const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

export class BrowserClock implements Clock {
  /** Nested timers wait at least 4 ms, so a turn of the event loop is a message instead. */
  private readonly turns = new MessageChannel();
  private readonly waiting: { callback: (() => void) | null }[] = [];

  constructor() {
    this.turns.port1.onmessage = () => this.waiting.shift()!.callback?.();
  }

  monotonicMs(): number {
    return performance.now();
  }

  epochMs(): number {
    return Date.now();
  }

  setTimer(ms: number, callback: () => void): () => void {
    if (ms > 0) {
      const timeout = setTimeout(callback, Math.min(ms, LONGEST_TIMEOUT_MS));
      return () => clearTimeout(timeout);
    }
    const turn: (typeof this.waiting)[number] = { callback };
    this.waiting.push(turn);
    this.turns.port2.postMessage(null);
    return () => (turn.callback = null);
  }
}

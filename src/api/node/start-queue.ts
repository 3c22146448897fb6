import { availableParallelism } from "node:os";
import { aborted } from "../errors.js";

/** A start that takes longer than this, as when it compiles a source, no longer holds up the others. */
const LONGEST_TURN_MS = 2000;

/**
 * Lets only as many workers start at once as there are processors. A start is all computation, and a crowd of them
 * would leave the caller's event loop no processor. A program that has started is never held back.
 */
export class StartQueue {
  private readonly starting = new Set<NodeJS.Timeout>();
  private readonly waiting = new Set<() => void>();

  /** Resolves, when it is the caller's turn, to a function that ends the turn. */
  turn(signal?: AbortSignal): Promise<() => void> {
    return new Promise((resolve, reject) => {
      const abort = () => {
        this.waiting.delete(begin);
        reject(aborted(signal!));
      };
      const begin = () => {
        this.waiting.delete(begin);
        signal?.removeEventListener("abort", abort);
        resolve(this.begin());
      };
      if (signal?.aborted) return abort();
      if (this.starting.size < availableParallelism()) return begin();
      this.waiting.add(begin);
      signal?.addEventListener("abort", abort);
    });
  }

  private begin(): () => void {
    const end = () => {
      clearTimeout(timer);
      if (this.starting.delete(timer)) this.waiting.values().next().value?.();
    };
    const timer = setTimeout(end, LONGEST_TURN_MS);
    this.starting.add(timer);
    return end;
  }
}

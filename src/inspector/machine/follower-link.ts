import type { Focus, Program } from "../messages.js";
import type { Execution } from "./execution.js";
import type { Answer, Order, Stop } from "./follower.js";
import type { Journal, JournalEntries, JournalLengths } from "./journal.js";
import type { Glimpse } from "./run.js";

/** Makes a follower on another thread, and gives the means to order it. */
export type StartFollower = (hear: (answer: Answer) => void, fail: () => void) => (order: Order) => void;

/** The debugger's hold on its `Follower`. Going back needs none, so one that fails is just left. */
export class FollowerLink {
  /** How far it has come. */
  idlings = 0;
  private post: ((order: Order) => void) | null = null;
  private hasFailed = false;
  /** Null unless it is following. */
  private told: JournalLengths | null = null;
  private stops = 0;
  private awaited: ((glimpses: readonly Glimpse[]) => void) | null = null;

  constructor(private readonly start: StartFollower) {}

  /** At each idling of a free run. */
  tell(program: Program, journal: Journal, focus: Focus, glimpses: number): void {
    if (this.hasFailed || journal.isFull) return this.end();
    if (!this.told) {
      this.post ??= this.start(
        (answer) => this.hear(answer),
        () => ((this.hasFailed = true), this.end()),
      );
      const { firstBreakpoints, epochMs } = journal;
      this.post({ kind: "start", program, firstBreakpoints, epochMs, entries: this.untold(journal) });
    }
    this.sendNews(journal, focus, glimpses, null);
  }

  /** The views of the instructions before the one at which a free run has stopped. Null if it is not following. */
  lookBack(execution: Execution, journal: Journal, focus: Focus, glimpses: number): Promise<readonly Glimpse[]> | null {
    if (journal.isFull) this.end();
    if (!this.told) return null;
    const { place, programTime } = execution;
    this.sendNews(journal, focus, glimpses, { id: ++this.stops, time: place?.time ?? Infinity, programTime });
    return new Promise((resolve) => (this.awaited = resolve));
  }

  /** The journal is about to be cut or replaced. */
  end(): void {
    if (this.told) this.post!({ kind: "end" });
    [this.told, this.idlings] = [null, 0];
    this.settle([]);
  }

  private sendNews(journal: Journal, focus: Focus, glimpses: number, stop: Stop | null): void {
    this.settle([]);
    this.post!({ kind: "news", entries: this.untold(journal), focus, glimpses, stop });
  }

  private untold(journal: Journal): JournalEntries {
    const entries = journal.since(this.told);
    this.told = journal.lengths;
    return entries;
  }

  private hear(answer: Answer): void {
    if (answer.kind === "progress") this.idlings = answer.idlings;
    else if (answer.stopId === this.stops) this.settle(answer.glimpses);
  }

  private settle(glimpses: readonly Glimpse[]): void {
    this.awaited?.(glimpses);
    this.awaited = null;
  }
}

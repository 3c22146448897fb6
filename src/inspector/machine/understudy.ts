import type { Execution } from "./execution.js";
import { type Goal, NEVER } from "./goals.js";
import type { Journal } from "./journal.js";

/** A run with fewer idlings is quick to replay from its start. */
const LEAST_IDLINGS = 2;

/**
 * The checkpoint for going back. A thread's routines cannot be copied, so it is a second VM, which replays the run while the
 * user looks at a pause. It waits in one of the scheduler's idlings, which are a tenth of a second apart and leave no trace.
 */
export class Understudy {
  private replay: { readonly execution: Execution; readonly arrival: Promise<void> } | null = null;
  /** It stays before the program's instruction of this number. */
  private limit = 0;
  private release = () => {};

  constructor(
    private readonly journal: Journal,
    private readonly start: () => Execution,
  ) {}

  follow(limit: number): void {
    this.dropUnlessBefore(limit);
    this.limit = limit;
    if (this.replay) return this.mayGoOn(this.replay.execution) ? this.goOn(this.replay.execution) : undefined;
    if (!(this.journal.idlings[LEAST_IDLINGS] < limit)) return;
    const execution = this.start();
    execution.listener = {
      idling: () => (this.mayGoOn(execution) ? undefined : new Promise((resolve) => (this.release = resolve))),
    };
    this.replay = { execution, arrival: execution.advance({ ...NEVER, ignoresBreakpoints: true }) };
  }

  /** It leaves the processor to the VM that the user sees. */
  hold(): void {
    this.limit = 0;
  }

  /** Gives a VM on its way to a goal that is at or after the program's instruction `programTime`. */
  take(programTime: number, goal: Goal): { execution: Execution; arrival: Promise<void> } {
    this.dropUnlessBefore(programTime);
    const { replay } = this;
    this.replay = null;
    if (!replay) {
      const execution = this.start();
      return { execution, arrival: execution.advance(goal) };
    }
    replay.execution.listener = undefined;
    replay.execution.redirect(goal);
    this.release();
    return replay;
  }

  dropUnlessBefore(programTime: number): void {
    if (!this.replay || this.replay.execution.programTime < programTime) return;
    this.replay.execution.abandon();
    this.replay = null;
    this.release();
  }

  private mayGoOn({ idlings }: Execution): boolean {
    return this.journal.idlings[idlings] < this.limit;
  }

  /** The journal may have new pauses, which its counters do not know of. */
  private goOn(execution: Execution): void {
    execution.redirect({ ...NEVER, ignoresBreakpoints: true });
    this.release();
  }
}

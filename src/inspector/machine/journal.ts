import type { Continuation } from "../../engine/stepping.js";
import type { Breakpoint } from "../messages.js";

/** Eight bytes each. */
const MAX_READINGS = 8_000_000;

/** What a replay reads. The two types below have an element for each. */
const LISTS = ["readings", "entropy", "input", "pauses", "idlings"] as const;
export type JournalLengths = readonly number[];
export type JournalEntries = readonly (readonly unknown[])[];

/** What was decided at a pause. */
export interface Decision {
  /** A method with a breakpoint is interpreted, and so is all code in a step. */
  readonly breakpoints: readonly Breakpoint[];
  readonly isStep: boolean;
  readonly continuation: Continuation;
}

/**
 * All that has reached one run from outside. The VM itself is deterministic, so a new one that is given the same goes through
 * the same states. That is how the inspector steps back.
 */
export class Journal {
  /** The clock's readings and the random bytes, in the order in which they were asked for. */
  readonly readings: number[] = [];
  readonly entropy: number[] = [];
  /** Each with the number of the scheduler's idling in which it arrived. Null is the end of the input. */
  readonly input: { readonly idling: number; readonly text: string | null }[] = [];
  /** What has been typed, but has yet to arrive. */
  readonly typedAhead: (string | null)[] = [];
  /** A pause unwinds the stack, which changes when compiled code is entered, so a replay must pause at the same instructions. */
  readonly pauses: (Decision & { readonly time: number })[] = [];
  /** How many of the program's instructions had been reached at each of the scheduler's idlings. */
  readonly idlings: number[] = [];

  constructor(
    readonly firstBreakpoints: readonly Breakpoint[] = [],
    readonly epochMs = Date.now(),
  ) {}

  get lengths(): JournalLengths {
    return LISTS.map((list) => this[list].length);
  }

  since(lengths: JournalLengths | null): JournalEntries {
    return LISTS.map((list, index) => this[list].slice(lengths?.[index]));
  }

  extend(entries: JournalEntries): void {
    LISTS.forEach((list, index) => {
      const into: unknown[] = this[list];
      for (const entry of entries[index]) into.push(entry);
    });
  }

  /** Once it is full, nothing more is added, and there is no going back. */
  get isFull(): boolean {
    return this.readings.length + this.entropy.length >= MAX_READINGS;
  }
}

import type { Focus } from "../messages.js";
import type { Mark, View } from "../view.js";
import type { Execution, Reason } from "./execution.js";
import type { Place } from "./goals.js";
import type { Journal } from "./journal.js";
import { Understudies } from "./understudies.js";
import type { Changes } from "./views/changes.js";

/** This many of the latest stops keep their views. */
const VIEWS_KEPT = 300;

/** A stop that the user has seen. */
export interface Visit extends Pick<Place, "time" | "programTime" | "isProgram"> {
  readonly reason: Reason;
  readonly changes: Changes;
  shown: { readonly focus: string; readonly view: View } | null;
}

export function visitTo({ time, programTime, isProgram }: Place, reason: Reason, changes: Changes): Visit {
  return { time, programTime, isProgram, reason, changes, shown: null };
}

export const viewOf = ({ shown }: Visit, focus: Focus): View | null =>
  shown?.focus === JSON.stringify(focus) ? shown.view : null;

/** One program's run, through any number of VMs. */
export class Run {
  readonly understudies: Understudies;
  /** The stops from which the user has stepped, since the program last ran freely, after those that a replay has passed. */
  readonly trail: Visit[] = [];
  /** Null unless it is paused. */
  visit: Visit | null = null;
  /** How far it had come before the user went back, until it goes on from there. */
  future: { readonly programTime: number; readonly marks: readonly Mark[] } | null = null;

  constructor(
    readonly journal: Journal,
    start: () => Execution,
  ) {
    this.understudies = new Understudies(journal, start);
  }

  stepAway(): void {
    const forgotten = this.trail[this.trail.push(this.visit!) - VIEWS_KEPT];
    if (forgotten) forgotten.shown = null;
    this.visit = null;
  }
}

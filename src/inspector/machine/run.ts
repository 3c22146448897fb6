import type { Focus, Program } from "../messages.js";
import type { Mark, View } from "../view.js";
import type { Execution, Reason } from "./execution.js";
import type { Place } from "./goals.js";
import type { Journal } from "./journal.js";
import { Understudies } from "./understudies.js";
import { Changes } from "./views/changes.js";
import { readView } from "./views/read-view.js";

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

/** What a replay saw of one of the program's instructions as it passed. It can be sent to another thread. */
export type Glimpse = Pick<Visit, "time" | "programTime" | "shown">;

export function glimpseAt(execution: Execution, place: Place, focus: Focus): Glimpse {
  const view = execution.glimpse(place, () => readView(execution, "paused", focus, new Changes()));
  return { time: place.time, programTime: place.programTime, shown: { focus: JSON.stringify(focus), view } };
}

export const visitOf = (glimpse: Glimpse): Visit => ({
  ...glimpse,
  isProgram: true,
  reason: null,
  changes: new Changes(),
});

export const viewOf = ({ shown }: Visit, focus: Focus): View | null =>
  shown?.focus === JSON.stringify(focus) ? shown.view : null;

/** One program's run, through any number of VMs. */
export class Run {
  readonly understudies: Understudies;
  /** The stops from which the user has stepped, since the program last ran freely, after those that a replay has passed. */
  readonly trail: Visit[] = [];
  /** Null unless it is paused. */
  visit: Visit | null = null;
  /** Settles when the follower's glimpses have been put before the trail, or none will come. */
  lookingBack: Promise<void> | null = null;
  /** How far it had come before the user went back, until it goes on from there. */
  future: { readonly programTime: number; readonly marks: readonly Mark[] } | null = null;

  constructor(
    readonly program: Program,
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

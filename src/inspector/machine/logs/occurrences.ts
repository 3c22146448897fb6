import type { Phrase } from "../../text/phrases.js";
import type { Mark, VmEvent } from "../../view.js";

/** Something that a move can run to. `subject` is the key of the class, or the id of the compilation. */
export interface Occurrence {
  readonly event: VmEvent;
  readonly what: Phrase;
  readonly isProgram: boolean;
  readonly subject?: number;
}

export type Announce = (occurrence: Occurrence) => void;

/** No screen shows more marks of one kind apart. */
const RESOLUTION = 200;
const MAX_MARKS = 4 * RESOLUTION;

/** The marks of the timeline. When there are too many, those that would be drawn on top of others are dropped. */
export class Marks {
  all: Mark[] = [];

  add(mark: Mark): void {
    if (this.all.push(mark) <= MAX_MARKS) return;
    const placeOf = ({ event, step }: Mark) => `${event} ${Math.floor((RESOLUTION * step) / (mark.step + 1))}`;
    this.all = [...new Map(this.all.map((each) => [placeOf(each), each])).values()];
  }
}

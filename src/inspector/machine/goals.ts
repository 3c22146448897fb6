// Where each move stops.
import { endsStep, type Spot, type StepKind } from "../../debugging/steps.js";
import type { Move } from "../messages.js";
import type { VmEvent } from "../view.js";

/** An instruction that is about to run. Its height is its frame's distance from the base of the stack. */
export interface Place extends Spot {
  /** Its number among all that have been interpreted, and how many of those were the program's. */
  readonly time: number;
  readonly programTime: number;
  readonly thread: number;
  readonly isProgram: boolean;
}

export interface Goal {
  /** The VM runs at full speed up to these, and from there on `isReached` is asked at each instruction that they count. */
  readonly fromTime?: number;
  readonly fromProgramTime?: number;
  isReached(place: Place): boolean;
  /** The first instruction after this ends the move too. */
  readonly event?: VmEvent;
  readonly ignoresBreakpoints?: boolean;
}

export const NEVER: Goal = { isReached: () => false };
export const AT_ONCE: Goal = { fromTime: 0, isReached: () => true };

export const START_OF_MAIN: Goal = {
  fromProgramTime: 0,
  isReached: ({ method, isProgram }) => isProgram && method.name === "main",
};

/** With a `time` it may be an instruction of the JDK's, and otherwise it is one of the program's. */
export type Moment = Pick<Place, "programTime"> & { readonly time?: number };

export function replayTo({ time, programTime }: Moment): Goal {
  return time === undefined
    ? { fromProgramTime: programTime, isReached: (place) => place.programTime >= programTime, ignoresBreakpoints: true }
    : { fromTime: time, isReached: (place) => place.time >= time, ignoresBreakpoints: true };
}

/** The JDK's code gets this many instructions to come back to the program's. */
const PATIENCE = 3_000_000;

export function returnToProgram(from: Place): Goal {
  const fromTime = from.time + PATIENCE;
  return { fromProgramTime: 0, fromTime, isReached: ({ isProgram, time }) => isProgram || time >= fromTime };
}

/** `isAlive` says whether a thread has yet to end. */
export function stepFrom(from: Place, move: Move, showsJdk: boolean, isAlive: (thread: number) => boolean): Goal {
  const kind: StepKind =
    "unit" in move
      ? { depth: move.kind, size: move.unit === "line" ? "turn" : "instruction" }
      : { depth: move.kind === "out" ? "out" : "into", size: "instruction" };
  const isReached = (place: Place): boolean => {
    if (place.thread !== from.thread) {
      const followsThread = kind.depth !== "into" && isAlive(from.thread);
      return place.isProgram && !followsThread;
    }
    return (place.isProgram || showsJdk) && endsStep(kind, from, place);
  };
  return showsJdk ? { fromTime: 0, isReached } : { fromProgramTime: 0, isReached };
}

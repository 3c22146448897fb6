import { MB } from "../../memory/address-map.js";
import type { Execution } from "./execution.js";
import { type Goal, NEVER } from "./goals.js";
import type { Journal } from "./journal.js";

/** A stretch of no more idlings is quick to replay. */
const NEAR = 2;
/** The whole run is cut into this many parts, for the timeline. */
const PARTS = 4;
/** For all of a run's understudies together. There is always room for one. */
const MEMORY = 768 * MB;
/** About what a VM takes beside its heap. */
const VM_BYTES = 48 * MB;

const ONWARDS: Goal = { ...NEVER, ignoresBreakpoints: true };

interface Replay {
  readonly execution: Execution;
  readonly arrival: Promise<void>;
}

interface Understudy extends Replay {
  /** Lets it go on, if it waits. */
  release(): void;
}

/**
 * The checkpoints for going back. A thread's routines cannot be copied, so each is a VM of its own, which replays the run
 * while the user looks at a pause. It then waits at its *station*: one of the scheduler's idlings, which are a tenth of a
 * second apart and leave no trace. A station is known by how many idlings lead up to it. One VM replays at a time.
 */
export class Understudies {
  private all: Understudy[] = [];
  /** The most urgent first. */
  private stations: readonly number[] = [];
  private runner: Understudy | undefined;

  constructor(
    private readonly journal: Journal,
    private readonly start: () => Execution,
  ) {}

  /** Wants one before each of the program's instructions `moments`, then others all over the run, which has come to `end`. */
  follow(moments: readonly number[], end: number, heapBytes: number): void {
    const { idlings } = this.journal;
    const before = (programTime: number) => idlings.findLastIndex((each) => each < programTime) + 1;
    const stations = moments.map(before).filter((station) => station > NEAR);
    const length = before(end);
    for (let part = PARTS; part > 0 && length > 0; part--) {
      // Compiled code may run through many idlings, and no moment lies among them.
      const station = before(idlings[Math.ceil((length * part) / PARTS) - 1] + 1);
      if (![0, ...stations].some((other) => other <= station && station <= other + NEAR)) stations.push(station);
    }
    // The objects' numbers take half as much as the objects.
    this.stations = stations.slice(0, Math.max(1, Math.floor(MEMORY / (VM_BYTES + 1.5 * heapBytes))));
    if (!this.runner) this.dispatch();
  }

  /** They leave the processor to the VM that the user sees. */
  hold(): void {
    this.stations = [];
  }

  /** The idling from which `take` would replay. */
  stationBefore(programTime: number): number {
    return this.nearestBefore(programTime)?.execution.idlings ?? 0;
  }

  /** Gives a VM on its way to a goal that is at or after the program's instruction `programTime`. */
  take(programTime: number, goal: Goal): Replay {
    this.hold();
    const nearest = this.nearestBefore(programTime);
    if (!nearest) {
      const execution = this.start();
      return { execution, arrival: execution.advance(goal) };
    }
    nearest.execution.redirect(goal);
    this.dismiss(nearest);
    return nearest;
  }

  /** The run is to go another way from the program's instruction `programTime` on. */
  dropFrom(programTime: number): void {
    this.hold();
    for (const each of this.all) {
      // The runner cannot be stopped before its next idling.
      const reach = each === this.runner ? this.journal.idlings[each.execution.idlings] : each.execution.programTime;
      if (reach >= programTime) this.drop(each);
    }
  }

  /** Gives each station the nearest understudy before it, and sets going the first that has a way to go. */
  private dispatch(): void {
    this.runner = undefined;
    if (this.stations.length === 0) return;
    const spare = this.furthestFirst();
    const cast = this.stations.map((station) => {
      const index = spare.findIndex(({ execution }) => execution.idlings <= station);
      return { station, understudy: index < 0 ? undefined : spare.splice(index, 1)[0] };
    });
    for (const each of spare) this.drop(each);
    const next = cast.find(({ station, understudy }) => understudy?.execution.idlings !== station);
    if (!next) return;
    this.runner = next.understudy ?? this.recruit();
    // The journal may have new pauses, which its alarms do not know of.
    this.runner.execution.redirect(ONWARDS);
    this.runner.release();
  }

  private recruit(): Understudy {
    const execution = this.start();
    const understudy = { execution, arrival: execution.advance(ONWARDS), release() {} };
    execution.listener = {
      idling: () =>
        new Promise((resolve) => {
          understudy.release = resolve;
          this.dispatch();
        }),
    };
    this.all.push(understudy);
    return understudy;
  }

  private nearestBefore(programTime: number): Understudy | undefined {
    return this.furthestFirst().find(({ execution }) => execution.programTime < programTime);
  }

  private furthestFirst(): Understudy[] {
    return this.all.toSorted((one, other) => other.execution.idlings - one.execution.idlings);
  }

  private drop(understudy: Understudy): void {
    understudy.execution.abandon();
    this.dismiss(understudy);
  }

  private dismiss(understudy: Understudy): void {
    this.all = this.all.filter((each) => each !== understudy);
    if (this.runner === understudy) this.runner = undefined;
    understudy.execution.listener = undefined;
    understudy.release();
  }
}

import type { Breakpoint, Focus, Program } from "../messages.js";
import { Execution } from "./execution.js";
import type { Goal, Place } from "./goals.js";
import { Journal, type JournalEntries } from "./journal.js";
import type { Launcher } from "./launcher.js";
import { type Glimpse, glimpseAt } from "./run.js";

/** Where a run has stopped. After its end the time is infinite. */
export type Stop = Pick<Place, "time" | "programTime"> & { readonly id: number };

interface News {
  readonly kind: "news";
  readonly entries: JournalEntries;
  readonly focus: Focus;
  /** How many of the program's latest instructions it is to have views of. */
  readonly glimpses: number;
  readonly stop: Stop | null;
}

export type Order =
  | {
      readonly kind: "start";
      readonly program: Program;
      readonly firstBreakpoints: readonly Breakpoint[];
      readonly epochMs: number;
      /** Even making a VM reads the clock. */
      readonly entries: JournalEntries;
    }
  | News
  | { readonly kind: "end" };

export type Answer =
  | { readonly kind: "progress"; readonly idlings: number }
  | { readonly kind: "glimpses"; readonly stopId: number; readonly glimpses: readonly Glimpse[] };

/** It stays this many idlings behind, to know in time which instructions may be the last ones. */
const LAG = 2;

/**
 * Replays a free run on another core while that goes on, just behind it. When the run stops, it soon has the views of the
 * last instructions, so Back need not wait for a replay of the whole run.
 */
export class Follower {
  private journal = new Journal();
  private execution: Execution | null = null;
  private isUnderWay = false;
  private stop: Stop | null = null;
  private glimpses: Glimpse[] = [];
  private fromProgramTime = 0;
  private release = () => {};
  private latest = Promise.resolve();

  constructor(
    private readonly launcher: Launcher,
    private readonly send: (answer: Answer) => void,
    private readonly fail: (error: unknown) => void,
  ) {}

  obey(order: Order): void {
    this.latest = this.latest.then(() => this.carryOut(order)).catch(this.fail);
  }

  private async carryOut(order: Order): Promise<void> {
    if (order.kind === "news") return this.follow(this.execution!, order);
    this.execution?.abandon();
    this.release();
    [this.execution, this.isUnderWay, this.glimpses, this.fromProgramTime] = [null, false, [], 0];
    if (order.kind === "end") return;
    const launch = await this.launcher.launcherOf(order.program);
    const journal = (this.journal = new Journal(order.firstBreakpoints, order.epochMs));
    journal.extend(order.entries);
    const execution = (this.execution = new Execution(launch(journal), journal, this.fail));
    execution.listener = {
      idling: () => {
        this.send({ kind: "progress", idlings: execution.idlings });
        return this.mayGoOn(execution) ? undefined : new Promise((resolve) => (this.release = resolve));
      },
    };
  }

  private follow(execution: Execution, { entries, focus, glimpses, stop }: News): void {
    this.journal.extend(entries);
    this.stop = stop;
    // It never falls, so the glimpses have no gap.
    const from = Math.max(this.fromProgramTime, (stop?.programTime ?? this.journal.idlings.at(-1)!) - glimpses);
    this.fromProgramTime = from;
    this.glimpses = this.glimpses.filter(({ programTime }) => programTime >= from);
    execution.heap.followed = focus.object;
    const goal: Goal = {
      fromProgramTime: from,
      fromTime: stop?.time,
      ignoresBreakpoints: true,
      isReached: (place) => {
        if (place.isProgram && place.programTime >= from) this.glimpses.push(glimpseAt(execution, place, focus));
        return stop !== null && place.time >= stop.time;
      },
    };
    if (this.isUnderWay) execution.redirect(goal);
    else void this.goTo(execution, goal);
    if (this.mayGoOn(execution)) this.release();
  }

  private async goTo(execution: Execution, goal: Goal): Promise<void> {
    this.isUnderWay = true;
    await execution.advance(goal);
    if (execution.isAbandoned) return;
    this.isUnderWay = false;
    const { id, time } = this.stop!;
    this.send({ kind: "glimpses", stopId: id, glimpses: this.glimpses.filter((each) => each.time < time) });
  }

  private mayGoOn({ idlings }: Execution): boolean {
    return this.stop !== null || idlings + LAG <= this.journal.idlings.length;
  }
}

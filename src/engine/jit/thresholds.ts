import { CALL_WARMTH } from "../linkage.js";

export type Execution = "mixed" | "interpreted" | "compiled";

/** Heats are in loop iterations, of which a call counts as `CALL_WARMTH`. */
interface Limits {
  /** What makes a method hot as a program starts, and the least that this falls to in one that keeps running. */
  readonly heat: number;
  readonly leastHeat: number;
  /** How much longer a method is interpreted once it has code, so that others can join its module. */
  readonly linkDelay: number;
  /** A hot method's loops are looked at every `loopStep` iterations. One is compiled at the `loopLooks`-th look in one call. */
  readonly loopStep: number;
  readonly loopLooks: number;
  /** Deoptimising costs microseconds and compiling a millisecond, so code is retired only after this many traps, twice as many each time. */
  readonly traps: number;
  /** How many frames must have been unwound at a call before they go on in compiled code. */
  readonly unwinds: number;
}

/** Compiled code never loads or initialises a class, so even `-Xcomp` lets a method run once first. */
const LIMITS: Readonly<Record<Execution, Limits>> = {
  mixed: { heat: 60_000, leastHeat: 2000, linkDelay: 8000, loopStep: 2000, loopLooks: 5, traps: 100, unwinds: 200 },
  compiled: {
    heat: CALL_WARMTH,
    leastHeat: CALL_WARMTH,
    linkDelay: 0,
    loopStep: 2,
    loopLooks: 2,
    traps: 2,
    unwinds: 2,
  },
  interpreted: { heat: 2 ** 30, leastHeat: 2 ** 30, linkDelay: 0, loopStep: 0, loopLooks: 0, traps: 0, unwinds: 0 },
};

/** The threshold falls by `DECAY` after each period in which compiling took less than its share of the time. */
const PERIOD = { ms: 200, ticks: 2_500_000 };
const COMPILING_SHARE = 0.25;
const DECAY = 0.85;
/** A program that ends within this many periods would gain nothing from that. */
const SETTLING_PERIODS = 18;
/** A program that loads no class for this long is repeating itself, so its threshold falls sooner and faster. */
const STEADY_PERIOD = { ms: 150, ticks: 250_000 };
const STEADY_DECAY = 0.5;

/** What a program has done so far. */
export interface Progress {
  readonly ticks: number;
  readonly uptimeMs: number;
  readonly compilingMs: number;
  readonly classesLoaded: number;
}

/**
 * When to compile. A short run gains only from compiling its hottest methods. The longer one goes on, the more it gains
 * from the thousands that are merely warm, in which a large program spends most of its time.
 */
export class Thresholds {
  limits!: Limits;
  /** The heat at which a method is compiled now. */
  heat = 0;
  isFixed = false;
  private periods = 0;
  private periodStart: Progress = { ticks: 0, uptimeMs: 0, compilingMs: 0, classesLoaded: 0 };

  constructor(
    execution: Execution,
    private readonly scaling: number,
  ) {
    this.use(execution);
  }

  use(execution: Execution): void {
    const usual = LIMITS[execution];
    const scale = (heat: number): number => Math.min(Math.round(heat * this.scaling), LIMITS.interpreted.heat);
    this.limits = {
      ...usual,
      heat: scale(usual.heat),
      leastHeat: scale(usual.leastHeat),
      linkDelay: scale(usual.linkDelay),
    };
    this.heat = this.limits.heat;
  }

  /** Called often while Java runs. */
  adapt(now: Progress): void {
    const start = this.periodStart;
    const isSteady = now.classesLoaded === start.classesLoaded;
    const period = isSteady ? STEADY_PERIOD : PERIOD;
    const elapsed = now.uptimeMs - start.uptimeMs;
    if (this.isFixed || elapsed < period.ms || now.ticks - start.ticks < period.ticks) return;
    const hasSettled = ++this.periods > SETTLING_PERIODS || isSteady;
    if (hasSettled && now.compilingMs - start.compilingMs < COMPILING_SHARE * elapsed)
      this.heat = Math.max(Math.round(this.heat * (isSteady ? STEADY_DECAY : DECAY)), this.limits.leastHeat);
    this.periodStart = now;
  }
}

import { Registers } from "../memory/globals.js";
import type { Memory } from "../memory/memory.js";

/** Calls and loop iterations between polls. Slices start short whenever there is new code, so that V8's baseline tier is left soon. */
const SHORTEST_SLICE = 10_000;
const LONGEST_SLICE = 1_000_000;
const SHARED_SLICE = 100_000;
/** The limit for a slice that is spent in native methods. */
const LONGEST_SLICE_MS = 5;

/** Decides how long the running thread goes on before it polls. Generated code counts the slice down in `Registers.ticks`. */
export class TimeSlices {
  private length = SHORTEST_SLICE;
  private startedMs = 0;
  /** All the ticks that have been handed out, less those that were taken back. */
  private granted = 0;

  constructor(
    private readonly memory: Memory,
    private readonly clock: { monotonicMs(): number },
  ) {}

  /** A measure of the work that Java code has done, which a busy machine does not stretch as it does time. */
  get ticksUsed(): number {
    return this.granted - this.memory.int(Registers.ticks);
  }

  /** `isShared` says that other threads, or the event loop, want a turn. */
  start(now: number, isShared: boolean): void {
    this.startedMs = now;
    this.grant(Math.min(this.length, isShared ? SHARED_SLICE : LONGEST_SLICE));
  }

  /** The last slice was used up, so the next is longer. */
  lengthen(): void {
    this.length = Math.min(this.length + (this.length >> 2), LONGEST_SLICE);
  }

  /** New code was compiled. */
  shorten(): void {
    this.length = SHORTEST_SLICE;
    this.cutTo(SHORTEST_SLICE);
  }

  /** Another thread has become ready. */
  share(): void {
    this.cutTo(SHARED_SLICE);
  }

  end(): void {
    this.cutTo(0);
  }

  /** For native methods that may be slow: each call costs one tick, so a loop of them would starve the other threads. */
  endIfOverdue(): void {
    if (this.clock.monotonicMs() - this.startedMs > LONGEST_SLICE_MS) this.end();
  }

  private cutTo(ticks: number): void {
    if (this.memory.int(Registers.ticks) > ticks) this.grant(ticks);
  }

  private grant(ticks: number): void {
    this.granted = this.ticksUsed + ticks;
    this.memory.setWord(Registers.ticks, ticks);
  }
}

import { KB } from "../memory/address-map.js";
import type { Memory } from "../memory/memory.js";
import { fillWords, toIndex } from "./objects.js";
import type { Space, Spaces } from "./spaces.js";

/** As a class or a reference, it lies beyond the end of memory, so using it traps. */
const POISON = 0xffffbad0 | 0;

/** A full collection comes after this many minor ones, or one for each so many old bytes if that is more. */
const MINORS_PER_FULL = 100;
const OLD_BYTES_PER_MINOR = 2 * KB;

/** Makes a missing root or barrier fail at once: collects at every nth allocation and poisons what is freed. */
export class Stress {
  private allocations = 0;
  private minorsSinceFull = 0;

  constructor(
    private readonly memory: Memory,
    private readonly spaces: Spaces,
    private readonly interval: number,
  ) {}

  /** Counts an allocation, and says which collection must come before it. */
  nextCollection(): "minor" | "full" | null {
    if (++this.allocations % this.interval !== 0) return null;
    if (this.minorsSinceFull++ < Math.max(MINORS_PER_FULL, this.spaces.old.used / OLD_BYTES_PER_MINOR)) return "minor";
    this.minorsSinceFull = 0;
    return "full";
  }

  /** Runs a collection, then poisons the memory that it has freed. */
  poisonAfter<Result>(collect: () => Result): Result {
    const { eden, from, old } = this.spaces;
    const edenTop = eden.top;
    const fromTop = from.top;
    const oldTop = old.top;
    const result = collect();
    this.poison(eden, edenTop);
    this.poison(from, fromTop);
    this.poison(old, oldTop);
    this.spaces.shiftEden(edenTop);
    return result;
  }

  private poison(space: Space, formerTop: number): void {
    fillWords(this.memory.i32, POISON, toIndex(space.top), toIndex(formerTop));
  }
}

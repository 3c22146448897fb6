import type { SpaceSizes } from "./sizing.js";
import type { Spaces } from "./spaces.js";
import type { Tenuring } from "./tenuring.js";

export interface Occupancy {
  readonly used: SpaceSizes;
  readonly capacities: SpaceSizes;
}

/** One finished collection. Times are milliseconds since the VM started. */
export interface CollectionReport {
  /** Counts collections of both kinds, from 0. */
  readonly id: number;
  readonly cause: string;
  readonly startTime: number;
  readonly endTime: number;
  readonly before: Occupancy;
  readonly after: Occupancy;
  /** Null for a full collection. */
  readonly tenuring: Tenuring | null;
}

/** The figures of a `java.lang.management.MemoryUsage`, in bytes. */
export interface MemoryUsage {
  readonly init: number;
  readonly used: number;
  readonly committed: number;
  readonly max: number;
}

/** A space, as a `MemoryPoolMXBean` shows it. */
export class MemoryPool {
  private readonly init: number;
  private peakUsed = 0;
  private peakCommitted = 0;
  private lastCollection: Occupancy | null = null;

  constructor(
    readonly name: string,
    private readonly space: keyof SpaceSizes,
    private readonly spaces: Spaces,
    private readonly max: SpaceSizes,
  ) {
    this.init = spaces.capacities[space];
  }

  get usage(): MemoryUsage {
    return this.usageIn(this.spaces);
  }

  get peakUsage(): MemoryUsage {
    this.notePeak(this.spaces);
    return this.describe(this.peakUsed, this.peakCommitted);
  }

  /** The usage after the last collection of this space. */
  get collectionUsage(): MemoryUsage {
    return this.lastCollection ? this.usageIn(this.lastCollection) : this.describe(0, 0);
  }

  usageIn({ used, capacities }: Occupancy): MemoryUsage {
    return this.describe(used[this.space], capacities[this.space]);
  }

  resetPeakUsage(): void {
    this.peakUsed = this.peakCommitted = 0;
  }

  /** Usage falls only in a collection, so these are the only moments at which a peak could be lost. */
  notePeak({ used, capacities }: Occupancy): void {
    this.peakUsed = Math.max(this.peakUsed, used[this.space]);
    this.peakCommitted = Math.max(this.peakCommitted, capacities[this.space]);
  }

  noteCollection(after: Occupancy): void {
    this.lastCollection = after;
  }

  private describe(used: number, committed: number): MemoryUsage {
    return { init: this.init, used, committed, max: this.max[this.space] };
  }
}

/** A collector, as a `GarbageCollectorMXBean` shows it. */
export class CollectorStatistics {
  count = 0;
  /** The sum of its pauses, in milliseconds. */
  time = 0;
  last: CollectionReport | null = null;

  constructor(
    readonly name: string,
    readonly pools: readonly MemoryPool[],
  ) {}

  note(report: CollectionReport): void {
    this.count++;
    this.time += report.endTime - report.startTime;
    this.last = report;
    for (const pool of this.pools) {
      pool.notePeak(report.before);
      pool.noteCollection(report.after);
    }
  }
}

export function total({ eden, survivor, old }: SpaceSizes): number {
  return eden + survivor + old;
}

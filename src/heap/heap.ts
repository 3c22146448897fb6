import { HeapGlobals } from "../memory/globals.js";
import type { AddressRange, Memory, ReleasePages } from "../memory/memory.js";
import { Footprint } from "./footprint.js";
import { FullCollector } from "./full-collector.js";
import { DEFAULT_MAX_TENURING_THRESHOLD, type HeapOptions } from "./heap-options.js";
import { HeapVerifier } from "./heap-verifier.js";
import { MinorCollector } from "./minor-collector.js";
import { fillWords, objectSize, toIndex } from "./objects.js";
import { type ReferenceLayout, ReferenceProcessor } from "./references.js";
import type { Forward, RootSet } from "./roots.js";
import { SizingPolicy } from "./sizing.js";
import { Spaces } from "./spaces.js";
import { type CollectionReport, CollectorStatistics, MemoryPool, type Occupancy, total } from "./statistics.js";
import { Stress } from "./stress.js";
import { adaptTenuring, type Tenuring } from "./tenuring.js";

export type { CollectionReport };

export interface HeapListener {
  /** Milliseconds since the VM started. */
  now(): number;
  /** Called at the end of each collection, which may have added pending references. It must not allocate. */
  collected(report: CollectionReport): void;
  readonly release: ReleasePages;
}

/** Hears of collections. It must not change the heap. */
export interface HeapEvents {
  /** Nothing has moved yet. */
  collecting(isMinor: boolean): void;
  /** Says where the objects are going, or 0 for one that has died. A full collection may call it twice. */
  objectsMove(forward: Forward): void;
  collected(report: CollectionReport): void;
}

/**
 * All but the first are full collections. A routine one may leave a little garbage, a shrinking one also fits the heap to
 * what is live, and a last-ditch one spares no soft reference.
 */
type CollectionKind = "minor" | "routine" | "full" | "shrinking" | "last-ditch";

const ALLOCATION_FAILURE = "Allocation Failure";
/** HotSpot's name for the cause of a collection under stress. */
const STRESS = "FullGCAlot";

/** The heap (JVMS §2.5.3): generational, in the manner of HotSpot's Serial collector. See docs/heap.md. */
export class Heap {
  /** The end of the reservation, which begins at `HEAP_START`. */
  readonly end: number;
  readonly pools: readonly [eden: MemoryPool, survivor: MemoryPool, old: MemoryPool];
  readonly collectors: readonly [minor: CollectorStatistics, full: CollectorStatistics];

  readonly spaces: Spaces;
  /** The next minor collection promotes objects of this age or more. */
  tenuringThreshold: number;
  events: Partial<HeapEvents> = {};

  private readonly sizing: SizingPolicy;
  private readonly footprint: Footprint;

  private readonly references: ReferenceProcessor;
  /** Made on first use, as one compiles code and the other has large tables. */
  private minorCollector: MinorCollector | null = null;
  private fullCollector: FullCollector | null = null;
  private readonly stress: Stress | null;
  private readonly verifier: HeapVerifier | null;
  private readonly maxTenuringThreshold: number;

  private freedBytes = 0;
  private lastCollection: CollectionReport | null = null;
  /** The old generation has never reached past this, so memory from here on is still zero. */
  private oldHighWater = 0;

  constructor(
    private readonly memory: Memory,
    options: HeapOptions,
    readonly roots: RootSet,
    private readonly listener: HeapListener,
  ) {
    const sizing = (this.sizing = new SizingPolicy(options));
    const spaces = (this.spaces = new Spaces(memory, sizing));
    this.end = spaces.end;
    this.footprint = new Footprint(spaces, listener.release);
    this.references = new ReferenceProcessor(memory);
    this.stress = options.stressInterval ? new Stress(memory, spaces, options.stressInterval) : null;
    this.verifier = options.verify ? new HeapVerifier(memory, spaces, roots, this.references) : null;
    this.tenuringThreshold = this.maxTenuringThreshold = options.maxTenuringThreshold ?? DEFAULT_MAX_TENURING_THRESHOLD;
    this.resize();

    this.pools = [
      new MemoryPool("Eden Space", "eden", spaces, sizing.max),
      new MemoryPool("Survivor Space", "survivor", spaces, sizing.max),
      new MemoryPool("Tenured Gen", "old", spaces, sizing.max),
    ];
    this.collectors = [
      new CollectorStatistics("Copy", this.pools.slice(0, 2)),
      new CollectorStatistics("MarkSweepCompact", this.pools),
    ];
  }

  /** Must be set before the first `Reference` is made. */
  get referenceLayout(): ReferenceLayout | null {
    return this.references.layout;
  }

  set referenceLayout(layout: ReferenceLayout | null) {
    this.references.layout = layout;
  }

  /** Just after a full collection: the memory that a snapshot must hold. See `Spaces.pack`. */
  save(): AddressRange[] {
    return this.spaces.pack();
  }

  get used(): number {
    return total(this.spaces.used);
  }

  /** The size of all objects so far, dead or alive. */
  get allocatedBytes(): number {
    const { eden, from, old } = this.spaces;
    return this.freedBytes + eden.used + from.used + old.used;
  }

  /** `Runtime.totalMemory`. Less `used`, it is `Runtime.freeMemory`. */
  get capacity(): number {
    return total(this.spaces.capacities);
  }

  /** `Runtime.maxMemory`. Live objects can fill every byte of it. */
  get max(): number {
    return this.sizing.max.old;
  }

  /**
   * Returns cleared memory for an object of an 8-aligned size, or 0 if there is none even without soft references.
   * May collect. The caller writes the header before it allocates again, and stores references through the barrier.
   */
  allocate(size: number): number {
    const forced = this.stress?.nextCollection();
    if (forced) this.runCollection(forced, STRESS);
    return this.allocateInEden(size) || this.allocateSlowly(size);
  }

  collect(cause: string, kind: CollectionKind = "full"): void {
    this.runCollection(kind, cause);
  }

  /** Visits the dead objects too. `visit` must not allocate. */
  forEachObject(visit: (object: number) => void): void {
    for (const { start, top } of this.spaces.occupied) {
      for (let object = start; object < top; object += objectSize(this.memory, object)) visit(object);
    }
  }

  /** Tries ever stronger means of making room. */
  private allocateSlowly(size: number): number {
    let object = 0;
    if (!this.sizing.isFullCollectionDue(this.spaces.old.used)) {
      if (this.isLarge(size)) object = this.allocateInOld(size);
      object ||= this.allocateAfter("minor", size);
    } else if (this.sizing.hasAmpleRoom(this.used + size)) object = this.allocateAfter("routine", size);
    object ||= this.allocateAfter("full", size);
    if (object === 0 && this.references.sparedSoftReferences) object = this.allocateAfter("last-ditch", size);
    return object;
  }

  private allocateAfter(kind: CollectionKind, size: number): number {
    this.runCollection(kind, ALLOCATION_FAILURE);
    return this.allocateInEden(size) || this.allocateInOld(size);
  }

  /** Such an object would soon fill Eden, and cost too much to copy. */
  private isLarge(size: number): boolean {
    return size > this.spaces.eden.capacity / 2;
  }

  private allocateInEden(size: number): number {
    const { eden } = this.spaces;
    const object = eden.top;
    if (object + size > eden.end || this.isLarge(size)) return 0;
    eden.top = object + size;
    fillWords(this.memory.i32, 0, toIndex(object), toIndex(object + size));
    if (this.stress) this.publishEdenLimit();
    return object;
  }

  private allocateInOld(size: number): number {
    if (this.used + size > this.max) return 0;
    const { old, cards } = this.spaces;
    const object = old.top;
    old.top = object + size;
    fillWords(this.memory.i32, 0, toIndex(object), toIndex(Math.min(old.top, this.oldHighWater)));
    cards.noteObject(toIndex(object), toIndex(old.top));
    this.resize();
    return object;
  }

  private runCollection(kind: CollectionKind, cause: string): void {
    const { references, lastCollection } = this;
    const [minor, full] = this.collectors;
    const id = minor.count + full.count;
    this.verifier?.verify(`before GC(${id})`);
    this.events.collecting?.(kind === "minor");
    const startTime = this.listener.now();
    const before = this.occupancy();
    this.footprint.noteTops();

    const freeBytes = this.max - (lastCollection ? total(lastCollection.after.used) : 0);
    references.startDiscovery(kind === "last-ditch" ? null : freeBytes);
    const collect = () => (kind === "minor" ? this.collectYoung() : this.collectAll(kind, freeBytes));
    const tenuring = this.stress ? this.stress.poisonAfter(collect) : collect();

    const endTime = this.listener.now();
    references.setSoftClock(endTime);
    if (cause === ALLOCATION_FAILURE) {
      this.sizing.noteCost(endTime - startTime, startTime - (lastCollection?.endTime ?? 0));
    }
    this.resize();
    if (kind !== "minor") this.footprint.trim(kind === "shrinking");
    this.verifier?.verify(`after GC(${id})`);

    const after = this.occupancy();
    this.freedBytes += total(before.used) - total(after.used);
    this.lastCollection = { id, cause, startTime, endTime, before, after, tenuring };
    (kind === "minor" ? minor : full).note(this.lastCollection);
    this.events.collected?.(this.lastCollection);
    this.listener.collected(this.lastCollection);
  }

  private collectYoung(): Tenuring {
    const bytesByAge = this.evacuateYoung(this.tenuringThreshold);
    const tenuring = adaptTenuring(bytesByAge, this.spaces.from.capacity, this.maxTenuringThreshold);
    this.tenuringThreshold = tenuring.threshold;
    return tenuring;
  }

  private evacuateYoung(tenuringThreshold: number): number[] {
    this.minorCollector ??= new MinorCollector(this.memory, this.spaces, this.roots, this.references);
    return this.minorCollector.collect(tenuringThreshold);
  }

  private collectAll(kind: CollectionKind, freeBytes: number): null {
    const { old } = this.spaces;
    this.oldHighWater = Math.max(this.oldHighWater, old.top);
    this.fullCollector ??= new FullCollector(this.memory, this.spaces, this.roots, this.references);
    if (!this.fullCollector.collect(kind === "routine")) {
      this.references.startDiscovery(freeBytes);
      this.evacuateYoung(0);
    }
    this.sizing.noteFullCollection(old.used);
    if (kind === "shrinking") this.sizing.shrinkYoung();
    return null;
  }

  private occupancy(): Occupancy {
    return { used: this.spaces.used, capacities: this.spaces.capacities };
  }

  private resize(): void {
    this.spaces.capacities = this.sizing.capacities(this.spaces.used);
    this.publishEdenLimit();
  }

  /** Under stress, generated code finds no room in Eden and so always comes to `allocate`. */
  private publishEdenLimit(): void {
    const { eden } = this.spaces;
    this.memory.setWord(HeapGlobals.edenLimit, this.stress ? eden.top : eden.end);
  }
}

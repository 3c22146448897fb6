import { KB, MAX_HEAP_SIZE, MB } from "../memory/address-map.js";
import { OBJECT_ALIGNMENT } from "../memory/object-layout.js";
import { alignUp } from "../memory/record.js";
import { DEFAULT_SURVIVOR_RATIO, type HeapOptions, INITIAL_OLD_SIZE, INITIAL_YOUNG_SIZE } from "./heap-options.js";

/** HotSpot's roundings, so that the same flags give the same figures. */
export const HEAP_ALIGNMENT = 2 * MB;
const SPACE_ALIGNMENT = 64 * KB;
const MIN_YOUNG_SIZE = 3 * SPACE_ALIGNMENT;

/** The young generation's addresses: what it usually gets, what the largest heaps leave it, and what `-Xmn` can ask. */
const YOUNG_RESERVATION = { usual: 320 * MB, least: 64 * MB, most: 960 * MB };
/** Addresses set aside for the heap's own tables. */
const TABLES_RESERVATION = 24 * MB;

/** The shares of time spent collecting at which the young generation doubles, and quadruples. */
const COSTLY = 0.04;
const VERY_COSTLY = 0.2;

const AMPLE = 0.75;

/** Bytes in each space. The figure for a survivor space is for the occupied one. */
export interface SpaceSizes {
  readonly eden: number;
  readonly survivor: number;
  readonly old: number;
}

function alignDown(value: number, alignment: number): number {
  return value - (value % alignment);
}

function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}

/**
 * Decides how big the spaces are and when a full collection is due.
 *
 * The spaces share one budget, `max.old`, and the old generation has addresses for all of it. So whatever is in the
 * young generation always fits in the old one: promotion cannot fail. As the old generation fills, Eden gives way.
 */
export class SizingPolicy {
  readonly max: SpaceSizes;
  readonly youngReservation: number;
  private readonly survivorRatio: number;
  private readonly maxYoungSize: number;
  private readonly initialOldSize: number;
  private readonly initialYoungSize: number;
  private youngSize: number;
  private liveAfterFull = 0;

  constructor(options: HeapOptions) {
    const maxSize = alignUp(clamp(options.maxSize, HEAP_ALIGNMENT, MAX_HEAP_SIZE), HEAP_ALIGNMENT);
    const initialSize = Math.min(options.initialSize ?? 0, maxSize);
    const youngWithin = (size: number, most: number) => alignDown(clamp(size, MIN_YOUNG_SIZE, most), SPACE_ALIGNMENT);
    const askedYoung = youngWithin(options.youngSize ?? maxSize / 3, maxSize - SPACE_ALIGNMENT);
    const { usual, least, most } = YOUNG_RESERVATION;
    const addresses = MAX_HEAP_SIZE - TABLES_RESERVATION;

    this.survivorRatio = Math.max(1, options.survivorRatio ?? DEFAULT_SURVIVOR_RATIO);
    const budget = maxSize - this.split(askedYoung).survivor;
    const wantedReservation = options.youngSize === undefined ? usual : clamp(askedYoung, usual, most);
    this.youngReservation = options.youngReservation ?? clamp(addresses - budget, least, wantedReservation);
    this.maxYoungSize = Math.min(askedYoung, this.youngReservation);
    this.max = { ...this.split(this.maxYoungSize), old: Math.min(budget, addresses - this.youngReservation) };
    this.youngSize = youngWithin(options.youngSize ?? Math.max(INITIAL_YOUNG_SIZE, initialSize / 3), this.maxYoungSize);
    this.initialYoungSize = this.youngSize;
    this.initialOldSize = initialSize > 0 ? alignUp(initialSize, HEAP_ALIGNMENT) - this.youngSize : INITIAL_OLD_SIZE;
  }

  /** The capacities that suit spaces filled this far. None is less than what its space holds. */
  capacities(used: SpaceSizes): SpaceSizes {
    const wanted = this.split(this.youngSize);
    const room = this.max.old - used.old;
    const survivorShare = alignDown((room * wanted.survivor) / (wanted.eden + wanted.survivor), OBJECT_ALIGNMENT);
    const survivor = Math.max(used.survivor, Math.min(wanted.survivor, survivorShare, room - used.eden));
    const eden = Math.max(used.eden, Math.min(wanted.eden, room - survivor));
    return { eden, survivor, old: clamp(this.oldTarget, used.old, this.max.old - eden - survivor) };
  }

  /** True once the old generation has outgrown its target, or has squeezed Eden too far. */
  isFullCollectionDue(oldUsed: number): boolean {
    const leastRoom = Math.min((this.max.old - this.liveAfterFull) / 4, this.youngSize / 2);
    return oldUsed > Math.min(this.oldTarget, this.max.old - leastRoom);
  }

  /** Whether a heap this full can afford to keep some garbage. */
  hasAmpleRoom(used: number): boolean {
    return used < this.max.old * AMPLE;
  }

  noteFullCollection(liveBytes: number): void {
    this.liveAfterFull = liveBytes;
  }

  /** Makes the young generation no larger than what is live. It grows again if that proves costly. */
  shrinkYoung(): void {
    this.youngSize = clamp(alignDown(this.liveAfterFull, SPACE_ALIGNMENT), this.initialYoungSize, this.youngSize);
  }

  /** A larger Eden makes collections rarer and gives objects longer to die, but costs resident memory. */
  noteCost(pause: number, sinceLastPause: number): void {
    const share = pause / (pause + sinceLastPause);
    const factor = share > VERY_COSTLY ? 4 : share > COSTLY ? 2 : 1;
    this.youngSize = Math.min(this.youngSize * factor, this.maxYoungSize);
  }

  /** Doubling keeps the cost of all full collections proportional to what was promoted. */
  private get oldTarget(): number {
    return Math.max(this.initialOldSize, this.liveAfterFull + Math.max(this.liveAfterFull, this.youngSize));
  }

  private split(youngSize: number): { eden: number; survivor: number } {
    const survivor = Math.max(SPACE_ALIGNMENT, alignDown(youngSize / (this.survivorRatio + 2), SPACE_ALIGNMENT));
    return { eden: youngSize - 2 * survivor, survivor };
  }
}

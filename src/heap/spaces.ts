import { HEAP_START, KB, MB, WASM_PAGE } from "../memory/address-map.js";
import { HeapGlobals } from "../memory/globals.js";
import { type AddressRange, type Memory, NoAddressSpace } from "../memory/memory.js";
import { alignUp, record, WORD } from "../memory/record.js";
import { CardTable } from "./card-table.js";
import type { SizingPolicy, SpaceSizes } from "./sizing.js";

/** The reservation's first page: the tops that are not among the globals, and a slot for the root being updated. */
export const HeapHeader = record(
  { lowerSurvivorTop: WORD, upperSurvivorTop: WORD, oldTop: WORD, rootSlot: WORD },
  HEAP_START,
);
const YOUNG_START = HEAP_START + WASM_PAGE;

/** What must be left above the heap. */
const LEAST_OFF_HEAP = 16 * MB;

/** How far Eden's start may wander; see `shiftEden`. */
const EDEN_SLACK = 512 * KB;

/** A range that is filled from its start, with no gaps between objects. */
export class Space {
  capacity = 0;

  constructor(
    private readonly memory: Memory,
    private readonly topAddress: number,
    public start: number,
  ) {
    // Memory from a snapshot has its tops already.
    if (this.top === 0) this.top = start;
  }

  get top(): number {
    return this.memory.word(this.topAddress);
  }

  set top(address: number) {
    this.memory.setWord(this.topAddress, address);
  }

  get end(): number {
    return this.start + this.capacity;
  }

  get used(): number {
    return this.top - this.start;
  }

  clear(): void {
    this.top = this.start;
  }
}

/**
 * The heap's reservation:
 *
 *   header | survivor | Eden | survivor | old generation | object starts
 *
 * With Eden in the middle, it forms one range with either survivor space, so a minor collection tests one range.
 */
export class Spaces {
  readonly eden: Space;
  /** The survivor space that holds objects, and the empty one. */
  from: Space;
  to: Space;
  readonly old: Space;
  readonly cards: CardTable;
  readonly end: number;
  private readonly edenBase: number;

  constructor(
    private readonly memory: Memory,
    { max, youngReservation }: SizingPolicy,
  ) {
    this.edenBase = YOUNG_START + max.survivor;
    this.from = new Space(memory, HeapHeader.lowerSurvivorTop, YOUNG_START);
    this.eden = new Space(memory, HeapGlobals.edenTop, this.edenBase);
    this.to = new Space(memory, HeapHeader.upperSurvivorTop, this.edenBase + max.eden + EDEN_SLACK);
    this.old = new Space(memory, HeapHeader.oldTop, alignUp(YOUNG_START + youngReservation + EDEN_SLACK, MB));
    this.cards = new CardTable(memory, this.old.start, max.old);
    this.end = alignUp(this.cards.end, WASM_PAGE);
    if (this.end + LEAST_OFF_HEAP > memory.buffer.byteLength)
      throw new NoAddressSpace("This JavaScript engine grants only 2 GiB of memory. Ask for a heap of at most 640m.");
    if (this.old.used > 0) {
      const [start, end] = this.cards.startsOf(this.old.start, this.old.top);
      memory.u8.copyWithin(start, YOUNG_START, YOUNG_START + end - start);
      for (const space of [this.eden, this.from, this.to]) space.clear();
    }
  }

  /**
   * Makes the memory fit for a heap of any size with the same young reservation. The young generation must be empty:
   * the table of object starts, whose place depends on the size, lies in it until it is taken over.
   */
  pack(): AddressRange[] {
    const { old, memory } = this;
    const [start, end] = this.cards.startsOf(old.start, old.top);
    memory.u8.copyWithin(YOUNG_START, start, end);
    return [
      [HEAP_START, HeapHeader.end],
      [YOUNG_START, YOUNG_START + end - start],
      [old.start, old.top],
    ];
  }

  /** The spaces that hold objects, in the order in which a full collection packs them. */
  get occupied(): readonly Space[] {
    return [this.old, this.from, this.eden];
  }

  get used(): SpaceSizes {
    return { eden: this.eden.used, survivor: this.from.used, old: this.old.used };
  }

  get capacities(): SpaceSizes {
    return { eden: this.eden.capacity, survivor: this.from.capacity, old: this.old.capacity };
  }

  set capacities({ eden, survivor, old }: SpaceSizes) {
    this.eden.capacity = eden;
    this.from.capacity = this.to.capacity = survivor;
    this.old.capacity = old;
  }

  swapSurvivors(): void {
    const { from } = this;
    this.from = this.to;
    this.to = from;
  }

  /** Restarts an empty Eden past what it last held, so that a stale reference does not meet a new object. */
  shiftEden(lastTop: number): void {
    this.eden.start = lastTop <= this.edenBase + EDEN_SLACK ? lastTop : this.edenBase;
    this.eden.clear();
  }
}

import { HEAP_START } from "../memory/address-map.js";
import { toIndex } from "./objects.js";

/** A bit stands for two words, the unit of alignment, so a 32-bit cell stands for 64. */
const CELL_SHIFT = 6;

function bitOf(index: number): number {
  return (index >> 1) & 31;
}

function countBits(bits: number): number {
  bits = (bits - ((bits >>> 1) & 0x55555555)) | 0;
  bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
  return Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/**
 * A full collection's marks: a bit for every part of every live object. An object's new place is the count of live
 * words before it, so objects need no forwarding pointers and their headers stay as they are.
 *
 * Places are indexes. The map is empty between collections, which is why it can live outside linear memory.
 */
export class LiveMap {
  private readonly firstCell = toIndex(HEAP_START) >> CELL_SHIFT;
  private readonly cells: Int32Array;
  /** Where the first live word of each cell goes. */
  private readonly destinations: Int32Array;

  constructor(end: number) {
    this.cells = new Int32Array(this.cellOf(end) + 1);
    this.destinations = new Int32Array(this.cells.length);
  }

  isLive(object: number): boolean {
    return (this.cells[this.cellOf(object)] & (1 << bitOf(object))) !== 0;
  }

  /** Marks an object's start, without touching the object. Returns false if it was already marked. */
  claim(object: number): boolean {
    const cell = this.cellOf(object);
    const bits = this.cells[cell];
    const bit = 1 << bitOf(object);
    if (bits & bit) return false;
    this.cells[cell] = bits | bit;
    return true;
  }

  /** Marks the whole of a claimed object. */
  cover(object: number, end: number): void {
    const { cells } = this;
    const lastCell = this.cellOf(end);
    let cell = this.cellOf(object);
    let bits = -1 << bitOf(object);
    for (; cell < lastCell; bits = -1) cells[cell++] |= bits;
    cells[cell] |= bits & ~(-1 << bitOf(end));
  }

  /** The first live place from `index` on, or `end`. */
  nextLive(index: number, end: number): number {
    return this.next(index, end, 0);
  }

  /** The first dead place from `index` on, or `end`. */
  nextDead(index: number, end: number): number {
    return this.next(index, end, -1);
  }

  /** Plans to pack a space's live objects at `destination`, and returns where they will end. */
  plan(start: number, end: number, destination: number): number {
    const { cells, destinations } = this;
    for (let cell = this.cellOf(start), last = this.cellOf(end - 1); cell <= last; cell++) {
      if (cells[cell] === 0) continue;
      destinations[cell] = destination;
      destination += 2 * countBits(cells[cell]);
    }
    return destination;
  }

  destinationOf(object: number): number {
    const cell = this.cellOf(object);
    return this.destinations[cell] + 2 * countBits(this.cells[cell] & ~(-1 << bitOf(object)));
  }

  clear(start: number, end: number): void {
    this.cells.fill(0, this.cellOf(start), this.cellOf(end) + 1);
  }

  private cellOf(index: number): number {
    return (index >> CELL_SHIFT) - this.firstCell;
  }

  /** Finds the next bit that differs from those of `skipped`. */
  private next(index: number, end: number, skipped: number): number {
    while (index < end) {
      const bits = (this.cells[this.cellOf(index)] ^ skipped) >> bitOf(index);
      if (bits !== 0) return Math.min(end, index + 2 * (31 - Math.clz32(bits & -bits)));
      index = ((index >> CELL_SHIFT) + 1) << CELL_SHIFT;
    }
    return end;
  }
}

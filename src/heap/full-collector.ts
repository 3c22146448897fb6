import type { Memory } from "../memory/memory.js";
import { ObjectKind } from "../memory/metadata-layout.js";
import { LiveMap } from "./live-map.js";
import { Marker } from "./marker.js";
import {
  classOf,
  copyWords,
  firstElementOf,
  isReferenceKind,
  kindOf,
  lengthOf,
  referenceMapOf,
  sizeInWords,
  toAddress,
  toIndex,
} from "./objects.js";
import { type ReferenceProcessor, updatePendingReferences } from "./references.js";
import type { Forward, RootSet } from "./roots.js";
import type { Space, Spaces } from "./spaces.js";

/** Sliding an old generation that is more live than this would cost much and free little. */
const DENSE = 0.98;

/**
 * Mark-compact. Slides the live old objects down, in order, and appends the live young ones, which always fit.
 * It leaves the young generation empty, and so every card clean.
 */
export class FullCollector {
  private readonly words: Int32Array;
  private readonly live: LiveMap;
  private readonly marker: Marker;
  /** The old generation has no garbage in this range of indexes, so what is there stays. */
  private readonly settledStart: number;
  private settledEnd = 0;

  constructor(
    private readonly memory: Memory,
    private readonly spaces: Spaces,
    private readonly roots: RootSet,
    private readonly references: ReferenceProcessor,
  ) {
    this.words = memory.i32;
    this.live = new LiveMap(toIndex(spaces.end));
    this.marker = new Marker(memory, this.live, roots, references);
    this.settledStart = toIndex(spaces.old.start);
  }

  /** With `mayStop`, it stops after marking if the old generation is next to all live, and returns false. Nothing has moved then. */
  collect(mayStop: boolean): boolean {
    const { spaces } = this;
    const deadArenas = this.marker.mark();
    const { newTop, liveOldBytes } = this.plan();
    if (mayStop && deadArenas.size === 0 && liveOldBytes > spaces.old.used * DENSE) {
      this.roots.updateWeak(this.marker.survivor);
      for (const space of spaces.occupied) this.live.clear(toIndex(space.start), toIndex(space.top));
      return false;
    }
    this.updateRoots(deadArenas);
    for (const space of spaces.occupied) this.compact(space);
    spaces.cards.clean(toIndex(spaces.old.start), toIndex(spaces.old.top));
    for (const space of spaces.occupied) {
      this.live.clear(toIndex(space.start), toIndex(space.top));
      space.clear();
    }
    spaces.old.top = toAddress(newTop);
    if (deadArenas.size > 0) this.roots.unload([...deadArenas]);
    return true;
  }

  /** Gives each live object its new place. */
  private plan(): { newTop: number; liveOldBytes: number } {
    const { old, occupied } = this.spaces;
    this.settledEnd = this.live.nextDead(this.settledStart, toIndex(old.top));
    let top = this.settledStart;
    const tops = occupied.map((space) => (top = this.live.plan(toIndex(space.start), toIndex(space.top), top)));
    return { newTop: top, liveOldBytes: toAddress(tops[occupied.indexOf(old)]) - old.start };
  }

  private readonly forward: Forward = (reference) => {
    const object = toIndex(reference);
    return this.live.isLive(object) ? toAddress(this.live.destinationOf(object)) : 0;
  };

  private updateRoots(deadArenas: ReadonlySet<number>): void {
    const { roots, forward } = this;
    roots.updateStrong(forward);
    for (const arena of roots.unloadableArenas()) if (!deadArenas.has(arena)) roots.updateArena(arena, forward);
    updatePendingReferences(this.memory, forward);
    roots.updateWeak(forward);
  }

  /** Updates and moves each run of live objects. One pass is enough, as new places come from the map alone. */
  private compact(space: Space): void {
    const { live } = this;
    const top = toIndex(space.top);
    for (let start = live.nextLive(toIndex(space.start), top); start < top;) {
      const end = live.nextDead(start, top);
      const destination = live.destinationOf(start);
      this.updateObjects(start, end, destination - start);
      if (destination !== start) copyWords(this.words, start, destination, end - start);
      start = live.nextLive(end, top);
    }
  }

  /** Updates the slots of adjacent objects that are about to move by `distance`. */
  private updateObjects(start: number, end: number, distance: number): void {
    const { words } = this;
    const { cards } = this.spaces;
    for (let object = start; object < end;) {
      const type = classOf(words, object);
      const kind = kindOf(words, type);
      const next = object + sizeInWords(words, object, type);
      if (kind === ObjectKind.referenceArray) {
        const first = firstElementOf(object);
        for (let slot = first, limit = first + lengthOf(words, object); slot < limit; slot++) this.updateSlot(slot);
      } else if (kind !== ObjectKind.primitiveArray) {
        const map = referenceMapOf(words, type);
        for (let i = words[map]; i > 0; i--) this.updateSlot(object + toIndex(words[map + i]));
        if (isReferenceKind(kind)) this.updateSlot(object + toIndex(this.references.referentOffset));
      }
      if (distance !== 0) cards.noteObject(object + distance, next + distance);
      object = next;
    }
  }

  private updateSlot(slot: number): void {
    const object = toIndex(this.words[slot]);
    if (object === 0 || (object >= this.settledStart && object < this.settledEnd)) return;
    this.words[slot] = toAddress(this.live.destinationOf(object));
  }
}

import type { Memory } from "../memory/memory.js";
import { ObjectKind } from "../memory/metadata-layout.js";
import { Mark } from "../memory/object-layout.js";
import { WORD } from "../memory/record.js";
import type { CardTable } from "./card-table.js";
import { createEvacuator, Evacuation, type Evacuator, FORWARDED, Husk } from "./evacuation.js";
import {
  classOf,
  firstElementOf,
  isArrayKind,
  isReferenceKind,
  kindOf,
  lengthOf,
  referenceMapOf,
  sizeInWords,
  toAddress,
  toIndex,
} from "./objects.js";
import { type ReferenceProcessor, type Tracer, updatePendingReferences } from "./references.js";
import type { Forward, RootSet } from "./roots.js";
import { HeapHeader, type Spaces } from "./spaces.js";

/**
 * Empties Eden and the occupied survivor space by copying what is live. It goes depth first, so an object lands near
 * the one that leads to it. Relies on the write barrier: every old-to-young pointer lies on a dirty card.
 */
export class MinorCollector implements Tracer {
  private readonly words: Int32Array;
  private readonly cards: CardTable;
  private readonly evacuator: Evacuator;
  /** The range that is being emptied, as indexes. */
  private condemnedStart = 0;
  private condemnedEnd = 0;

  constructor(
    private readonly memory: Memory,
    private readonly spaces: Spaces,
    private readonly roots: RootSet,
    private readonly references: ReferenceProcessor,
  ) {
    this.words = memory.i32;
    this.cards = spaces.cards;
    this.evacuator = createEvacuator(memory, spaces);
  }

  /** Returns how many bytes of each age are left in the survivor space. */
  collect(tenuringThreshold: number): number[] {
    const { roots, cards } = this;
    const { old } = this.spaces;
    this.begin(tenuringThreshold);
    cards.sweep(toIndex(old.start), toIndex(old.top), this.scanCards);
    // The sweep may have cleaned its last card after objects were promoted onto it.
    if (this.memory.word(Evacuation.oldTop) > old.top) cards.dirty(toIndex(old.top));
    roots.updateStrong(this.keep);
    for (const arena of roots.unloadableArenas()) roots.updateArena(arena, this.keep);
    updatePendingReferences(this.memory, this.keep);
    this.drain();
    this.references.process(this);
    roots.updateWeak(this.survivor);
    return this.finish();
  }

  /** Lends the reference a slot. */
  readonly keep: Forward = (reference) => {
    if (!this.isCondemned(toIndex(reference))) return reference;
    this.memory.setWord(HeapHeader.rootSlot, reference);
    this.evacuator.evacuate(HeapHeader.rootSlot, HeapHeader.rootSlot + WORD);
    return this.memory.word(HeapHeader.rootSlot);
  };

  readonly survivor: Forward = (reference) => {
    const object = toIndex(reference);
    if (!this.isCondemned(object)) return reference;
    const header = this.words[object];
    return header & FORWARDED ? toAddress(toIndex(header)) : 0;
  };

  /** All that the copy loop leaves is the referents. */
  drain(): void {
    const { memory, words, references } = this;
    for (let husk; (husk = memory.word(Evacuation.references)) !== 0;) {
      memory.setWord(Evacuation.references, memory.word(husk + Husk.next));
      const reference = this.survivor(husk);
      const slot = toIndex(reference + references.referentOffset);
      const referent = toIndex(words[slot]);
      const mayDie = this.isCondemned(referent) && (words[referent] & FORWARDED) === 0;
      if (!mayDie || !references.discover(reference, kindOf(words, classOf(words, toIndex(reference)))))
        this.evacuate(slot, slot + 1);
    }
  }

  private begin(tenuringThreshold: number): void {
    const { memory } = this;
    const { eden, from, to, old } = this.spaces;
    const [start, end] = [Math.min(eden.start, from.start), Math.max(eden.top, from.top)];
    [this.condemnedStart, this.condemnedEnd] = [toIndex(start), toIndex(end)];
    memory.u8.fill(0, Evacuation.references, Evacuation.end);
    memory.setWord(Evacuation.condemnedStart, start);
    memory.setWord(Evacuation.condemnedSize, end - start);
    memory.setWord(Evacuation.survivorTop, to.start);
    memory.setWord(Evacuation.survivorEnd, to.end);
    memory.setWord(Evacuation.oldTop, old.top);
    memory.setWord(Evacuation.tenuringThreshold, tenuringThreshold);
  }

  private finish(): number[] {
    const { spaces, memory } = this;
    spaces.to.top = memory.word(Evacuation.survivorTop);
    spaces.old.top = memory.word(Evacuation.oldTop);
    spaces.eden.clear();
    spaces.from.clear();
    spaces.swapSurvivors();
    return Array.from({ length: Mark.maxAge + 1 }, (_, age) => memory.word(Evacuation.bytesByAge + age * WORD));
  }

  private isCondemned(object: number): boolean {
    return object >= this.condemnedStart && object < this.condemnedEnd;
  }

  /** Takes indexes. A signed address reaches Wasm sooner than one past 2 GiB would. */
  private evacuate(start: number, end: number): void {
    this.evacuator.evacuate(start << 2, end << 2);
  }

  /** Scans the part of an array that lies in a range. */
  private scanElements(array: number, start: number, end: number): void {
    const first = firstElementOf(array);
    this.evacuate(Math.max(start, first), Math.min(end, first + lengthOf(this.words, array)));
  }

  /**
   * Scans the slots on a run of dirty cards. An old `Reference` may itself be dead, so it is not processed.
   * Neighbours are often of one class, so what is known of the last one is kept.
   */
  private readonly scanCards = (start: number, end: number): void => {
    const { words } = this;
    let type = 0;
    let kind = 0;
    let size = 0;
    let map = 0;
    for (let object = this.cards.firstObjectOnCard(start); object < end; object += size) {
      if (classOf(words, object) !== type || isArrayKind(kind)) {
        type = classOf(words, object);
        kind = kindOf(words, type);
        size = sizeInWords(words, object, type);
        map = referenceMapOf(words, type);
      }
      if (kind === ObjectKind.referenceArray) this.scanElements(object, start, end);
      else if (kind !== ObjectKind.primitiveArray) {
        for (let i = words[map]; i > 0; i--) this.scanSlotWithin(object + toIndex(words[map + i]), start, end);
        if (isReferenceKind(kind)) this.scanSlotWithin(object + toIndex(this.references.referentOffset), start, end);
      }
    }
  };

  private scanSlotWithin(slot: number, start: number, end: number): void {
    if (this.isCondemned(toIndex(this.words[slot])) && slot >= start && slot < end) this.evacuate(slot, slot + 1);
  }
}

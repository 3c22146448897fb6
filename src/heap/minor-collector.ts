import type { Memory } from "../memory/memory.js";
import { ObjectKind } from "../memory/metadata-layout.js";
import { Mark, ObjectHeader } from "../memory/object-layout.js";
import type { CardTable } from "./card-table.js";
import { IndexStack } from "./index-stack.js";
import {
  classOf,
  copyWords,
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

/** Set in the first word of an object that has been copied. The rest of that word is then the copy's address. */
const FORWARDED = 1;

/**
 * Empties Eden and the occupied survivor space by copying what is live. It goes depth first, so an object lands near
 * the one that leads to it. Relies on the write barrier: every old-to-young pointer lies on a dirty card.
 */
export class MinorCollector implements Tracer {
  private readonly words: Int32Array;
  private readonly cards: CardTable;
  /** Slots outside the condemned range that still point into it. */
  private readonly staleSlots = new IndexStack();
  private readonly wordsByAge = new Int32Array(Mark.maxAge + 1);
  private tenuringThreshold = 0;
  /** The range that is being emptied. This and all the places below are indexes. */
  private condemnedStart = 0;
  private condemnedEnd = 0;
  private survivorTop = 0;
  private survivorEnd = 0;
  private readonly oldStart: number;
  private oldTop = 0;

  constructor(
    private readonly memory: Memory,
    private readonly spaces: Spaces,
    private readonly roots: RootSet,
    private readonly references: ReferenceProcessor,
  ) {
    this.words = memory.i32;
    this.cards = spaces.cards;
    this.oldStart = toIndex(spaces.old.start);
  }

  /** Returns how many bytes of each age are left in the survivor space. */
  collect(tenuringThreshold: number): number[] {
    const { roots } = this;
    this.begin(tenuringThreshold);
    this.cards.sweep(this.oldStart, this.oldTop, this.scanCards); // First, since copying dirties cards anew.
    this.drain();
    roots.updateStrong(this.keep);
    for (const arena of roots.unloadableArenas()) roots.updateArena(arena, this.keep);
    updatePendingReferences(this.memory, this.keep);
    this.references.process(this);
    roots.updateWeak(this.survivor);
    return this.finish();
  }

  /** Lends the reference a slot, so that `drain` is the only place that copies. */
  readonly keep: Forward = (reference) => {
    if (!this.isCondemned(toIndex(reference))) return reference;
    this.memory.setWord(HeapHeader.rootSlot, reference);
    this.staleSlots.push(toIndex(HeapHeader.rootSlot));
    this.drain();
    return this.memory.word(HeapHeader.rootSlot);
  };

  readonly survivor: Forward = (reference) => {
    const object = toIndex(reference);
    if (!this.isCondemned(object)) return reference;
    const header = this.words[object];
    return header & FORWARDED ? toAddress(toIndex(header)) : 0;
  };

  /** The copy loop. It is one function with its state in locals: split into methods, it takes half as long again. */
  drain(): void {
    const { words, cards, staleSlots, wordsByAge, tenuringThreshold } = this;
    const { condemnedStart, condemnedEnd, survivorEnd, oldStart } = this;
    let { survivorTop, oldTop } = this;
    while (!staleSlots.isEmpty) {
      const slot = staleSlots.pop();
      const object = toIndex(words[slot]);
      const header = words[object];
      let copy = toIndex(header);

      if ((header & FORWARDED) === 0) {
        const type = toIndex(header);
        const kind = kindOf(words, type);
        const size = sizeInWords(words, object, type);
        let mark = words[object + toIndex(ObjectHeader.mark)];
        const age = (mark >> Mark.ageShift) & Mark.maxAge;
        if (age < tenuringThreshold && survivorTop + size <= survivorEnd) {
          copy = survivorTop;
          survivorTop += size;
          const newAge = Math.min(age + 1, Mark.maxAge);
          mark += (newAge - age) << Mark.ageShift;
          wordsByAge[newAge] += size;
        } else {
          copy = oldTop;
          oldTop += size;
          cards.noteObject(copy, oldTop);
        }
        words[copy] = header;
        words[copy + 1] = mark;
        copyWords(words, object + 2, copy + 2, size - 2);
        words[object] = toAddress(copy) | FORWARDED;

        if (kind === ObjectKind.referenceArray) this.scanElements(copy, copy, copy + size);
        else if (kind !== ObjectKind.primitiveArray) {
          const map = referenceMapOf(words, type);
          for (let i = words[map]; i > 0; i--) {
            const field = copy + toIndex(words[map + i]);
            const target = toIndex(words[field]);
            if (target >= condemnedStart && target < condemnedEnd) staleSlots.push(field);
          }
          if (isReferenceKind(kind)) this.scanReferent(copy, kind);
        }
      }

      words[slot] = toAddress(copy);
      if (slot >= oldStart && copy < oldStart) cards.dirty(slot);
    }
    this.survivorTop = survivorTop;
    this.oldTop = oldTop;
  }

  private begin(tenuringThreshold: number): void {
    const { eden, from, to, old } = this.spaces;
    this.tenuringThreshold = tenuringThreshold;
    this.condemnedStart = toIndex(Math.min(eden.start, from.start));
    this.condemnedEnd = toIndex(Math.max(eden.top, from.top));
    this.survivorTop = toIndex(to.start);
    this.survivorEnd = toIndex(to.end);
    this.oldTop = toIndex(old.top);
    this.wordsByAge.fill(0);
  }

  private finish(): number[] {
    const { spaces } = this;
    spaces.to.top = toAddress(this.survivorTop);
    spaces.old.top = toAddress(this.oldTop);
    spaces.eden.clear();
    spaces.from.clear();
    spaces.swapSurvivors();
    this.staleSlots.trim();
    const bytesByAge: number[] = [];
    for (const count of this.wordsByAge) bytesByAge.push(toAddress(count));
    return bytesByAge;
  }

  private isCondemned(object: number): boolean {
    return object >= this.condemnedStart && object < this.condemnedEnd;
  }

  private scanSlot(slot: number): void {
    if (this.isCondemned(toIndex(this.words[slot]))) this.staleSlots.push(slot);
  }

  /** Scans the part of an array that lies in a range: backwards, so that the elements are copied in order. */
  private scanElements(array: number, start: number, end: number): void {
    const first = firstElementOf(array);
    const last = Math.min(end, first + lengthOf(this.words, array)) - 1;
    for (let slot = last, limit = Math.max(start, first); slot >= limit; slot--) this.scanSlot(slot);
  }

  private scanReferent(reference: number, kind: number): void {
    const slot = reference + toIndex(this.references.referentOffset);
    const referent = toIndex(this.words[slot]);
    const mayDie = this.isCondemned(referent) && (this.words[referent] & FORWARDED) === 0;
    if (!mayDie || !this.references.discover(toAddress(reference), kind)) this.scanSlot(slot);
  }

  /**
   * Scans the slots on a run of dirty cards. An old `Reference` may itself be dead, so it is not processed.
   * Neighbours are often of one class, so what is known of the last one is kept.
   */
  private readonly scanCards = (start: number, end: number): void => {
    const { words, condemnedStart, condemnedEnd } = this;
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
        for (let i = words[map]; i > 0; i--) {
          const field = object + toIndex(words[map + i]);
          const target = toIndex(words[field]);
          if (target >= condemnedStart && target < condemnedEnd) this.scanSlotWithin(field, start, end);
        }
        if (isReferenceKind(kind)) this.scanSlotWithin(object + toIndex(this.references.referentOffset), start, end);
      }
    }
  };

  private scanSlotWithin(slot: number, start: number, end: number): void {
    if (slot >= start && slot < end) this.scanSlot(slot);
  }
}

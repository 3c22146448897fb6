import type { Memory } from "../memory/memory.js";
import { ObjectKind } from "../memory/metadata-layout.js";
import { Mark, ObjectHeader } from "../memory/object-layout.js";
import type { CardTable } from "./card-table.js";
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
import { type ReferenceProcessor, type Tracer, updatePendingReferences } from "./references.js";
import type { Forward, RootSet } from "./roots.js";
import type { Spaces } from "./spaces.js";

/** Set in the first word of an object that has been copied. The rest of that word is then the copy's address. */
const FORWARDED = 1;

/**
 * Empties Eden and the occupied survivor space by copying what is live, in Cheney's way: the copies are themselves
 * the queue of objects to scan. Relies on the write barrier: every old-to-young pointer lies on a dirty card.
 */
export class MinorCollector implements Tracer {
  private readonly words: Int32Array;
  private readonly cards: CardTable;
  private readonly wordsByAge = new Int32Array(Mark.maxAge + 1);
  private tenuringThreshold = 0;
  /** The range that is being emptied. This and all the places below are indexes. */
  private condemnedStart = 0;
  private condemnedEnd = 0;
  /** In each destination, the objects from `scan` to `top` are copied but still point at originals. */
  private survivorScan = 0;
  private survivorTop = 0;
  private survivorEnd = 0;
  private readonly oldStart: number;
  private oldScan = 0;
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
    roots.updateStrong(this.keep);
    for (const arena of roots.unloadableArenas()) roots.updateArena(arena, this.keep);
    updatePendingReferences(this.memory, this.keep);
    this.cards.sweep(this.oldStart, this.oldScan, this.scanCards);
    this.drain();
    this.references.process(this);
    roots.updateWeak(this.survivor);
    return this.finish();
  }

  readonly keep: Forward = (reference) => {
    const object = toIndex(reference);
    return this.isCondemned(object) ? toAddress(this.evacuate(object)) : reference;
  };

  readonly survivor: Forward = (reference) => {
    const object = toIndex(reference);
    if (!this.isCondemned(object)) return reference;
    const header = this.words[object];
    return header & FORWARDED ? toAddress(toIndex(header)) : 0;
  };

  drain(): void {
    while (this.survivorScan < this.survivorTop || this.oldScan < this.oldTop) {
      this.survivorScan = this.scanCopies(this.survivorScan, false);
      this.oldScan = this.scanCopies(this.oldScan, true);
    }
  }

  private begin(tenuringThreshold: number): void {
    const { eden, from, to, old } = this.spaces;
    this.tenuringThreshold = tenuringThreshold;
    this.condemnedStart = toIndex(Math.min(eden.start, from.start));
    this.condemnedEnd = toIndex(Math.max(eden.top, from.top));
    this.survivorScan = this.survivorTop = toIndex(to.start);
    this.survivorEnd = toIndex(to.end);
    this.oldScan = this.oldTop = toIndex(old.top);
    this.wordsByAge.fill(0);
  }

  private finish(): number[] {
    const { spaces } = this;
    spaces.to.top = toAddress(this.survivorTop);
    spaces.old.top = toAddress(this.oldTop);
    spaces.eden.clear();
    spaces.from.clear();
    spaces.swapSurvivors();
    const bytesByAge: number[] = [];
    for (const count of this.wordsByAge) bytesByAge.push(toAddress(count));
    return bytesByAge;
  }

  private isCondemned(object: number): boolean {
    return object >= this.condemnedStart && object < this.condemnedEnd;
  }

  /** Returns the copy of a condemned object, which it makes on the first visit. */
  private evacuate(object: number): number {
    const { words } = this;
    const header = words[object];
    if (header & FORWARDED) return toIndex(header);

    const size = sizeInWords(words, object, toIndex(header));
    const markSlot = object + toIndex(ObjectHeader.mark);
    const age = (words[markSlot] >> Mark.ageShift) & Mark.maxAge;
    let copy = this.survivorTop;
    if (age < this.tenuringThreshold && copy + size <= this.survivorEnd) {
      this.survivorTop = copy + size;
      const newAge = Math.min(age + 1, Mark.maxAge);
      words[markSlot] += (newAge - age) << Mark.ageShift;
      this.wordsByAge[newAge] += size;
    } else {
      copy = this.oldTop;
      this.oldTop = copy + size;
      this.cards.noteObject(copy, copy + size);
    }
    copyWords(words, object, copy, size);
    words[object] = toAddress(copy) | FORWARDED;
    return copy;
  }

  private updateSlot(slot: number): void {
    const object = toIndex(this.words[slot]);
    if (!this.isCondemned(object)) return;
    const copy = this.evacuate(object);
    this.words[slot] = toAddress(copy);
    if (slot >= this.oldStart && copy < this.oldStart) this.cards.dirty(slot);
  }

  /** Scans one destination until it has caught up with its top, which it returns. */
  private scanCopies(object: number, isOld: boolean): number {
    const { words } = this;
    while (object < (isOld ? this.oldTop : this.survivorTop)) {
      const type = classOf(words, object);
      const kind = kindOf(words, type);
      const end = object + sizeInWords(words, object, type);
      if (kind === ObjectKind.referenceArray) this.scanElements(object, object, end);
      else if (kind !== ObjectKind.primitiveArray) {
        const map = referenceMapOf(words, type);
        for (let i = 1, count = words[map]; i <= count; i++) this.updateSlot(object + toIndex(words[map + i]));
        if (isReferenceKind(kind)) this.scanReferent(object, kind);
      }
      object = end;
    }
    return object;
  }

  private scanElements(array: number, start: number, end: number): void {
    const first = firstElementOf(array);
    const limit = Math.min(end, first + lengthOf(this.words, array));
    for (let slot = Math.max(start, first); slot < limit; slot++) this.updateSlot(slot);
  }

  private scanReferent(reference: number, kind: number): void {
    const slot = reference + toIndex(this.references.referentOffset);
    const referent = toIndex(this.words[slot]);
    const mayDie = this.isCondemned(referent) && (this.words[referent] & FORWARDED) === 0;
    if (!mayDie || !this.references.discover(toAddress(reference), kind)) this.updateSlot(slot);
  }

  /** Updates the slots in a run of dirty cards. An old `Reference` may itself be dead, so it is not processed. */
  private readonly scanCards = (start: number, end: number): void => {
    const { words } = this;
    for (let object = this.cards.firstObjectOnCard(start); object < end;) {
      const type = classOf(words, object);
      const kind = kindOf(words, type);
      if (kind === ObjectKind.referenceArray) this.scanElements(object, start, end);
      else if (kind !== ObjectKind.primitiveArray) {
        const map = referenceMapOf(words, type);
        for (let i = 1, count = words[map]; i <= count; i++) {
          this.updateSlotWithin(object + toIndex(words[map + i]), start, end);
        }
        if (isReferenceKind(kind)) this.updateSlotWithin(object + toIndex(this.references.referentOffset), start, end);
      }
      object += sizeInWords(words, object, type);
    }
  };

  private updateSlotWithin(slot: number, start: number, end: number): void {
    if (slot >= start && slot < end) this.updateSlot(slot);
  }
}

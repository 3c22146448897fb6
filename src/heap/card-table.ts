import { CARD_DIRTY, CARD_SHIFT, CARD_TABLE } from "../memory/address-map.js";
import type { AddressRange, Memory } from "../memory/memory.js";
import { alignUp, WORD } from "../memory/record.js";
import type { FunctionBuilder } from "../wasm/function-builder.js";
import type { Value } from "../wasm/value.js";
import { toIndex } from "./objects.js";

const CARD_CLEAN = 0;
const CARD_BYTES = 1 << CARD_SHIFT;
/** Turns an index into the number of its card. */
const INDEX_SHIFT = CARD_SHIFT - 2;
/** Clean cards are skipped in groups of this many. */
const GROUP = 32;

/**
 * Remembers where the old generation may point into the young one. Places are indexes, not addresses.
 * Invariant: an old slot that holds a young reference lies on a dirty card. Other memory's cards mean nothing.
 */
export class CardTable {
  /** The address after the table of object starts. */
  readonly end: number;
  private readonly words: Int32Array;
  private readonly cards: Uint8Array;
  /** Adding an old card's number gives the place that names the object which covers the card's first word. */
  private readonly objectStarts: number;

  constructor(memory: Memory, oldStart: number, oldSize: number) {
    const table = alignUp(oldStart + oldSize, CARD_BYTES);
    this.end = table + ((table - oldStart) / CARD_BYTES) * WORD;
    this.words = memory.i32;
    this.cards = memory.bytes(CARD_TABLE, 2 ** (32 - CARD_SHIFT));
    this.objectStarts = toIndex(table) - (oldStart >>> CARD_SHIFT);
  }

  /** Must be told of every object that is placed in the old generation. */
  noteObject(object: number, end: number): void {
    for (let card = ((object - 1) >> INDEX_SHIFT) + 1; card << INDEX_SHIFT < end; card++) {
      this.words[this.objectStarts + card] = object;
    }
  }

  /** The same in generated code, which deals in addresses. */
  writeNoteObject(f: FunctionBuilder, object: Value, end: Value): void {
    f.for(object.add(CARD_BYTES - 1).and(-CARD_BYTES), end, CARD_BYTES, (card) =>
      f.store(card.ushr(CARD_SHIFT).add(this.objectStarts).mul(WORD), 0, object.ushr(2)),
    );
  }

  /** The part of the table of object starts that describes a range of the old generation. */
  startsOf(start: number, end: number): AddressRange {
    return [(this.objectStarts + (start >>> CARD_SHIFT)) * WORD, (this.objectStarts + (end >>> CARD_SHIFT) + 1) * WORD];
  }

  /** The object that covers the first word of a place's card. */
  firstObjectOnCard(index: number): number {
    return this.words[this.objectStarts + (index >> INDEX_SHIFT)];
  }

  dirty(slot: number): void {
    this.cards[slot >> INDEX_SHIFT] = CARD_DIRTY;
  }

  isDirty(slot: number): boolean {
    return this.cards[slot >> INDEX_SHIFT] === CARD_DIRTY;
  }

  /** Cleans each run of dirty cards in a range that starts on a card, then presents the part of the range it covers. */
  sweep(start: number, end: number, visit: (start: number, end: number) => void): void {
    const { cards } = this;
    const limit = ((end - 1) >> INDEX_SHIFT) + 1;
    for (let card = this.nextDirty(start >> INDEX_SHIFT, limit); card < limit; card = this.nextDirty(card, limit)) {
      const first = card;
      while (card < limit && cards[card] === CARD_DIRTY) cards[card++] = CARD_CLEAN;
      visit(first << INDEX_SHIFT, Math.min(card << INDEX_SHIFT, end));
    }
  }

  clean(start: number, end: number): void {
    this.cards.fill(CARD_CLEAN, start >> INDEX_SHIFT, (end >> INDEX_SHIFT) + 1);
  }

  /** Returns `limit` or more if there is none. */
  private nextDirty(card: number, limit: number): number {
    const { cards } = this;
    while (card < limit && cards[card] === CARD_CLEAN) {
      if (++card % GROUP === 0) card = this.skipCleanGroups(card, limit);
    }
    return card;
  }

  private skipCleanGroups(card: number, limit: number): number {
    const w = this.words;
    for (let i = toIndex(CARD_TABLE + card); card < limit; card += GROUP, i += GROUP / WORD) {
      if ((w[i] | w[i + 1] | w[i + 2] | w[i + 3] | w[i + 4] | w[i + 5] | w[i + 6] | w[i + 7]) !== CARD_CLEAN) break;
    }
    return card;
  }
}

import type { Memory } from "../memory/memory.js";
import { ArenaRecord, ClassRecord, ObjectKind } from "../memory/metadata-layout.js";
import { IndexStack } from "./index-stack.js";
import type { LiveMap } from "./live-map.js";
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

/** Finds the live objects and arenas for a full collection. */
export class Marker implements Tracer {
  private readonly words: Int32Array;
  /** The indexes of objects that are claimed but not yet scanned. */
  private readonly stack = new IndexStack();
  private unreachedArenas = new Set<number>();

  constructor(
    private readonly memory: Memory,
    private readonly live: LiveMap,
    private readonly roots: RootSet,
    private readonly references: ReferenceProcessor,
  ) {
    this.words = memory.i32;
  }

  /** Fills the live map, and returns the arenas that have died. */
  mark(): ReadonlySet<number> {
    this.unreachedArenas = new Set(this.roots.unloadableArenas());
    this.roots.updateStrong(this.keep);
    updatePendingReferences(this.memory, this.keep);
    this.drain();
    this.references.process(this);
    this.stack.trim();
    return this.unreachedArenas;
  }

  readonly keep: Forward = (reference) => {
    this.reach(toIndex(reference));
    return reference;
  };

  readonly survivor: Forward = (reference) => (this.live.isLive(toIndex(reference)) ? reference : 0);

  /** A live holder makes its arena live, whose roots may lead to more holders. */
  drain(): void {
    this.scanStack();
    for (let unreached = Infinity; this.unreachedArenas.size < unreached;) {
      unreached = this.unreachedArenas.size;
      for (const arena of this.unreachedArenas) {
        const holder = this.memory.word(arena + ArenaRecord.holder);
        if (holder !== 0 && this.survivor(holder) === 0) continue;
        this.reachArena(arena);
        this.scanStack();
      }
    }
  }

  private reach(object: number): void {
    if (object !== 0 && this.live.claim(object)) this.stack.push(object);
  }

  private reachArena(arena: number): void {
    if (this.unreachedArenas.delete(arena)) this.roots.updateArena(arena, this.keep);
  }

  /** Neighbours are often of one class, so what is known of the last one is kept. The last child found skips the stack. */
  private scanStack(): void {
    const { words, live, stack } = this;
    let type = 0;
    let kind = 0;
    let size = 0;
    let map = 0;
    let object = 0;
    while (object !== 0 || !stack.isEmpty) {
      if (object === 0) object = stack.pop();
      if (classOf(words, object) !== type) {
        type = classOf(words, object);
        kind = kindOf(words, type);
        size = sizeInWords(words, object, type);
        map = referenceMapOf(words, type);
        const arena = words[type + toIndex(ClassRecord.arena)];
        if (words[toIndex(arena + ArenaRecord.holder)] !== 0) this.reachArena(arena);
      }

      let next = 0;
      if (isArrayKind(kind)) this.scanArray(object, type);
      else {
        live.cover(object, object + size);
        for (let i = words[map]; i > 0; i--) {
          const child = toIndex(words[object + toIndex(words[map + i])]);
          if (child === 0 || !live.claim(child)) continue;
          if (next !== 0) stack.push(next);
          next = child;
        }
        if (isReferenceKind(kind)) this.scanReferent(object, kind);
      }
      object = next;
    }
  }

  private scanArray(array: number, type: number): void {
    const { words } = this;
    this.live.cover(array, array + sizeInWords(words, array, type));
    if (kindOf(words, type) !== ObjectKind.referenceArray) return;
    const first = firstElementOf(array);
    for (let slot = first + lengthOf(words, array) - 1; slot >= first; slot--) this.reach(toIndex(words[slot]));
  }

  private scanReferent(reference: number, kind: number): void {
    const referent = toIndex(this.words[reference + toIndex(this.references.referentOffset)]);
    if (referent === 0 || this.live.isLive(referent)) return;
    if (!this.references.discover(toAddress(reference), kind)) this.reach(referent);
  }
}

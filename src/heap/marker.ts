import type { Memory } from "../memory/memory.js";
import { ArenaRecord, ClassRecord, ObjectKind } from "../memory/metadata-layout.js";
import { IndexStack } from "./index-stack.js";
import type { LiveMap } from "./live-map.js";
import {
  classOf,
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

  private scanStack(): void {
    const { words, live, stack } = this;
    let lastArena = 0;
    while (!stack.isEmpty) {
      const object = stack.pop();
      const type = classOf(words, object);
      const kind = kindOf(words, type);
      live.cover(object, object + sizeInWords(words, object, type));

      const arena = words[type + toIndex(ClassRecord.arena)];
      if (arena !== lastArena && words[toIndex(arena + ArenaRecord.holder)] !== 0) this.reachArena((lastArena = arena));

      if (kind === ObjectKind.referenceArray) {
        const first = firstElementOf(object);
        for (let slot = first + lengthOf(words, object) - 1; slot >= first; slot--) this.reach(toIndex(words[slot]));
      } else if (kind !== ObjectKind.primitiveArray) {
        const map = referenceMapOf(words, type);
        for (let i = words[map]; i > 0; i--) this.reach(toIndex(words[object + toIndex(words[map + i])]));
        if (isReferenceKind(kind)) this.scanReferent(object, kind);
      }
    }
  }

  private scanReferent(reference: number, kind: number): void {
    const referent = toIndex(this.words[reference + toIndex(this.references.referentOffset)]);
    if (referent === 0 || this.live.isLive(referent)) return;
    if (!this.references.discover(toAddress(reference), kind)) this.reach(referent);
  }
}

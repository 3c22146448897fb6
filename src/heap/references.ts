import { MB } from "../memory/address-map.js";
import { HeapGlobals } from "../memory/globals.js";
import type { Memory } from "../memory/memory.js";
import { ObjectKind } from "../memory/metadata-layout.js";
import type { Forward } from "./roots.js";

/** Where `java.lang.ref` keeps its fields. All are offsets but `softClock`, the address of `SoftReference.clock`. */
export interface ReferenceLayout {
  readonly referent: number;
  readonly discovered: number;
  readonly next: number;
  readonly softTimestamp: number;
  readonly softClock: number;
}

/** What reference processing needs of a collector. */
export interface Tracer {
  /** Keeps an object alive. What it points at is reached by the end of the next `drain`. */
  readonly keep: Forward;
  /** Returns 0 for an object that has not been reached. */
  readonly survivor: Forward;
  drain(): void;
}

/** An unused soft reference lasts this long for each free megabyte, as with HotSpot's `SoftRefLRUPolicyMSPerMB`. */
const SOFT_MILLISECONDS_PER_MB = 1000;

/** Gives soft, weak, final and phantom references their meaning. It deals in addresses. */
export class ReferenceProcessor {
  layout: ReferenceLayout | null = null;
  /** Whether the last collection treated some soft reference as strong. */
  sparedSoftReferences = false;
  private isDiscovering = false;
  private softLifetime = 0;
  private softAndWeak: number[] = [];
  private final: number[] = [];
  private phantom: number[] = [];

  constructor(private readonly memory: Memory) {}

  get referentOffset(): number {
    return this.fields.referent;
  }

  /** Starts a collection. `freeBytes` is what the last one left; with null, no soft reference is spared. */
  startDiscovery(freeBytes: number | null): void {
    this.softLifetime = freeBytes === null ? -Infinity : Math.floor(freeBytes / MB) * SOFT_MILLISECONDS_PER_MB;
    this.sparedSoftReferences = false;
    this.isDiscovering = true;
  }

  /** Offers a live `Reference` whose referent may die. If it is refused, the caller treats the referent as strong. */
  discover(reference: number, kind: number): boolean {
    if (kind === ObjectKind.softReference && (!this.isDiscovering || this.wasUsedLately(reference))) {
      this.sparedSoftReferences = true;
      return false;
    }
    if (!this.isDiscovering) return false;
    if (kind === ObjectKind.finalReference) {
      // Once `next` is set, the referent is waiting for its finalizer.
      if (this.memory.word(reference + this.fields.next) !== 0) return false;
      this.final.push(reference);
    } else if (kind === ObjectKind.phantomReference) this.phantom.push(reference);
    else this.softAndWeak.push(reference);
    return true;
  }

  /**
   * Runs once all that is strongly reachable has been reached. The order is that of `java.lang.ref`: an object that
   * awaits finalization has lost its soft and weak references, and keeps its phantom ones.
   */
  process(tracer: Tracer): void {
    this.isDiscovering = false;
    for (const reference of this.takeDead(this.softAndWeak, tracer)) this.clear(reference);
    for (const reference of this.takeDead(this.final, tracer)) this.revive(reference, tracer);
    tracer.drain();
    for (const reference of this.takeDead(this.phantom, tracer)) this.clear(reference);
  }

  /** `SoftReference.get` stamps a reference with this clock, which moves only at collections. */
  setSoftClock(milliseconds: number): void {
    if (this.layout) this.memory.view.setBigInt64(this.layout.softClock, BigInt(Math.floor(milliseconds)), true);
  }

  private get fields(): ReferenceLayout {
    if (!this.layout) throw new Error("The heap holds a Reference, but its referenceLayout is not set");
    return this.layout;
  }

  private wasUsedLately(reference: number): boolean {
    const { view } = this.memory;
    const { softClock, softTimestamp } = this.fields;
    const idle = view.getBigInt64(softClock, true) - view.getBigInt64(reference + softTimestamp, true);
    return Number(idle) <= this.softLifetime;
  }

  /** Empties a list. Updates the referents that live, and returns the references to the others. */
  private takeDead(references: number[], tracer: Tracer): number[] {
    const dead: number[] = [];
    for (const reference of references) {
      const slot = reference + this.referentOffset;
      const referent = tracer.survivor(this.memory.word(slot));
      if (referent === 0) dead.push(reference);
      else this.memory.setReference(slot, referent);
    }
    references.length = 0;
    return dead;
  }

  private clear(reference: number): void {
    this.memory.setWord(reference + this.referentOffset, 0);
    this.makePending(reference);
  }

  private revive(reference: number, tracer: Tracer): void {
    const slot = reference + this.referentOffset;
    this.memory.setReference(slot, tracer.keep(this.memory.word(slot)));
    this.memory.setReference(reference + this.fields.next, reference);
    this.makePending(reference);
  }

  private makePending(reference: number): void {
    this.memory.setReference(reference + this.fields.discovered, this.memory.word(HeapGlobals.pendingReferences));
    this.memory.setWord(HeapGlobals.pendingReferences, reference);
  }
}

/** The pending list is the one root that is not in the `RootSet`. */
export function updatePendingReferences(memory: Memory, forward: Forward): void {
  const first = memory.word(HeapGlobals.pendingReferences);
  if (first !== 0) memory.setWord(HeapGlobals.pendingReferences, forward(first));
}

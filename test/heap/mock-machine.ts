import { type CollectionReport, Heap } from "../../src/heap/heap.js";
import type { HeapOptions } from "../../src/heap/heap-options.js";
import type { Forward, RootSet } from "../../src/heap/roots.js";
import { HEAP_START, MB, METADATA_START } from "../../src/memory/address-map.js";
import { Allocator } from "../../src/memory/allocator.js";
import { HeapGlobals } from "../../src/memory/globals.js";
import { Memory } from "../../src/memory/memory.js";
import { ArenaRecord, ClassRecord, ObjectKind } from "../../src/memory/metadata-layout.js";
import { ArrayHeader, OBJECT_ALIGNMENT, ObjectHeader } from "../../src/memory/object-layout.js";
import { alignUp, WORD } from "../../src/memory/record.js";

export const REFERENCE = { referent: 8, next: 12, discovered: 16, softTimestamp: 24, size: 32 };
/** The fields of `MockMachine.node`. */
export const NODE = { left: 8, right: 12, value: 16, size: 24 };

export function element(index: number): number {
  return ArrayHeader.end + index * WORD;
}

function update(references: number[], forward: Forward): void {
  for (let i = 0; i < references.length; i++) if (references[i] !== 0) references[i] = forward(references[i]);
}

/** All that a heap needs around it, without Java: class records, roots and a clock that moves only when told to. */
export class MockMachine implements RootSet {
  readonly memory = new Memory();
  readonly heap: Heap;
  readonly strong: number[] = [];
  readonly weak: number[] = [];
  /** The root slots of each unloadable arena. */
  readonly arenas = new Map<number, number[]>();
  readonly reports: CollectionReport[] = [];
  releasedBytes = 0;
  private readonly release = (start: number, end: number) => {
    this.releasedBytes += end - start;
    this.memory.u8.fill(0xdd, start, end);
  };
  time = 0;
  /** How far each reading moves the clock. */
  tick = 0;

  private readonly metadata = new Allocator(this.memory, METADATA_START, HEAP_START);
  private readonly bootArena = this.metadata.allocate(ArenaRecord.end);
  readonly softClock = this.metadata.allocate(8);
  readonly node = this.defineClass(ObjectKind.instance, NODE.size, [NODE.left, NODE.right]);
  readonly objectArray = this.defineArrayClass(ObjectKind.referenceArray, 2);
  readonly byteArray = this.defineArrayClass(ObjectKind.primitiveArray, 0);

  constructor(options: Partial<HeapOptions> = {}, now = () => (this.time += this.tick)) {
    const listener = { now, collected: this.reports.push.bind(this.reports), release: this.release };
    this.heap = new Heap(this.memory, { maxSize: 8 * MB, verify: true, ...options }, this, listener);
    this.heap.referenceLayout = { ...REFERENCE, softClock: this.softClock };
  }

  defineClass(kind: number, size: number, referenceOffsets: number[], arena = this.bootArena): number {
    const type = this.metadata.allocate(ClassRecord.end);
    const map = this.metadata.allocate((referenceOffsets.length + 1) * WORD);
    this.memory.i32.set([referenceOffsets.length, ...referenceOffsets], map / WORD);
    this.memory.setWord(type + ClassRecord.kind, kind);
    this.memory.setWord(type + ClassRecord.instanceSize, size);
    this.memory.setWord(type + ClassRecord.referenceMap, map);
    this.memory.setWord(type + ClassRecord.arena, arena);
    return type;
  }

  defineArrayClass(kind: number, elementShift: number): number {
    const type = this.defineClass(kind, 0, []);
    this.memory.setWord(type + ClassRecord.elementShift, elementShift);
    return type;
  }

  defineArena(holder: number): number {
    const arena = this.metadata.allocate(ArenaRecord.end);
    this.memory.setWord(arena + ArenaRecord.holder, holder);
    this.arenas.set(arena, []);
    return arena;
  }

  /** Returns 0 when the heap is full. */
  new(type: number): number {
    const object = this.heap.allocate(this.memory.word(type + ClassRecord.instanceSize));
    if (object !== 0) this.memory.setWord(object + ObjectHeader.class, type);
    return object;
  }

  newArray(type: number, length: number): number {
    const size = ArrayHeader.end + length * 2 ** this.memory.word(type + ClassRecord.elementShift);
    const array = this.heap.allocate(alignUp(size, OBJECT_ALIGNMENT));
    if (array === 0) return 0;
    this.memory.setWord(array + ObjectHeader.class, type);
    this.memory.setWord(array + ArrayHeader.length, length);
    return array;
  }

  /** Makes garbage until the heap collects. */
  fillEden(): CollectionReport {
    const { length } = this.reports;
    while (this.reports.length === length) this.newArray(this.byteArray, 8000);
    return this.reports[length];
  }

  /** Does the reference handler's job. */
  takePending(): number[] {
    const pending: number[] = [];
    for (let slot = HeapGlobals.pendingReferences; this.memory.word(slot) !== 0;) {
      const reference = this.memory.word(slot);
      this.memory.setWord(slot, 0);
      pending.push(reference);
      slot = reference + REFERENCE.discovered;
    }
    return pending;
  }

  updateStrong(forward: Forward): void {
    update(this.strong, forward);
  }

  unloadableArenas(): number[] {
    return [...this.arenas.keys()];
  }

  updateArena(arena: number, forward: Forward): void {
    this.memory.setWord(arena + ArenaRecord.holder, forward(this.memory.word(arena + ArenaRecord.holder)));
    update(this.arenas.get(arena)!, forward);
  }

  unload(arenas: readonly number[]): void {
    for (const arena of arenas) this.arenas.delete(arena);
  }

  updateWeak(forward: Forward): void {
    update(this.weak, forward);
  }
}

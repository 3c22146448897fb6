import { javaLang } from "../control/java-error.js";
import type { Forward } from "../heap/roots.js";
import type { Allocator } from "../memory/allocator.js";
import { Registers } from "../memory/globals.js";
import type { Memory } from "../memory/memory.js";
import { LockEntry, Mark, ObjectHeader } from "../memory/object-layout.js";
import { WORD } from "../memory/record.js";

const FIRST_CAPACITY = 16 * WORD;

/**
 * The monitors that a thread has entered, in order. No frame records the locks that it has taken.
 * The first word is always 0, so that generated code may look at the top of an empty stack.
 */
export class LockStack {
  private base: number;
  private capacity = FIRST_CAPACITY;
  /** The top, while it is not in the machine's register. */
  private savedTop: number | null;

  constructor(
    private readonly memory: Memory,
    private readonly allocator: Allocator,
  ) {
    this.base = this.savedTop = this.allocate();
    memory.setWord(this.base, 0);
  }

  private get top(): number {
    return this.savedTop ?? this.memory.word(Registers.lockTop);
  }

  activate(): void {
    this.memory.setWord(Registers.lockTop, this.top);
    this.memory.setWord(Registers.lockLimit, this.base + this.capacity - WORD);
    this.savedTop = null;
  }

  deactivate(): void {
    this.savedTop = this.top;
  }

  /** Oldest first, with their `LockEntry` flags. */
  get entries(): Uint32Array {
    return this.memory.u32.subarray((this.base >>> 2) + 1, (this.top >>> 2) + 1);
  }

  get depth(): number {
    return (this.top - this.base) / WORD;
  }

  holds(object: number): boolean {
    return this.entries.some((entry) => objectOf(entry) === object);
  }

  /** For the running thread. */
  push(entry: number): void {
    if (this.top === this.memory.word(Registers.lockLimit)) {
      const { base, top } = this;
      this.capacity *= 2;
      this.base = this.allocate();
      this.memory.u8.copyWithin(this.base, base, top + WORD);
      this.allocator.free(base);
      this.savedTop = this.base + (top - base);
      this.activate();
    }
    this.memory.setWord(Registers.lockTop, this.top + WORD);
    this.memory.setWord(this.top, entry);
  }

  /** For the running thread, and a monitor that no other has. */
  enterUncontended(object: number, flags: number): void {
    const mark = this.memory.int(object + ObjectHeader.mark);
    this.push(object | flags | (mark & Mark.locked ? LockEntry.reentered : 0));
    this.memory.setWord(object + ObjectHeader.mark, mark | Mark.locked);
  }

  /** For the running thread. */
  remove(index: number): void {
    this.entries.copyWithin(index, index + 1);
    this.memory.setWord(Registers.lockTop, this.top - WORD);
  }

  updateRoots(forward: Forward): void {
    for (let slot = this.top; slot > this.base; slot -= WORD) {
      const entry = this.memory.word(slot);
      this.memory.setWord(slot, forward(objectOf(entry)) | (entry & LockEntry.flags));
    }
  }

  free(): void {
    this.allocator.free(this.base);
  }

  private allocate(): number {
    const block = this.allocator.allocate(this.capacity);
    if (block === 0) throw javaLang("OutOfMemoryError", "no memory for a thread's lock stack");
    return block;
  }
}

export function objectOf(entry: number): number {
  return (entry & ~LockEntry.flags) >>> 0;
}

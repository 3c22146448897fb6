import type { JavaError } from "../control/java-error.js";
import type { Forward } from "../heap/roots.js";
import { KB } from "../memory/address-map.js";
import type { Allocator } from "../memory/allocator.js";
import type { Memory } from "../memory/memory.js";
import { ArenaRecord, Chunk, ClassRecord } from "../memory/metadata-layout.js";
import { alignUp, WORD } from "../memory/record.js";

/** Chunks double in size between these bounds, so that a hidden class costs little and a big loader few chunks. */
const FIRST_CHUNK = 1 * KB;
const FIRST_ROOT_CHUNK = 64;
const LARGEST_CHUNK = 64 * KB;

/** The metadata of one loader or hidden class. It is allocated piecemeal and freed all at once. */
export class Arena {
  readonly address: number;

  constructor(
    private readonly memory: Memory,
    private readonly allocator: Allocator,
    private readonly exhausted: () => JavaError,
    readonly isPermanent: boolean,
    /** The record of one that a snapshot holds, or the loader's arena for a new one of a hidden class. */
    origin?: number | Arena,
  ) {
    this.address = typeof origin === "number" ? origin : this.clearedBlock(ArenaRecord.end);
    if (typeof origin !== "number") memory.setWord(this.address + ArenaRecord.loader, (origin ?? this).address);
  }

  /** The addresses of its classes' records. */
  get classes(): number[] {
    const { memory } = this;
    const classes = [];
    for (
      let at = memory.word(this.address + ArenaRecord.lastClass);
      at !== 0;
      at = memory.word(at + ClassRecord.previous)
    )
      classes.push(at);
    return classes;
  }

  get holder(): number {
    return this.memory.word(this.address + ArenaRecord.holder);
  }

  set holder(reference: number) {
    this.memory.setWord(this.address + ArenaRecord.holder, reference);
  }

  /** Returns cleared, 8-aligned bytes. */
  allocate(size: number): number {
    return this.take(ArenaRecord.chunks, alignUp(size, 8), FIRST_CHUNK);
  }

  /** Returns a slot whose reference the collector keeps alive and up to date for as long as the arena lives. */
  allocateRoot(reference = 0): number {
    const slot = this.take(ArenaRecord.rootChunks, WORD, FIRST_ROOT_CHUNK);
    this.memory.setWord(slot, reference);
    return slot;
  }

  /** Stores a count, then the words. */
  allocateList(words: readonly number[]): number {
    const list = this.allocate((words.length + 1) * WORD);
    this.memory.setWord(list, words.length);
    for (let index = 0; index < words.length; index++) this.memory.setWord(list + (index + 1) * WORD, words[index]);
    return list;
  }

  updateRoots(forward: Forward): void {
    const { u32 } = this.memory;
    if (this.holder !== 0) this.holder = forward(this.holder);
    for (const chunk of this.chunksOf(ArenaRecord.rootChunks)) {
      const end = (chunk + this.memory.word(chunk + Chunk.used)) >>> 2;
      for (let index = (chunk + Chunk.end) >>> 2; index < end; index++) {
        if (u32[index] !== 0) u32[index] = forward(u32[index]);
      }
    }
  }

  free(): void {
    const chunks = [...this.chunksOf(ArenaRecord.chunks), ...this.chunksOf(ArenaRecord.rootChunks)];
    for (const block of [...chunks, this.address]) this.allocator.free(block);
  }

  private chunksOf(list: number): number[] {
    const chunks = [];
    for (let at = this.memory.word(this.address + list); at !== 0; at = this.memory.word(at + Chunk.next))
      chunks.push(at);
    return chunks;
  }

  private take(list: number, size: number, firstSize: number): number {
    const { memory } = this;
    let chunk = memory.word(this.address + list);
    if (chunk === 0 || memory.word(chunk + Chunk.used) + size > memory.word(chunk + Chunk.size)) {
      const usual = chunk === 0 ? firstSize : Math.min(2 * memory.word(chunk + Chunk.size), LARGEST_CHUNK);
      const next = chunk;
      const chunkSize = Math.max(usual, Chunk.end + size);
      chunk = this.clearedBlock(chunkSize);
      memory.setWord(chunk + Chunk.next, next);
      memory.setWord(chunk + Chunk.size, chunkSize);
      memory.setWord(chunk + Chunk.used, Chunk.end);
      memory.setWord(this.address + list, chunk);
    }
    const used = memory.word(chunk + Chunk.used);
    memory.setWord(chunk + Chunk.used, used + size);
    return chunk + used;
  }

  private clearedBlock(size: number): number {
    const block = this.allocator.allocate(size);
    if (block === 0) throw this.exhausted();
    this.memory.u8.fill(0, block, block + size);
    return block;
  }
}

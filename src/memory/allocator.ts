import { MB } from "./address-map.js";
import type { AddressRange, Memory, ReleasePages } from "./memory.js";
import { alignUp, record, WORD } from "./record.js";

const ALIGNMENT = 16;

/**
 * A block is named by the address of its contents, and its header lies just below. Its size includes the header.
 * Only a free block has the two links.
 */
const Block = record({ sizeBelow: WORD, size: WORD, next: WORD, previous: WORD }, -2 * WORD);
const HEADER_BYTES = 2 * WORD;
/** The low bit of `size`. */
const IN_USE = 1;

/** Each doubling of size is split into this many bins, as a power of two. */
const SUBDIVISION_BITS = 3;
const BIN_COUNT = 256;

/** Once its use has fallen this far, it offers the system the pages of its large free blocks. */
const TRIM_AFTER = 32 * MB;
const LEAST_TRIMMED = MB / 4;

/** The allocator's own state, at the start of its range. All zeros is an empty allocator. */
const Control = record({
  /** Bytes given to blocks, free or not. What lies beyond has no header and is never touched. */
  extent: WORD,
  lastBlockSize: WORD,
  usedBytes: WORD,
  /** A bit for each bin that holds a block. */
  occupied: BIN_COUNT / 8,
  bins: BIN_COUNT * WORD,
});

function binOf(blockSize: number): number {
  const units = blockSize / ALIGNMENT;
  const shift = Math.max(0, 31 - Math.clz32(units) - SUBDIVISION_BITS);
  return (shift << SUBDIVISION_BITS) + (units >>> shift);
}

/**
 * `malloc` and `free` over a range of linear memory, with free lists segregated by size.
 * Invariant: no free block touches another, or the end of the extent.
 */
export class Allocator {
  private readonly firstBlock: number;
  /** The highest use and top since the last trim. */
  private peakBytes = 0;
  private peakTop = 0;

  /** The range must be untouched, or hold what an allocator with the same `start` left there. */
  constructor(
    private readonly memory: Memory,
    private readonly start: number,
    private readonly end: number,
    private readonly release?: ReleasePages,
  ) {
    this.firstBlock = alignUp(start + Control.end + HEADER_BYTES, ALIGNMENT);
  }

  /** The sum of `sizeOf` over all that is allocated. */
  get usedBytes(): number {
    return this.memory.word(this.start + Control.usedBytes);
  }

  /** The bytes that are not allocated, in however many pieces. */
  get freeBytes(): number {
    return this.end - this.firstBlock - this.usedBytes;
  }

  /** All that it has touched. */
  get range(): AddressRange {
    return [this.start, this.top];
  }

  /** Returns a 16-aligned address whose contents are not cleared, or 0 if there is no room. */
  allocate(size: number): number {
    if (!(size >= 0 && size < this.end - this.start)) return 0;
    const needed = alignUp(size + HEADER_BYTES, ALIGNMENT);
    const block =
      this.reuse(this.quickFit(needed), needed) || this.extend(needed) || this.reuse(this.anyFit(needed), needed);
    if (block === 0) return 0;
    this.memory.setWord(block + Block.size, needed + IN_USE);
    this.memory.setWord(this.start + Control.usedBytes, this.usedBytes + needed - HEADER_BYTES);
    // The bounds may be doubles to V8, and every address that was worked out from this one would be too.
    return block >>> 0;
  }

  /** As in C, freeing 0 does nothing. */
  free(address: number): void {
    if (address === 0) return;
    if (address % ALIGNMENT !== 0 || address < this.firstBlock || address >= this.top || this.isFree(address)) {
      throw new RangeError(`Cannot free 0x${address.toString(16)}: it is not allocated`);
    }
    this.peakBytes = Math.max(this.peakBytes, this.usedBytes);
    this.peakTop = Math.max(this.peakTop, this.top);
    this.merge(address);
    if (this.release && this.peakBytes - this.usedBytes >= TRIM_AFTER) this.trim(this.release);
  }

  /** The bytes that may be used at an allocated address: at least as many as were asked for. */
  sizeOf(address: number): number {
    return this.blockSize(address) - HEADER_BYTES;
  }

  /** Frees a block, and joins it to its free neighbours. */
  private merge(address: number): void {
    const { memory } = this;
    let block = address;
    let end = address + this.blockSize(address);
    memory.setWord(this.start + Control.usedBytes, this.usedBytes - this.sizeOf(address));
    memory.setWord(address + Block.size, end - address);

    const below = block - memory.word(block + Block.sizeBelow);
    if (below !== block && this.isFree(below)) this.unlink((block = below));
    if (end === this.top) return this.setTop(block, memory.word(block + Block.sizeBelow));
    if (this.isFree(end)) {
      this.unlink(end);
      end += this.blockSize(end);
    }
    this.link(block, end - block);
  }

  private trim(release: ReleasePages): void {
    const { memory } = this;
    for (let bin = binOf(LEAST_TRIMMED); bin < BIN_COUNT; bin++) {
      for (let block = memory.word(this.binAddress(bin)); block !== 0; block = memory.word(block + Block.next))
        release(block + Block.end, block + this.sizeOf(block));
    }
    release(this.top, this.peakTop);
    this.peakBytes = this.peakTop = 0;
  }

  /** Where the block after the last one would be. */
  private get top(): number {
    return this.firstBlock + this.memory.word(this.start + Control.extent);
  }

  private setTop(top: number, lastBlockSize: number): void {
    this.memory.setWord(this.start + Control.extent, top - this.firstBlock);
    this.memory.setWord(this.start + Control.lastBlockSize, lastBlockSize);
  }

  private blockSize(block: number): number {
    return (this.memory.word(block + Block.size) & ~IN_USE) >>> 0;
  }

  private isFree(block: number): boolean {
    return (this.memory.word(block + Block.size) & IN_USE) === 0;
  }

  private binAddress(bin: number): number {
    return this.start + Control.bins + bin * WORD;
  }

  private occupiedAddress(bin: number): number {
    return this.start + Control.occupied + (bin >> 5) * WORD;
  }

  /** Finds a free block in constant time: the first of the size's own bin if that fits, else one of a larger bin. */
  private quickFit(size: number): number {
    const { memory } = this;
    const ownBin = binOf(size);
    const first = memory.word(this.binAddress(ownBin));
    if (first !== 0 && this.blockSize(first) >= size) return first;
    for (let bin = ownBin + 1; bin < BIN_COUNT; bin = (bin | 31) + 1) {
      const bits = memory.word(this.occupiedAddress(bin)) >>> (bin & 31);
      if (bits !== 0) return memory.word(this.binAddress(bin + 31 - Math.clz32(bits & -bits)));
    }
    return 0;
  }

  /** The last resort: searches the blocks that `quickFit` passed over. */
  private anyFit(size: number): number {
    let block = this.memory.word(this.binAddress(binOf(size)));
    while (block !== 0 && this.blockSize(block) < size) block = this.memory.word(block + Block.next);
    return block;
  }

  /** Takes `size` bytes from the start of a free block, if there is one. */
  private reuse(block: number, size: number): number {
    if (block === 0) return 0;
    const rest = this.blockSize(block) - size;
    this.unlink(block);
    if (rest > 0) {
      this.memory.setWord(block + size + Block.sizeBelow, size);
      this.link(block + size, rest);
    }
    return block;
  }

  private extend(size: number): number {
    const block = this.top;
    if (block - HEADER_BYTES + size > this.end) return 0;
    this.memory.setWord(block + Block.sizeBelow, this.memory.word(this.start + Control.lastBlockSize));
    this.setTop(block + size, size);
    return block;
  }

  /** Makes a free block and puts it first in its bin. */
  private link(block: number, size: number): void {
    const { memory } = this;
    const bin = binOf(size);
    const next = memory.word(this.binAddress(bin));
    memory.setWord(block + Block.size, size);
    memory.setWord(block + size + Block.sizeBelow, size);
    memory.setWord(block + Block.next, next);
    memory.setWord(block + Block.previous, 0);
    memory.setWord(this.binAddress(bin), block);
    if (next !== 0) memory.setWord(next + Block.previous, block);
    else this.toggleOccupied(bin);
  }

  private unlink(block: number): void {
    const { memory } = this;
    const bin = binOf(this.blockSize(block));
    const next = memory.word(block + Block.next);
    const previous = memory.word(block + Block.previous);
    memory.setWord(previous === 0 ? this.binAddress(bin) : previous + Block.next, next);
    if (next !== 0) memory.setWord(next + Block.previous, previous);
    else if (previous === 0) this.toggleOccupied(bin);
  }

  private toggleOccupied(bin: number): void {
    const address = this.occupiedAddress(bin);
    this.memory.setWord(address, this.memory.word(address) ^ (1 << (bin & 31)));
  }
}

import { KB } from "../memory/address-map.js";
import type { Allocator } from "../memory/allocator.js";
import { FRAME_HEADER_BYTES, FrameHeader, Link } from "../memory/frame-layout.js";
import type { Memory } from "../memory/memory.js";

const FIRST_CAPACITY = 16 * KB;

/** Room past the end, for frames that are built without a check: those of natives, leaf methods and routines' calls. */
export const STACK_HEADROOM = 12 * KB;

/** A JVM stack (JVMS §2.5.2). It starts small and moves as it grows, which is safe while no Wasm is running on it. */
export class JvmStack {
  base = 0;
  /** The `fp` that a callee of the top frame would get. Valid whenever TypeScript is running. */
  top = 0;
  private capacity = 0;

  constructor(
    private readonly memory: Memory,
    private readonly allocator: Allocator,
    readonly maxBytes: number,
  ) {}

  /** Frames must stay below this. */
  get end(): number {
    return this.base + this.capacity;
  }

  /** Returns false if there is no memory for it. */
  create(): boolean {
    this.capacity = Math.min(FIRST_CAPACITY, this.maxBytes);
    this.base = this.allocator.allocate(this.capacity + STACK_HEADROOM);
    if (this.base === 0) return false;
    this.top = this.base + FRAME_HEADER_BYTES;
    this.memory.setWord(this.top + FrameHeader.link, Link.routine);
    return true;
  }

  /** Makes room for `bytes` in all. Returns false if that is more than `-Xss` or the memory allows. */
  grow(bytes: number): boolean {
    if (bytes <= this.capacity) return true;
    if (bytes > this.maxBytes) return false;
    const capacity = Math.min(Math.max(2 * this.capacity, bytes), this.maxBytes);
    const base = this.allocator.allocate(capacity + STACK_HEADROOM);
    if (base === 0) return false;
    this.memory.u8.copyWithin(base, this.base, this.end + STACK_HEADROOM);
    this.allocator.free(this.base);
    this.top += base - this.base;
    this.base = base;
    this.capacity = capacity;
    return true;
  }

  free(): void {
    this.allocator.free(this.base);
  }
}

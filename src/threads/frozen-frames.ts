/**
 * Frames that have left their stack for the heap, in a `StackChunk`. Links are relative and compiled frames have no fixed
 * place, so they are copied as they are, into an `int[]`. An `Object[]` takes their references, so the collector sees plain
 * arrays. A chunk keeps both for its next yield.
 */
import type { Field } from "../classes/field.js";
import type { MethodArea } from "../classes/method-area.js";
import type { Handle } from "../classes/objects/handle.js";
import { FRAME_HEADER_BYTES, FrameHeader, Link } from "../memory/frame-layout.js";
import { MethodRecord } from "../memory/metadata-layout.js";
import { ArrayHeader, LockEntry } from "../memory/object-layout.js";
import { record, WORD } from "../memory/record.js";
import { FrameWalker, updateFrameRoots } from "./frames.js";
import type { JavaThread } from "./java-thread.js";
import { STACK_HEADROOM } from "./jvm-stack.js";
import { objectOf } from "./lock-stack.js";
import type { Position, StackMaps } from "./stack-maps.js";

/** Frames that filled one stack may reach this far into the headroom of another, on which they start higher. */
const OVERHANG = STACK_HEADROOM / 4;

/**
 * The start of the `int[]`. Then come the frames, the slot of each reference in them, and the flags of each lock.
 * The `Object[]` has those references, the locked objects, and what keeps the frames' classes loaded.
 */
const Frozen = record({ stackBytes: WORD, slotCount: WORD, lockCount: WORD, referenceCount: WORD }, ArrayHeader.end);

/** Notes, as it goes, how far the frames may reach when they go on, which compiled ones may do as interpreted ones. */
class FreezingWalker extends FrameWalker {
  end = 0;

  override nextFrame(): boolean {
    if (!super.nextFrame()) return false;
    const { stackMap } = this;
    if (stackMap) stackMap.code.wasFrozen = true;
    let bytes = this.method.word(MethodRecord.frameBytes);
    for (let inliner: Position | null | undefined = stackMap?.position.caller; inliner; inliner = inliner.caller)
      bytes += inliner.method.word(MethodRecord.frameBytes);
    this.end = Math.max(this.end, this.fp + Math.max(bytes, stackMap?.frameBytes ?? 0));
    return true;
  }
}

export class StackChunks {
  private readonly words: Field;
  private readonly references: Field;
  /** The bytes of the frames. The library takes a chunk to be empty if this is 0. */
  private readonly size: Field;

  constructor(
    private readonly area: MethodArea,
    private readonly stackMaps: StackMaps,
  ) {
    const type = area.bootClass("jdk/internal/vm/StackChunk");
    [this.words, this.references, this.size] = ["vmWords", "vmReferences", "sp"].map((name) => type.field(name));
  }

  create(): Handle {
    return this.area.objects.newInstance(this.size.holder);
  }

  /**
   * Moves the running thread's frames from the one at `bottom` up to `top`, and its locks past the first `lockDepth`.
   * If the heap is full, nothing has changed.
   */
  freeze(chunk: Handle, { locks }: JavaThread, bottom: number, top: number, lockDepth: number): void {
    const { area } = this;
    const { memory, objects } = area;
    const { u32 } = memory;
    const slots: number[] = [];
    const holders: Handle[] = [];
    const frames = new FreezingWalker(area, this.stackMaps, top, bottom);
    updateFrameRoots(area, frames, (reference, slot) => {
      if (slot !== undefined) slots.push(slot);
      else if (holders.at(-1)?.address !== reference) holders.push(objects.handle(reference));
      return reference;
    });
    const frameBytes = top - bottom + FRAME_HEADER_BYTES;
    const lockCount = locks.depth - lockDepth;
    const referenceCount = slots.length + lockCount + holders.length;
    const wordCount = (Frozen.end - ArrayHeader.end + frameBytes) / WORD + slots.length + lockCount;
    const wordArray = this.arrayOf(chunk, this.words, "[I", wordCount);
    const references =
      this.arrayOf(chunk, this.references, "[Ljava/lang/Object;", referenceCount).address + ArrayHeader.end;
    const words = wordArray.address;

    chunk.setInt(this.size, frameBytes);
    memory.setWord(words + Frozen.stackBytes, frames.end - bottom);
    memory.setWord(words + Frozen.slotCount, slots.length);
    memory.setWord(words + Frozen.lockCount, lockCount);
    memory.setWord(words + Frozen.referenceCount, referenceCount);
    memory.u8.copyWithin(words + Frozen.end, bottom - FRAME_HEADER_BYTES, top);
    memory.setWord(words + Frozen.end + FRAME_HEADER_BYTES + FrameHeader.link, Link.routine);
    let [word, reference] = [(words + Frozen.end + frameBytes) >>> 2, references >>> 2];
    for (const slot of slots) {
      u32[word++] = slot - (bottom >>> 2);
      u32[reference++] = u32[slot];
    }
    while (locks.depth > lockDepth) {
      u32[word++] = locks.entries[lockDepth] & LockEntry.flags;
      u32[reference++] = objectOf(locks.entries[lockDepth]);
      locks.remove(lockDepth);
    }
    for (const holder of holders) u32[reference++] = holder.address;
    memory.dirtyCards(references, referenceCount * WORD);
  }

  /**
   * Puts the frames on the running thread's stack in place of its top frame, whose `fp` is `offset` from the base.
   * The stack may move, so it must unwind next. Returns false, having changed nothing, if they do not fit.
   */
  thaw(chunk: Handle, { stack, locks }: JavaThread, offset: number): boolean {
    const { memory } = this.area;
    const { u32 } = memory;
    const words = memory.word(chunk.slotOf(this.words));
    const bytes = offset + memory.int(words + Frozen.stackBytes);
    if (!stack.grow(Math.max(Math.min(bytes, stack.maxBytes), bytes - OVERHANG))) return false;
    const bottom = stack.base + offset;
    const frameBytes = chunk.getInt(this.size);
    const link = memory.word(bottom + FrameHeader.link);
    memory.u8.copyWithin(bottom - FRAME_HEADER_BYTES, words + Frozen.end, words + Frozen.end + frameBytes);
    memory.setWord(bottom + FrameHeader.link, link);
    stack.top = bottom - FRAME_HEADER_BYTES + frameBytes;

    const first = (memory.word(chunk.slotOf(this.references)) + ArrayHeader.end) >>> 2;
    let [word, reference] = [(words + Frozen.end + frameBytes) >>> 2, first];
    for (let left = memory.int(words + Frozen.slotCount); left > 0; left--)
      u32[(bottom >>> 2) + u32[word++]] = u32[reference++];
    for (let left = memory.int(words + Frozen.lockCount); left > 0; left--) locks.push(u32[reference++] | u32[word++]);
    for (let index = memory.int(words + Frozen.referenceCount) - 1; index >= 0; index--) u32[first + index] = 0;
    chunk.setInt(this.size, 0);
    return true;
  }

  /** Good only for reading, and only until the next allocation. Null if the chunk is empty. */
  framesOf(chunk: Handle): FrameWalker | null {
    const frameBytes = chunk.getInt(this.size);
    if (frameBytes === 0) return null;
    const { memory } = this.area;
    const words = chunk.getObject(this.words).address;
    const [bottom, top] = [words + Frozen.end + FRAME_HEADER_BYTES, words + Frozen.end + frameBytes];
    const references = chunk.getObject(this.references).address + ArrayHeader.end;
    // The objects may have moved since.
    for (let at = memory.int(words + Frozen.slotCount) * WORD - WORD; at >= 0; at -= WORD)
      memory.setWord(bottom + memory.word(top + at) * WORD, memory.word(references + at));
    return new FrameWalker(this.area, this.stackMaps, top);
  }

  /** The objects whose monitors the frames hold, oldest first. */
  locksOf(chunk: Handle): number[] {
    if (chunk.isNull || chunk.getInt(this.size) === 0) return [];
    const countAt = (offset: number): number => this.area.memory.int(chunk.getObject(this.words).address + offset);
    const references = chunk.getObject(this.references);
    return Array.from(
      { length: countAt(Frozen.lockCount) },
      (_, i) => references.getElement(countAt(Frozen.slotCount) + i).address,
    );
  }

  /** The array in the field, or a new one if that is too short or far too long. */
  private arrayOf(chunk: Handle, field: Field, type: string, length: number): Handle {
    const old = chunk.getObject(field);
    if (!old.isNull && old.length >= length && old.length <= 4 * length) return old;
    const array = this.area.objects.newArray(type, length);
    chunk.setObject(field, array);
    return array;
  }
}

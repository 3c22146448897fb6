/**
 * Frames that have left their stack for the heap, in a `StackChunk`. Links are relative and compiled frames have no fixed
 * place, so they are copied as they are: an `int[]` takes their words, then the flags of the locks that they hold.
 * An `Object[]` takes their references in the order of a walk, then the locked objects. So the collector sees plain arrays.
 */
import type { Handle } from "../classes/objects/handle.js";
import { FRAME_HEADER_BYTES, FrameHeader, Link } from "../memory/frame-layout.js";
import { MethodRecord } from "../memory/metadata-layout.js";
import { ArrayHeader, LockEntry } from "../memory/object-layout.js";
import { WORD } from "../memory/record.js";
import { FrameWalker, updateFrameRoots } from "./frames.js";
import type { JavaThread } from "./java-thread.js";
import { STACK_HEADROOM } from "./jvm-stack.js";
import { objectOf } from "./lock-stack.js";
import type { Position, StackMaps } from "./stack-maps.js";

/** Frames that filled one stack may reach this far into the headroom of another, on which they start higher. */
const OVERHANG = STACK_HEADROOM / 4;

/**
 * Moves the running thread's frames from the one at `bottom` up to `top`, and its locks past the first `lockDepth`.
 * If the heap is full, nothing has changed.
 */
export function freeze(
  chunk: Handle,
  stackMaps: StackMaps,
  thread: JavaThread,
  bottom: number,
  top: number,
  lockDepth: number,
): void {
  const { area } = chunk;
  const { memory, objects } = area;
  const references: Handle[] = [];
  updateFrameRoots(area, new FrameWalker(area, stackMaps, top, bottom), (reference) => {
    references.push(objects.handle(reference));
    return reference;
  });
  const { locks } = thread;
  const lockCount = locks.depth - lockDepth;
  for (let i = 0; i < lockCount; i++) references.push(objects.handle(objectOf(locks.entries[lockDepth + i])));

  const frameBytes = top - bottom + FRAME_HEADER_BYTES;
  const words = objects.newArray("[I", frameBytes / WORD + lockCount);
  chunk.setObject("vmReferences", objects.arrayOf("java/lang/Object", references));
  chunk.setObject("vmWords", words);
  chunk.setInt("vmStackBytes", stackEndOf(new FrameWalker(area, stackMaps, top, bottom)) - bottom);
  // The library takes a chunk to be empty if this is 0.
  chunk.setInt("sp", frameBytes);

  const start = words.address + ArrayHeader.end;
  memory.u8.copyWithin(start, bottom - FRAME_HEADER_BYTES, top);
  memory.setWord(start + FRAME_HEADER_BYTES + FrameHeader.link, Link.routine);
  for (let i = lockCount - 1; i >= 0; i--) {
    memory.setWord(start + frameBytes + i * WORD, locks.entries[lockDepth + i] & LockEntry.flags);
    locks.remove(lockDepth + i);
  }
}

/** How far the frames may reach when they go on, which compiled ones do as interpreted ones. */
function stackEndOf(frames: FrameWalker): number {
  let end = 0;
  while (frames.nextFrame()) {
    if (frames.stackMap) frames.stackMap.code.wasFrozen = true;
    let bytes = frames.method.word(MethodRecord.frameBytes);
    for (let inliner: Position | null | undefined = frames.stackMap?.position.caller; inliner; inliner = inliner.caller)
      bytes += inliner.method.word(MethodRecord.frameBytes);
    end = Math.max(end, frames.fp + Math.max(bytes, frames.stackMap?.frameBytes ?? 0));
  }
  return end;
}

/**
 * Puts the frames on the running thread's stack in place of its top frame, whose `fp` is `offset` from the base.
 * The stack may move, so it must unwind next. Returns false, having changed nothing, if they do not fit.
 */
export function thaw(chunk: Handle, stackMaps: StackMaps, { stack, locks }: JavaThread, offset: number): boolean {
  const bytes = offset + chunk.getInt("vmStackBytes");
  if (!stack.grow(Math.max(Math.min(bytes, stack.maxBytes), bytes - OVERHANG))) return false;
  const { area } = chunk;
  const { memory } = area;
  const bottom = stack.base + offset;
  const frameBytes = chunk.getInt("sp");
  const words = chunk.getObject("vmWords");
  const start = words.address + ArrayHeader.end;
  const link = memory.word(bottom + FrameHeader.link);
  memory.u8.copyWithin(bottom - FRAME_HEADER_BYTES, start, start + frameBytes);
  memory.setWord(bottom + FrameHeader.link, link);
  stack.top = bottom - FRAME_HEADER_BYTES + frameBytes;

  let slot = chunk.getObject("vmReferences").address + ArrayHeader.end - WORD;
  const nextReference = (): number => memory.word((slot += WORD));
  updateFrameRoots(area, new FrameWalker(area, stackMaps, stack.top, bottom), nextReference);
  for (let at = frameBytes; at < words.length * WORD; at += WORD) locks.push(nextReference() | memory.word(start + at));

  chunk.setObject("vmWords", null);
  chunk.setObject("vmReferences", null);
  chunk.setInt("sp", 0);
  return true;
}

/** The objects whose monitors the frames hold, oldest first. */
export function frozenLocksOf(chunk: Handle): number[] {
  if (chunk.isNull || chunk.getObject("vmWords").isNull) return [];
  const count = chunk.getObject("vmWords").length - chunk.getInt("sp") / WORD;
  const references = chunk.getObject("vmReferences");
  return Array.from({ length: count }, (_, i) => references.getElement(references.length - count + i).address);
}

/** Good for methods and positions only, and only until the next allocation. Null if the chunk is empty. */
export function frozenFramesOf(chunk: Handle, stackMaps: StackMaps): FrameWalker | null {
  const words = chunk.getObject("vmWords");
  return words.isNull
    ? null
    : new FrameWalker(chunk.area, stackMaps, words.address + ArrayHeader.end + chunk.getInt("sp"));
}

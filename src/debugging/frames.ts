import type { JavaClass } from "../classes/java-class.js";
import { SlotKind } from "../classfile/slot-frame.js";
import type { Safepoint } from "../engine/jit/code-cache/stack-map-reader.js";
import type { PlacedFrame } from "../engine/runtime/stack-editing.js";
import { FrameHeader } from "../memory/frame-layout.js";
import type { Memory } from "../memory/memory.js";
import { WORD } from "../memory/record.js";
import type { NativeEnv } from "../natives/env.js";
import type { BacktraceFrame } from "../threads/backtrace.js";
import { FrameWalker } from "../threads/frames.js";
import type { JavaThread } from "../threads/java-thread.js";
import { type Position, readSource, Source, SOURCE_KINDS } from "../threads/stack-maps.js";

/** A frame as it was when its stack was walked. `fp` is good until the thread runs or its stack is deoptimised. */
export interface FrameCopy extends PlacedFrame {
  /** Where compiled code keeps its values. Null for an interpreted or native frame. */
  readonly compiled: { readonly position: Position; readonly safepoint: Safepoint } | null;
}

/** All of a thread's stack: the frames of a virtual thread that it carries, then its own. */
export function walkStack({ area, scheduler }: NativeEnv, { stack }: JavaThread): FrameWalker {
  return new FrameWalker(area, scheduler.stackMaps, stack.top);
}

/** From the top down, with inlined methods as frames of their own. */
export function listFrames(walker: FrameWalker): FrameCopy[] {
  const frames = [];
  while (walker.next()) {
    const { method, bci, fp, position, stackMap } = walker;
    frames.push({ method, bci, fp, compiled: position && { position, safepoint: stackMap as Safepoint } });
  }
  return frames;
}

/** The `SlotKind` of each local of an interpreted frame, then of each operand. */
export function slotKindsOf(memory: Memory, { method, bci, fp }: PlacedFrame): Uint8Array {
  const kinds = method.slots.kindsAt(bci, (slot) => memory.word(fp + slot * WORD));
  return kinds.subarray(0, memory.int(fp + FrameHeader.sp) / WORD);
}

/** A local or an operand that holds a value. */
export interface Slot {
  readonly index: number;
  readonly kind: number;
  /** Its word, and for a `long` or a `double` the next too. */
  readonly low: number;
  readonly high: number;
  /** The class of an object that compiled code has done without. `low` is then 0. */
  readonly virtual: JavaClass | null;
}

/** The values in a frame of either tier, read without deoptimising it. */
export function readSlots(memory: Memory, frame: FrameCopy): Slot[] {
  const { method, bci, fp, compiled } = frame;
  const sources = compiled?.position.sources;
  const virtualAt = (index: number): JavaClass | null =>
    sources && sources[index] % SOURCE_KINDS === Source.virtual
      ? compiled.safepoint.objects[Math.floor(sources[index] / SOURCE_KINDS)].type
      : null;
  const wordAt = (index: number): number =>
    !sources ? memory.word(fp + index * WORD) : virtualAt(index) ? 0 : readSource(memory, fp, sources[index], []);
  const kinds = sources ? method.slots.kindsAt(bci, wordAt).subarray(0, sources.length) : slotKindsOf(memory, frame);
  const slots: Slot[] = [];
  kinds.forEach((kind, index) => {
    const high = kind === SlotKind.long || kind === SlotKind.double ? wordAt(index + 1) : 0;
    if (kind !== SlotKind.unusable) slots.push({ index, kind, low: wordAt(index), high, virtual: virtualAt(index) });
  });
  return slots;
}

/** By `SlotKind`: the first letters of the descriptors whose values a slot of that kind holds. */
const LETTERS: Partial<Record<number, string>> = {
  [SlotKind.int]: "IZBCS",
  [SlotKind.float]: "F",
  [SlotKind.long]: "J",
  [SlotKind.double]: "D",
  [SlotKind.reference]: "L[",
};

/** The verifier does not check a `LocalVariableTable`, so its types count only where they agree with the slot's. */
export function fitsSlot(descriptor: string, kind: number): boolean {
  return LETTERS[kind]?.includes(descriptor[0]) ?? false;
}

/** The address of the operand that lies this many slots from the top of an interpreted frame's operand stack. */
export function operandAddress(memory: Memory, { fp }: PlacedFrame, slots: number): number {
  return fp + memory.int(fp + FrameHeader.sp) - slots * WORD;
}

/** Where an exception will be caught (JVMS §2.10). It loads nothing, so a class that is not yet resolved is known by name. */
export function catchPlaceOf(exception: JavaClass, frames: readonly PlacedFrame[]): BacktraceFrame | null {
  const names = new Set<string>();
  for (let type: JavaClass | null = exception; type; type = type.superclass) names.add(type.name);
  for (const { method, bci } of frames) {
    const handler = (method.isNative ? [] : method.code.handlers).find(({ startPc, endPc, catchType }) => {
      if (bci < startPc || bci >= endPc) return false;
      const resolved = catchType && method.resolvedEntry(catchType);
      if (resolved !== 0) return exception.isSubclassOf(exception.area.classAt(resolved));
      return catchType === 0 || names.has(method.file.pool.className(catchType));
    });
    if (handler) return { method, bci: handler.handlerPc };
  }
  return null;
}

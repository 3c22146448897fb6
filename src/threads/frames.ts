import { SlotKind } from "../classfile/slot-kinds.js";
import type { MethodArea } from "../classes/method-area.js";
import type { Method } from "../classes/method.js";
import { FrameHeader, Link } from "../memory/frame-layout.js";
import { MethodRecord } from "../memory/metadata-layout.js";
import { WORD } from "../memory/record.js";
import { type Position, readSource, type StackMap, type StackMaps } from "./stack-maps.js";

/** The `bci` of a native method's frame. */
const NATIVE_BCI = -1;

/** Walks the Java frames of a stack from the top down, whichever tier made them and whether or not they were inlined. */
export class FrameWalker {
  method!: Method;
  bci = 0;
  /** The `fp` of the frame in memory, which inlined methods share. */
  fp: number;
  /** Null for an interpreted or native frame. */
  stackMap: StackMap | null = null;
  position: Position | null = null;

  constructor(
    private readonly area: MethodArea,
    private readonly stackMaps: StackMaps,
    top: number,
    /** The `fp` of the last frame to walk, or 0 for all. */
    private readonly bottom = 0,
  ) {
    this.fp = top;
  }

  /** Steps to the next method; false at the bottom. */
  next(): boolean {
    if (!this.position?.caller) return this.nextFrame();
    this.moveTo(this.position.caller);
    return true;
  }

  /** Steps to the next frame in memory, at its innermost method; false at the bottom. */
  nextFrame(): boolean {
    if (this.fp === this.bottom) return false;
    const { memory } = this.area;
    let link = memory.int(this.fp + FrameHeader.link);
    while ((link & Link.kindMask) === Link.routine) {
      if (link === Link.routine) return false;
      this.fp -= link & ~Link.kindMask;
      link = memory.int(this.fp + FrameHeader.link);
    }
    if ((link & Link.kindMask) === Link.compiled) {
      this.stackMap = this.stackMaps.at(link);
      this.fp -= this.stackMap.frameBytes;
      this.moveTo(this.stackMap.position);
      return true;
    }
    this.fp -= link & ~Link.kindMask;
    this.stackMap = this.position = null;
    this.method = this.area.methodAt(memory.word(this.fp + FrameHeader.method));
    const pc = memory.int(this.fp + FrameHeader.pc);
    this.bci = this.method.isNative ? NATIVE_BCI : pc - this.method.word(MethodRecord.bytecode);
    return true;
  }

  /** The reference in a local variable that the method has yet to pass to a native method, and so must exist. */
  referenceInLocal(index: number): number {
    const { memory } = this.area;
    if (!this.position) return memory.word(this.fp + index * WORD);
    return readSource(memory, this.fp, this.position.sources[index], []);
  }

  private moveTo(position: Position): void {
    this.method = position.method;
    this.bci = position.bci;
    this.position = position;
  }
}

/** Presents every reference in the frames, and the holder of each running method's class. `slot` indexes the memory's words. */
export function updateFrameRoots(
  area: MethodArea,
  frames: FrameWalker,
  forward: (reference: number, slot?: number) => number,
): void {
  const { u32 } = area.memory;
  const readSlot = (index: number): number => u32[(frames.fp >>> 2) + index];
  while (frames.nextFrame()) {
    const { fp, stackMap, method, bci } = frames;
    const first = fp >>> 2;
    if (stackMap) {
      for (const offset of stackMap.references) {
        const index = first + (offset >>> 2);
        if (u32[index] !== 0) u32[index] = forward(u32[index], index);
      }
      for (const arena of stackMap.arenas) forward(arena.holder);
      continue;
    }
    if (!method.holder.arena.isPermanent) forward(method.holder.arena.holder);
    // A native method's arguments have become handles.
    if (bci === NATIVE_BCI) continue;
    const kinds = method.slots.kindsAt(bci, readSlot);
    const slots = Math.min(area.memory.int(fp + FrameHeader.sp) / WORD, kinds.length);
    for (let slot = 0; slot < slots; slot++) {
      if (kinds[slot] === SlotKind.reference && u32[first + slot] !== 0)
        u32[first + slot] = forward(u32[first + slot], first + slot);
    }
  }
}

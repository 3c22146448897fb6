// What a debugger does to the stack of a thread that stands still, and so has no Wasm activation.

import type { MethodArea } from "../../classes/method-area.js";
import type { Method } from "../../classes/method.js";
import { writeSlot } from "../../classes/objects/values.js";
import { constantIndex } from "../../classfile/bytecode.js";
import { Op } from "../../classfile/opcodes.js";
import { type Argument, type Routine, TRANSFER } from "../../control/routine.js";
import { FRAME_HEADER_BYTES, FrameHeader, Link } from "../../memory/frame-layout.js";
import { Registers } from "../../memory/globals.js";
import { WORD } from "../../memory/record.js";
import { FrameWalker } from "../../threads/frames.js";
import type { JavaThread } from "../../threads/java-thread.js";
import type { Position, StackMaps } from "../../threads/stack-maps.js";
import type { Safepoint } from "../jit/code-cache/stack-map-reader.js";
import { unpackBuriedFrame } from "../jit/deoptimizer.js";
import { InterpretedFrame } from "./interpreted-frame.js";

/** Turns all compiled frames into interpreted ones, and moves those above them. False if that cannot be done. */
export function deoptimizeStack(area: MethodArea, stackMaps: StackMaps, thread: JavaThread): boolean {
  const { stack } = thread;
  if (thread.floor > 0) return false;
  for (;;) {
    const frames = new FrameWalker(area, stackMaps, stack.top);
    while (frames.nextFrame() && !frames.stackMap);
    const safepoint = frames.stackMap as Safepoint | null;
    if (!safepoint) return true;
    const offset = frames.fp - stack.base;
    const callee = offset + safepoint.frameBytes;
    let growth = -safepoint.frameBytes;
    for (let each: Position | null = safepoint.position; each; each = each.caller)
      growth += each.sources.length * WORD + FRAME_HEADER_BYTES;
    if (!stack.grow(stack.top + growth - stack.base)) return false;
    const moved = (place: number): number => (place >= callee ? place + growth : place);
    unpackBuriedFrame(area, stack.base + offset, safepoint, () => {
      const start = stack.base + callee - FRAME_HEADER_BYTES;
      area.memory.u8.copyWithin(start + growth, start, stack.top);
      stack.top += growth;
      thread.virtualFrames = moved(thread.virtualFrames);
      for (const activation of thread.nativeMethodStack)
        [activation.top, activation.frame] = [moved(activation.top), moved(activation.frame)];
    });
  }
}

/** An interpreted frame. */
export interface PlacedFrame {
  readonly method: Method;
  readonly bci: number;
  readonly fp: number;
}

/** Whether the caller's instruction can call again with the arguments that the callee has now. */
export function canRepeatCall(thread: JavaThread, callee: PlacedFrame, caller: PlacedFrame): boolean {
  const { method, bci } = caller;
  const isAboveRoutines = thread.stack.base + thread.nativeMethodStack.at(-2)!.top < caller.fp;
  if (!isAboveRoutines || method.isNative || callee.method.isNative) return false;
  const { bytecode } = method.code;
  if (bytecode[bci] < Op.invokevirtual || bytecode[bci] > Op.invokeinterface) return false;
  const { name, descriptor } = method.file.pool.member(constantIndex(bytecode, bci));
  return name === callee.method.name && descriptor === callee.method.descriptor;
}

/** For the thread's own top routine, which must then suspend: drops the frames above `caller`, which is back before its call. */
export function repeatCall({ memory }: MethodArea, thread: JavaThread, callee: PlacedFrame, caller: PlacedFrame): void {
  const { method, bci, fp } = callee;
  const kinds = method.slots.kindsAt(bci, (slot) => memory.word(fp + slot * WORD));
  const firstKinds = method.slots.kindsAt(0, () => 0);
  let sp = memory.int(caller.fp + FrameHeader.sp);
  // The callee may have used an argument's slot for something else.
  for (let slot = 0; slot < method.argumentSlots; slot++, sp += WORD)
    memory.setWord(caller.fp + sp, kinds[slot] === firstKinds[slot] ? memory.word(fp + slot * WORD) : 0);
  const size = sp + FRAME_HEADER_BYTES;
  memory.setWord(caller.fp + FrameHeader.sp, sp);
  memory.setWord(caller.fp + size + FrameHeader.link, size | Link.outOfLoop);
  const activation = thread.nativeMethodStack.at(-1)!;
  thread.stack.top = caller.fp + size;
  activation.top = activation.frame = thread.stack.top - thread.stack.base;
}

/** Ends the thread's own top routine, and makes the interpreted frame that it serves return. */
export function* returnEarly(area: MethodArea, thread: JavaThread, result: Argument): Routine {
  const { method, fp } = new InterpretedFrame(area, thread.stack);
  writeSlot(area.memory, Registers.result, method.resultType, result);
  area.objects.releaseHandles(thread.nativeMethodStack.pop()!.handleMark);
  thread.stack.top = fp;
  thread.resumption = { kind: "return", exception: 0 };
  yield TRANSFER;
}

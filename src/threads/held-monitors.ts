import type { Method } from "../classes/method.js";
import { Access } from "../classfile/access-flags.js";
import { fallsThrough, instructionLength, jumpTargets, widenedOpcode } from "../classfile/bytecode.js";
import { Op } from "../classfile/opcodes.js";
import type { FrameWalker } from "./frames.js";
import { objectOf } from "./lock-stack.js";

export interface HeldMonitor {
  /** A raw address. */
  readonly object: number;
  /** The index in the thread's stack trace of the frame that entered it, or -1 if the VM did. */
  readonly depth: number;
}

/** Frames record no locks, so the lock stack is dealt out to them by what their bytecode says they hold. Latest first. */
export function heldMonitors(locks: Iterable<number>, awaited: number | undefined, frames: FrameWalker): HeldMonitor[] {
  const entries = Array.from(locks, objectOf);
  const held: HeldMonitor[] = [];
  // A thread that is kept out of a `synchronized` method has that method's frame on top, and not yet its monitor.
  let isEntering = awaited !== undefined && !entries.includes(awaited);
  for (let depth = 0; entries.length > 0 && frames.next(); isEntering = false) {
    const { method, bci } = frames;
    const forMethod = method.is(Access.synchronized) && !(isEntering && bci <= 0);
    const count = Number(forMethod) + (method.isNative ? 0 : blocksAround(method, bci));
    for (let i = 0; i < count && entries.length > 0; i++) held.push({ object: entries.pop()!, depth });
    if (!method.isHidden) depth++;
  }
  return [...held, ...entries.map((object) => ({ object, depth: -1 }))];
}

/** How many `synchronized` blocks enclose the instruction. */
function blocksAround({ code: { bytecode, handlers } }: Method, goal: number): number {
  const nesting = new Map([[0, 0]]);
  // A map's iterator also visits what is added on the way.
  for (const [bci, before] of nesting) {
    const opcode = widenedOpcode(bytecode, bci);
    const after = before + Number(opcode === Op.monitorenter) - Number(opcode === Op.monitorexit);
    const next = fallsThrough(opcode) ? [bci + instructionLength(bytecode, bci)] : [];
    for (const target of [...next, ...jumpTargets(bytecode, bci)]) if (!nesting.has(target)) nesting.set(target, after);
    for (const { startPc, handlerPc } of handlers)
      if (startPc === bci && !nesting.has(handlerPc)) nesting.set(handlerPc, before);
  }
  return nesting.get(goal) ?? 0;
}

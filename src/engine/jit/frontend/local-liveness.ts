import type { Method } from "../../../classes/method.js";
import { fallsThrough, instructionLength, jumpTargets, localAccess } from "../../../classfile/bytecode.js";
import type { Code } from "../../../classfile/class-file.js";
import { flowOf } from "../../../classfile/opcodes.js";
import { SlotKind } from "../../../classfile/slot-frame.js";

/** Which locals may still be read, before each instruction. Any instruction may throw, so handlers count everywhere in their range. */
export class LocalLiveness {
  private readonly width: number;
  private readonly bits: Int32Array;

  /** `alsoRead` gives the locals that must be kept at an instruction although it does not read them. */
  constructor({ bytecode, maxLocals, handlers }: Code, alsoRead?: (bci: number) => readonly number[]) {
    const width = (this.width = (maxLocals + 31) >>> 5);
    const bits = (this.bits = new Int32Array(bytecode.length * width));
    const starts: number[] = [];
    for (let bci = 0; bci < bytecode.length; bci += instructionLength(bytecode, bci)) starts.push(bci);

    // The collector and the interpreter follow a subroutine's return address even if no `ret` does.
    if (starts.some((bci) => flowOf(bytecode[bci]) === "jsr")) {
      bits.fill(-1);
      return;
    }

    // Without an edge that goes backwards, one pass settles it.
    let hasBackEdge = handlers.some(({ endPc, handlerPc }) => handlerPc < endPc);
    for (let hasChanged = true; hasChanged; hasChanged &&= hasBackEdge) {
      hasChanged = false;
      for (let index = starts.length - 1; index >= 0; index--) {
        const bci = starts[index];
        const access = localAccess(bytecode, bci);
        const targets = flowOf(bytecode[bci]) === "next" ? null : jumpTargets(bytecode, bci);
        hasBackEdge ||= targets?.some((target) => target <= bci) ?? false;
        for (let word = 0; word < width; word++) {
          let live = fallsThrough(bytecode[bci]) ? bits[starts[index + 1] * width + word] : 0;
          if (targets) for (const target of targets) live |= bits[target * width + word];
          if (access && access.index >>> 5 === word)
            live = access.reads ? live | (1 << access.index) : live & ~(1 << access.index);
          if (alsoRead) for (const local of alsoRead(bci)) if (local >>> 5 === word) live |= 1 << local;
          for (const handler of handlers)
            if (bci >= handler.startPc && bci < handler.endPc) live |= bits[handler.handlerPc * width + word];
          hasChanged ||= (live | 0) !== bits[bci * width + word];
          bits[bci * width + word] = live;
        }
      }
    }
  }

  isLive(local: number, bci: number): boolean {
    return (this.bits[bci * this.width + (local >>> 5)] & (1 << local)) !== 0;
  }
}

/** The locals that a debugger may ask for: all that have a value, as in the interpreter. */
export function visibleLocalsOf(method: Method): (bci: number) => number[] {
  const { code } = method;
  const reachable = new Set([0]);
  // A set's iterator also visits what is added on the way.
  for (const bci of reachable) {
    const opcode = code.bytecode[bci];
    if (flowOf(opcode) === "jsr") return () => [];
    if (fallsThrough(opcode)) reachable.add(bci + instructionLength(code.bytecode, bci));
    for (const target of jumpTargets(code.bytecode, bci)) reachable.add(target);
    for (const { startPc, endPc, handlerPc } of code.handlers)
      if (bci >= startPc && bci < endPc) reachable.add(handlerPc);
  }
  return (bci) => {
    if (!reachable.has(bci)) return [];
    const kinds = method.slots.kindsAt(bci, () => 0);
    return [...Array(code.maxLocals).keys()].filter((slot) => kinds[slot] !== SlotKind.unusable);
  };
}

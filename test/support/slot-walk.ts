import type { Random } from "../../scripts/random-programs/random.js";
import { Access } from "../../src/classfile/access-flags.js";
import {
  branchTarget,
  fallsThrough,
  instructionLength,
  jumpTargets,
  localAccess,
  widenedOpcode,
} from "../../src/classfile/bytecode.js";
import type { ClassFile, MethodInfo } from "../../src/classfile/class-file.js";
import { parseMethodDescriptor } from "../../src/classfile/descriptors.js";
import { flowOf, Op } from "../../src/classfile/opcodes.js";
import { SlotFrame } from "../../src/classfile/slot-frame.js";
import { analyzeSlots, SlotKind } from "../../src/classfile/slot-kinds.js";

/**
 * Follows random paths through a verified method, as if the collector moved every object before each instruction: a
 * slot that the analysis does not report is spoilt. Throws if it reports a wrong kind, or if a spoilt local is read.
 */
export function walkSlots(file: ClassFile, method: MethodInfo, random: Random, steps: number): void {
  const { bytecode, handlers, maxLocals, maxStack } = method.code!;
  const analysis = analyzeSlots(file, method);
  const entry = new SlotFrame(maxLocals, new Uint16Array(maxLocals), 0, []);
  if (!(method.accessFlags & Access.static)) entry.push("A");
  for (const parameter of parseMethodDescriptor(method.descriptor).parameters) entry.push(parameter);
  entry.size = maxLocals;

  // Here a return address's kind is `SlotKind.returnAddress` plus its value.
  let frame = entry.copy(maxLocals + maxStack);
  const readSlot = (slot: number) => frame.kinds[slot] - SlotKind.returnAddress;
  let bci = 0;
  const fail = (problem: string) => new Error(`${file.name}.${method.name}${method.descriptor} @${bci}: ${problem}`);
  for (; steps > 0; steps--) {
    const kinds = analysis.kindsAt(bci, readSlot);
    if (kinds.length !== frame.size) throw fail("wrong stack height");
    kinds.forEach((kind, slot) => {
      if (kind === SlotKind.unusable) frame.kinds[slot] = kind;
      else if (kind !== Math.min(frame.kinds[slot], SlotKind.returnAddress)) throw fail(`wrong kind in slot ${slot}`);
    });
    const local = localAccess(bytecode, bci);
    if (local?.reads && kinds[local.index] === SlotKind.unusable) throw fail(`reads unusable local ${local.index}`);

    const opcode = widenedOpcode(bytecode, bci);
    const next = bci + instructionLength(bytecode, bci);
    const covering = handlers.filter(({ startPc, endPc }) => startPc <= bci && bci < endPc);
    if (covering.length > 0 && (opcode === Op.athrow || random.oneIn(20))) {
      frame.size = maxLocals;
      frame.push("A");
      bci = random.pick(covering).handlerPc;
    } else if (flowOf(opcode) === "jsr") {
      frame.kinds[frame.size++] = SlotKind.returnAddress + next;
      bci = branchTarget(bytecode, bci);
    } else if (opcode === Op.ret) {
      bci = readSlot(local!.index);
    } else {
      frame.execute(file.pool, bytecode, bci);
      const successors = jumpTargets(bytecode, bci).concat(fallsThrough(opcode) ? [next] : []);
      if (successors.length === 0) frame = entry.copy(maxLocals + maxStack);
      bci = successors.length === 0 ? 0 : random.pick(successors);
    }
  }
}

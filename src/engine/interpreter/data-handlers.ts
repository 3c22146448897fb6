import { isLoad, localAccess } from "../../classfile/bytecode.js";
import { Op, stackEffect } from "../../classfile/opcodes.js";
import { FrameHeader } from "../../memory/frame-layout.js";
import { MethodRecord } from "../../memory/metadata-layout.js";
import { WORD } from "../../memory/record.js";
import { int, load } from "../../wasm/expression.js";
import type { Value } from "../../wasm/value.js";
import { type Machine, slotsIn } from "./machine.js";

/** An instruction that has a meaning: pop, compute, push. */
export function computeHandler(m: Machine): void {
  const { pops, pushes, meaning } = m.instruction;
  const result = meaning!(m, ...m.peek(pops));
  if (pushes) m.f.store(m.sp, -slotsIn(pops) * WORD, result as Value);
  m.adjustStack((pushes?.slots ?? 0) - slotsIn(pops));
  m.next();
}

/** `pop`, `dup`, `swap` and their kin, straight from their effects. */
export function shuffleHandler(m: Machine, opcode: number): void {
  const { pops, pushes } = stackEffect(opcode)!;
  const offsetOf = (position: number): number => (position - pops.length) * WORD;
  const moves = [...pushes].flatMap((name, position) =>
    name === pops[position] ? [] : [{ position, value: m.keep(load(m.sp, offsetOf(pops.indexOf(name)))) }],
  );
  for (const { position, value } of moves) m.f.store(m.sp, offsetOf(position), value);
  m.adjustStack(pushes.length - pops.length);
  m.next();
}

/** A load, a store, an `iinc` or a `ret`; after `wide` if `isWide`. */
export function localHandler(m: Machine, opcode: number, isWide: boolean): void {
  const { f } = m;
  const { index, slots } = localAccess(Uint8Array.of(opcode, 0), 0)!;
  const hasOperand = isWide || m.instruction.length > 1;
  const operand = isWide ? m.immediate(2, "u2") : m.immediate(1, "u1");
  const [base, offset] = hasOperand ? [m.keep(m.fp.add(operand.mul(WORD))), 0] : [m.fp, index * WORD];
  const access = slots === 2 ? "i64.load" : "i32.load";
  if (opcode === Op.ret) {
    f.set(m.pc, bytecodeStart(m).add(load(base)));
    return m.goTo("backEdge");
  }
  if (opcode === Op.iinc) {
    f.store(base, 0, load(base).add(isWide ? m.immediate(4, "s2") : m.immediate(2, "s1")));
  } else if (isLoad(opcode)) {
    f.store(m.sp, 0, load(base, offset, access));
    m.adjustStack(slots);
  } else {
    m.adjustStack(-slots);
    f.store(base, offset, load(m.sp, 0, access));
  }
  m.next(isWide ? int(opcode === Op.iinc ? 6 : 4) : undefined);
}

export function wideHandler(m: Machine): void {
  const widened = [
    Op.iload,
    Op.lload,
    Op.fload,
    Op.dload,
    Op.aload,
    Op.istore,
    Op.lstore,
    Op.fstore,
    Op.dstore,
    Op.astore,
    Op.iinc,
    Op.ret,
  ];
  for (const opcode of widened) {
    m.beginHandler();
    m.f.if(m.immediate(1, "u1").eq(opcode), () => localHandler(m, opcode, true));
  }
  m.f.unreachable();
}

export function currentMethod(m: Machine): Value {
  return load(m.fp, FrameHeader.method);
}

export function bytecodeStart(m: Machine): Value {
  return load(currentMethod(m), MethodRecord.bytecode);
}

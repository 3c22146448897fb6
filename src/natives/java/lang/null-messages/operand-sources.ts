import type { Method } from "../../../../classes/method.js";
import {
  constantIndex,
  fallsThrough,
  instructionLength,
  isStore,
  jumpTargets,
  localIndex,
  widenedOpcode,
} from "../../../../classfile/bytecode.js";
import { parseMethodDescriptor, slotsOf } from "../../../../classfile/descriptors.js";
import { Op, stackEffect } from "../../../../classfile/opcodes.js";

/** Where paths with different sources meet. */
export const UNKNOWN_SOURCE = -1;
/** Stores are tracked for this many locals; the rest count as written. */
const TRACKED_LOCALS = 64;
/** The analysis gives up when it holds this many slots. */
const MAX_SLOTS = 1_000_000;

/** The state before an instruction. */
export interface Sources {
  /** For each slot of the operand stack, top last, the bci of the instruction that pushed it. */
  readonly stack: readonly number[];
  /** A bit for each local that may have been stored to, and so no longer holds its parameter. */
  readonly written: bigint;
}

export function wasWritten({ written }: Sources, local: number): boolean {
  return local >= TRACKED_LOCALS || ((written >> BigInt(local)) & 1n) === 1n;
}

/**
 * The states by bci. The code is swept in order only until `goal` is reached, not to a fixed point:
 * messages are to match HotSpot's, which ignore what a later store does to the next turn of a loop.
 */
export function traceSources(method: Method, goal: number): ReadonlyMap<number, Sources> {
  const { bytecode, handlers } = method.code;
  const states = new Map<number, Sources>([[0, { stack: [], written: 0n }]]);
  for (const { handlerPc } of handlers) states.set(handlerPc, { stack: [UNKNOWN_SOURCE], written: 0n });
  let slots = 0;
  for (let known = 0; known < states.size;) {
    known = states.size;
    for (let bci = 0; bci < bytecode.length; bci += instructionLength(bytecode, bci)) {
      const before = states.get(bci);
      if (!before) continue;
      if (bci === goal || slots > MAX_SLOTS) return states;
      let after = execute(method, bci, before);
      const next = fallsThrough(widenedOpcode(bytecode, bci)) ? [bci + instructionLength(bytecode, bci)] : [];
      for (const target of [...next, ...jumpTargets(bytecode, bci)]) {
        const other = states.get(target);
        if (other) after = merge(after, other);
        else slots += after.stack.length;
        states.set(target, after);
      }
    }
  }
  return states;
}

/** How many slots the instruction pops and pushes. It must not be one that only rearranges the stack. */
export function slotEffect({ code: { bytecode }, file }: Method, bci: number): { pops: number; pushes: number } {
  const opcode = widenedOpcode(bytecode, bci);
  const effect = stackEffect(opcode);
  const total = (types: Iterable<string>): number => [...types].reduce((sum, type) => sum + slotsOf(type), 0);
  if (effect) return { pops: total(effect.pops), pushes: total(effect.pushes) };
  if (opcode <= Op.ldc2_w) return { pops: 0, pushes: opcode === Op.ldc2_w ? 2 : 1 };
  if (opcode === Op.multianewarray) return { pops: bytecode[bci + 3], pushes: 1 };

  const { pool } = file;
  const descriptor = pool.utf8(pool.descriptorIndex(constantIndex(bytecode, bci)));
  if (opcode <= Op.putfield) {
    const object = opcode >= Op.getfield ? 1 : 0;
    const isGet = opcode === Op.getstatic || opcode === Op.getfield;
    return isGet ? { pops: object, pushes: slotsOf(descriptor) } : { pops: object + slotsOf(descriptor), pushes: 0 };
  }
  const { parameters, result } = parseMethodDescriptor(descriptor);
  const receiver = opcode === Op.invokestatic || opcode === Op.invokedynamic ? 0 : 1;
  return { pops: receiver + total(parameters), pushes: slotsOf(result) };
}

function execute(method: Method, bci: number, before: Sources): Sources {
  const { bytecode } = method.code;
  const opcode = widenedOpcode(bytecode, bci);
  if (opcode === Op.checkcast) return before;
  const { pops, pushes } = slotEffect(method, bci);
  const stack = [...before.stack];
  const popped = stack.splice(stack.length - pops);
  const shuffle = opcode >= Op.dup && opcode <= Op.swap ? stackEffect(opcode) : null;
  for (let i = 0; i < pushes; i++) stack.push(shuffle ? popped[shuffle.pops.indexOf(shuffle.pushes[i])] : bci);
  const local = isStore(opcode) ? localIndex(bytecode, bci) : TRACKED_LOCALS;
  return { stack, written: local < TRACKED_LOCALS ? before.written | (1n << BigInt(local)) : before.written };
}

function merge(one: Sources, other: Sources): Sources {
  return {
    stack: one.stack.map((source, slot) => (source === other.stack[slot] ? source : UNKNOWN_SOURCE)),
    written: one.written | other.written,
  };
}

/**
 * Code after a call of a subroutine that never returns is dead, and goes unverified. HotSpot looks at it all the same
 * when it links the class: it lets each `ret` return after the dead `jsr` instructions too, and refuses the class if
 * the stack or a return address then makes no sense. The JVMS has no such rule and nothing here depends on it. It only
 * keeps the two VMs' verdicts the same.
 */
import {
  branchTarget,
  constantIndex,
  fallsThrough,
  instructionLength,
  isStore,
  jumpTargets,
  localIndex,
  widenedOpcode,
} from "../../classfile/bytecode.js";
import { flowOf, Op } from "../../classfile/opcodes.js";
import { javaLang } from "../../control/java-error.js";
import { constantType, isArrayAccess, isShuffle, shuffleOf, typedEffect, type TypedEffect } from "../instructions.js";
import { STEPS_PER_HANDLER } from "../subject.js";
import {
  Int,
  isReturnAddress,
  isTwoSlots,
  OBJECT,
  returnAddress,
  subroutineOf,
  Top,
  typeOf,
  type Type,
} from "../types.js";
import type { MethodContext } from "./method-context.js";

/** Here every reference is `OBJECT`, every slot of a primitive is `Int`, and only return addresses are kept in locals. */
interface Outline {
  readonly stack: Type[];
  readonly addresses: Map<number, number>;
}

const slotsFor = (type: Type): Type[] => (typeof type === "string" ? [OBJECT] : isTwoSlots(type) ? [Int, Int] : [Int]);

export function checkDeadCalls(context: MethodContext): void {
  const { subject, code } = context;
  const { bytecode } = code;
  const returnSites = findReturnSites(context);
  const outlines = new Map<number, Outline>();
  const pending = new Set<number>();
  const flowTo = (bci: number, { stack, addresses }: Outline) => {
    const known = outlines.get(bci) ?? { stack, addresses };
    if (bci >= bytecode.length || stack.length > code.maxStack || stack.length !== known.stack.length) refuse(context);
    subject.spend(STEPS_PER_HANDLER * (1 + stack.length + known.addresses.size));
    const merged = {
      stack: known.stack.map((type, at) => (type === stack[at] ? type : Top)),
      addresses: new Map([...known.addresses].filter(([local, address]) => addresses.get(local) === address)),
    };
    const isSame =
      merged.addresses.size === known.addresses.size && merged.stack.every((type, at) => type === known.stack[at]);
    if (!isSame || !outlines.has(bci)) pending.add(bci);
    outlines.set(bci, merged);
  };

  flowTo(0, { stack: [], addresses: new Map() });
  for (const bci of pending) {
    pending.delete(bci);
    const opcode = widenedOpcode(bytecode, bci);
    const before = outlines.get(bci)!;
    subject.spend(code.handlers.length);
    for (const { startPc, endPc, handlerPc, catchType } of canThrow(opcode) ? code.handlers : []) {
      if (bci < startPc || bci >= endPc) continue;
      flowTo(handlerPc, { stack: [OBJECT], addresses: before.addresses });
      if (catchType === 0) break;
    }
    const after = outlineAfter(context, bci, opcode, before);
    if (fallsThrough(opcode)) flowTo(bci + instructionLength(bytecode, bci), after);
    for (const target of jumpTargets(bytecode, bci)) flowTo(target, after);
    if (opcode !== Op.ret) continue;
    const address = before.addresses.get(localIndex(bytecode, bci)) ?? refuse(context);
    for (const site of returnSites.get(subroutineOf(address)) ?? []) flowTo(site, after);
  }
}

function refuse({ method }: MethodContext): never {
  throw javaLang(
    "LinkageError",
    `Illegal class file encountered. Try running with -Xverify:all in method ${method.name}`,
  );
}

function canThrow(opcode: number): boolean {
  const divides = opcode === Op.idiv || opcode === Op.ldiv || opcode === Op.irem || opcode === Op.lrem;
  const usesHeap = opcode >= Op.getstatic && opcode <= Op.multianewarray && opcode !== Op.monitorexit;
  return divides || usesHeap || isArrayAccess(opcode) || (opcode >= Op.ldc && opcode <= Op.ldc2_w);
}

/** By subroutine, the bci after each `jsr` that would be reached if every subroutine returned and every handler ran. */
function findReturnSites({ code: { bytecode, handlers } }: MethodContext): Map<number, number[]> {
  const sites = new Map<number, number[]>();
  const reached = new Set([0].concat(handlers.map(({ handlerPc }) => handlerPc)));
  for (const bci of reached) {
    const opcode = widenedOpcode(bytecode, bci);
    const next = bci + instructionLength(bytecode, bci);
    const isCall = flowOf(opcode) === "jsr";
    if (next < bytecode.length && (isCall || fallsThrough(opcode))) reached.add(next);
    for (const target of jumpTargets(bytecode, bci)) reached.add(target);
    if (isCall && !sites.get(branchTarget(bytecode, bci))?.push(next)) sites.set(branchTarget(bytecode, bci), [next]);
  }
  return sites;
}

function outlineAfter(context: MethodContext, bci: number, opcode: number, before: Outline): Outline {
  const { bytecode } = context.code;
  const stack = before.stack.slice();
  const addresses = new Map(before.addresses);
  const pop = (count: number) => (count <= stack.length ? stack.splice(stack.length - count) : refuse(context));
  if (flowOf(opcode) === "jsr") {
    stack.push(returnAddress(branchTarget(bytecode, bci)));
  } else if (isShuffle(opcode)) {
    const { groups, pushes } = shuffleOf(opcode);
    const popped = pop(groups.reduce((sum, size) => sum + size));
    stack.push(...pushes.map((position) => popped[position]));
  } else {
    const { pops, push } = effectAt(context, bci, opcode);
    const expected = pops.flatMap(slotsFor).reverse();
    pop(expected.length).forEach((type, at) => {
      const local = isStore(opcode) ? localIndex(bytecode, bci) + at : -1;
      if (local >= 0 && expected[at] === OBJECT && isReturnAddress(type)) addresses.set(local, type);
      else if (type === expected[at]) addresses.delete(local);
      else refuse(context);
    });
    if (push !== null) stack.push(...slotsFor(push));
  }
  return { stack, addresses };
}

function effectAt({ subject, code }: MethodContext, bci: number, opcode: number): TypedEffect {
  const { pool } = subject.file;
  const index = constantIndex(code.bytecode, bci);
  if (opcode >= Op.ldc && opcode <= Op.ldc2_w) return { pops: [], push: constantType(pool, index)! };
  if (opcode === Op.multianewarray) return { pops: new Array<Type>(code.bytecode[bci + 3]).fill(Int), push: OBJECT };
  if (opcode < Op.getstatic || opcode > Op.invokeinterface) return typedEffect(opcode);
  const { descriptor } = pool.member(index);
  const receiver = opcode <= Op.putstatic || opcode === Op.invokestatic ? [] : [OBJECT];
  if (opcode === Op.getstatic || opcode === Op.getfield) return { pops: receiver, push: typeOf(descriptor) };
  if (opcode <= Op.putfield) return { pops: [typeOf(descriptor), ...receiver], push: null };
  const { parameters, result } = subject.signature(descriptor);
  return { pops: parameters.toReversed().concat(receiver), push: result };
}

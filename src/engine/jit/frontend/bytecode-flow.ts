import {
  branchTarget,
  fallsThrough,
  instructionLength,
  jumpTargets,
  localAccess,
  widenedOpcode,
} from "../../../classfile/bytecode.js";
import type { Code } from "../../../classfile/class-file.js";
import { flowOf, Op } from "../../../classfile/opcodes.js";
import { arrange, Bailout, isInLoop, type Loop } from "../ir/flow.js";
import { BytecodeBlock, connect } from "./bytecode-block.js";
import { splitSideEntries } from "./irreducible-loops.js";

/** Subroutines and irreducible loops are compiled by copying blocks, which may not go on past this many. */
const MAX_BLOCKS = 10_000;

/** A `jsr` that has not returned yet. Each chain of them has its own copy of the blocks (JVMS §6.5 jsr). */
interface Subroutine {
  readonly start: number;
  readonly returnBci: number;
  readonly caller: Subroutine | null;
  readonly key: string;
}

/**
 * A method's blocks, in the order in which to parse them. The first is the entry.
 * Only calls, `athrow`s and the instructions in `throwing` have edges to their handlers; the rest deoptimise to throw.
 */
export function methodFlow(code: Code, throwing: ReadonlySet<number>): BytecodeBlock[] {
  const { bytecode, handlers } = code;
  const isLeader = new Uint8Array(bytecode.length + 1);
  for (const { handlerPc } of handlers) isLeader[handlerPc] = 1;
  for (let bci = 0, next; bci < bytecode.length; bci = next) {
    next = bci + instructionLength(bytecode, bci);
    if (flowOf(widenedOpcode(bytecode, bci)) === "next") continue;
    isLeader[next] = 1;
    for (const target of jumpTargets(bytecode, bci)) isLeader[target] = 1;
  }

  const blocks = new Map<number | string, { block: BytecodeBlock; within: Subroutine | null }>();
  const blockAt = (start: number, within: Subroutine | null): BytecodeBlock => {
    const key = within ? `${start}${within.key}` : start;
    if (blocks.size > MAX_BLOCKS) throw new Bailout("too many blocks");
    if (!blocks.has(key))
      blocks.set(key, { block: new BytecodeBlock(start, isLeader.indexOf(1, start + 1), within !== null), within });
    return blocks.get(key)!.block;
  };
  const entry = blockAt(0, null);
  for (const { block, within } of blocks.values()) {
    const caught: number[] = [];
    let last = block.start;
    for (let bci = block.start; bci < block.end; bci += instructionLength(bytecode, bci)) {
      last = bci;
      const opcode = bytecode[bci];
      if (
        handlers.length > 0 &&
        (opcode === Op.athrow || (opcode >= Op.invokevirtual && opcode <= Op.invokedynamic) || throwing.has(bci))
      )
        for (const { startPc, endPc, handlerPc } of handlers) if (bci >= startPc && bci < endPc) caught.push(handlerPc);
    }
    const opcode = widenedOpcode(bytecode, last);
    if (flowOf(opcode) === "jsr") {
      const start = branchTarget(bytecode, last);
      connect(block, blockAt(start, calling(start, block.end, within)));
    } else if (opcode === Op.ret) {
      if (within) connect(block, blockAt(within.returnBci, within.caller));
    } else {
      if (fallsThrough(opcode)) connect(block, blockAt(block.end, within));
      for (const target of jumpTargets(bytecode, last)) connect(block, blockAt(target, within));
    }
    for (const handler of caught) connect(block, blockAt(handler, within));
  }
  return finish(entry, bytecode);
}

/** Subroutines cannot be recursive, so one that is called again was left without a `ret`. */
function calling(start: number, returnBci: number, within: Subroutine | null): Subroutine {
  let caller = within;
  for (let each = within; each; each = each.caller) if (each.start === start) caller = each.caller;
  return { start, returnBci, caller, key: ` ${returnBci}${caller?.key ?? ""}` };
}

/**
 * The blocks as they run from `bci` on, for on-stack replacement. Entering in the middle of a loop would give it two entries,
 * so the rest of each enclosing loop's current iteration is a copy, which leads to the loop proper.
 */
export function replacementFlow(code: Code, blocks: readonly BytecodeBlock[], bci: number): BytecodeBlock[] {
  if (blocks.some((block) => block.start === bci && block.isInSubroutine))
    throw new Bailout("the loop is in a subroutine");
  const first = blocks.findLast((block) => block.start === bci);
  if (!first) throw new Bailout("the loop is reached only by an exception");
  const enclosing: Loop<BytecodeBlock>[] = [];
  for (let loop = first.loop; loop; loop = loop.parent) enclosing.unshift(loop);

  const copies = new Map<number, { copy: BytecodeBlock; original: BytecodeBlock; unentered: number }>();
  const copyOf = (original: BytecodeBlock, unentered: number): BytecodeBlock => {
    const isMidLoop = (loop: Loop<BytecodeBlock>): boolean => isInLoop(original, loop) && loop.header !== original;
    while (unentered > 0 && !isMidLoop(enclosing[unentered - 1])) unentered--;
    const key = unentered * blocks.length + original.order;
    if (!copies.has(key)) copies.set(key, { copy: original.copy(), original, unentered });
    return copies.get(key)!.copy;
  };
  const entry = copyOf(first, enclosing.length);
  for (const { copy, original, unentered } of copies.values()) {
    for (const successor of original.successors) connect(copy, copyOf(successor, unentered));
  }
  return finish(entry, code.bytecode);
}

function finish(entry: BytecodeBlock, bytecode: Uint8Array): BytecodeBlock[] {
  let arranged;
  for (let copied = 0; !(arranged = arrange(entry));) {
    if ((copied += splitSideEntries(entry)) > MAX_BLOCKS / 10) throw new Bailout("its loops have too many entries");
  }
  for (const { header, members } of arranged.loops) {
    header.assigned = new Set();
    for (const { start, end } of members) {
      for (let bci = start; bci < end; bci += instructionLength(bytecode, bci)) {
        const access = localAccess(bytecode, bci);
        if (access?.writes) header.assigned.add(access.index).add(access.index + access.slots - 1);
      }
    }
  }
  return arranged.order;
}

import { fallsThrough, instructionLength, jumpTargets, localAccess } from "../../../classfile/bytecode.js";
import type { Code } from "../../../classfile/class-file.js";
import { flowOf, Op } from "../../../classfile/opcodes.js";
import { arrange, Bailout, isInLoop, type Loop } from "../ir/flow.js";

/** A basic block of bytecode. Its successors include the handlers that its calls and `athrow`s can reach. */
export class BytecodeBlock {
  readonly successors: BytecodeBlock[] = [];
  readonly predecessors: BytecodeBlock[] = [];
  order = 0;
  loop: Loop<BytecodeBlock> | null = null;
  /** For a loop's header: the locals that the loop assigns. */
  assigned: Set<number> | null = null;

  constructor(
    readonly start: number,
    readonly end: number,
  ) {}

  successorAt(bci: number): BytecodeBlock {
    return this.successors.find((successor) => successor.start === bci)!;
  }
}

/** A method's blocks, in the order in which to parse them. The first is the entry. */
export function methodFlow(code: Code): BytecodeBlock[] {
  const { bytecode, handlers } = code;
  const isLeader = new Uint8Array(bytecode.length + 1);
  for (const { handlerPc } of handlers) isLeader[handlerPc] = 1;
  for (let bci = 0, next; bci < bytecode.length; bci = next) {
    next = bci + instructionLength(bytecode, bci);
    const flow = flowOf(bytecode[bci]);
    if (flow === "jsr") throw new Bailout("subroutines");
    if (flow === "next") continue;
    isLeader[next] = 1;
    for (const target of jumpTargets(bytecode, bci)) isLeader[target] = 1;
  }

  const blocks = new Map<number, BytecodeBlock>();
  const blockAt = (start: number): BytecodeBlock => {
    if (!blocks.has(start)) blocks.set(start, new BytecodeBlock(start, isLeader.indexOf(1, start + 1)));
    return blocks.get(start)!;
  };
  const entry = blockAt(0);
  for (const block of blocks.values()) {
    const targets = new Set<number>();
    let last = block.start;
    for (let bci = block.start; bci < block.end; bci += instructionLength(bytecode, bci)) {
      last = bci;
      const canThrow =
        bytecode[bci] === Op.athrow || (bytecode[bci] >= Op.invokevirtual && bytecode[bci] <= Op.invokedynamic);
      if (canThrow)
        for (const handler of handlers)
          if (bci >= handler.startPc && bci < handler.endPc) targets.add(handler.handlerPc);
    }
    const ordinary = fallsThrough(bytecode[last])
      ? [block.end, ...jumpTargets(bytecode, last)]
      : jumpTargets(bytecode, last);
    for (const target of new Set([...ordinary, ...targets])) connect(block, blockAt(target));
  }
  return finish(entry, bytecode);
}

/**
 * The blocks as they run from `bci` on, for on-stack replacement. Entering in the middle of a loop would give it two entries,
 * so the rest of each enclosing loop's current iteration is a copy, which leads to the loop proper.
 */
export function replacementFlow(code: Code, blocks: readonly BytecodeBlock[], bci: number): BytecodeBlock[] {
  const first = blocks.find((block) => block.start === bci);
  if (!first) throw new Bailout("the loop is reached only by an exception");
  const enclosing: Loop<BytecodeBlock>[] = [];
  for (let loop = first.loop; loop; loop = loop.parent) enclosing.unshift(loop);

  const copies = new Map<number, { copy: BytecodeBlock; original: BytecodeBlock; unentered: number }>();
  const copyOf = (original: BytecodeBlock, unentered: number): BytecodeBlock => {
    const isMidLoop = (loop: Loop<BytecodeBlock>): boolean => isInLoop(original, loop) && loop.header !== original;
    while (unentered > 0 && !isMidLoop(enclosing[unentered - 1])) unentered--;
    const key = unentered * blocks.length + original.order;
    if (!copies.has(key))
      copies.set(key, { copy: new BytecodeBlock(original.start, original.end), original, unentered });
    return copies.get(key)!.copy;
  };
  const entry = copyOf(first, enclosing.length);
  for (const { copy, original, unentered } of copies.values()) {
    for (const successor of original.successors) connect(copy, copyOf(successor, unentered));
  }
  return finish(entry, code.bytecode);
}

function connect(from: BytecodeBlock, to: BytecodeBlock): void {
  from.successors.push(to);
  to.predecessors.push(from);
}

function finish(entry: BytecodeBlock, bytecode: Uint8Array): BytecodeBlock[] {
  const { order, loops } = arrange(entry);
  for (const { header, members } of loops) {
    header.assigned = new Set();
    for (const { start, end } of members) {
      for (let bci = start; bci < end; bci += instructionLength(bytecode, bci)) {
        const access = localAccess(bytecode, bci);
        if (access?.writes) header.assigned.add(access.index);
      }
    }
  }
  return order;
}

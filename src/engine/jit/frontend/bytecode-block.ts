import type { Loop } from "../ir/flow.js";

/** A basic block of bytecode. Its successors include handlers, and no two of them start at the same bci. */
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
    readonly isInSubroutine: boolean,
  ) {}

  successorAt(bci: number): BytecodeBlock | undefined {
    return this.successors.find((successor) => successor.start === bci);
  }

  /** Without its edges. */
  copy(): BytecodeBlock {
    return new BytecodeBlock(this.start, this.end, this.isInSubroutine);
  }
}

export function connect(from: BytecodeBlock, to: BytecodeBlock): void {
  if (from.successorAt(to.start)) return;
  from.successors.push(to);
  to.predecessors.push(from);
}

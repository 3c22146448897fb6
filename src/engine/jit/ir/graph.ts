import { arrange, type Loop } from "./flow.js";
import type { FrameState, Node } from "./node.js";

/** How a block ends. */
export type Ending =
  | "goto"
  /** To the first successor if `control` is not zero, otherwise to the second. */
  | "branch"
  /** To the successor that `table[control]` names, or to the last if that is out of range. */
  | "switch"
  /** With `control`, if there is one. With an exception pending, there is none. */
  | "return"
  /** The last node was a guard that always leaves. */
  | "unreachable";

/** A basic block. A block with several successors is the only predecessor of each, so code for an edge always has a place. */
export class Block {
  phis: Node[] = [];
  nodes: Node[] = [];
  ending: Ending = "unreachable";
  control: Node | null = null;
  table: number[] | null = null;
  readonly successors: Block[] = [];
  /** A loop header's first is its preheader; the others are back edges. */
  readonly predecessors: Block[] = [];
  order = 0;
  loop: Loop<Block> | null = null;
  readonly depth: number;
  /** While building: marks the dominators of the current block. */
  stamp = 0;

  constructor(
    readonly dominator: Block | null,
    /** How often it runs for each run of the method, by the profile. */
    readonly frequency: number,
  ) {
    this.depth = dominator ? dominator.depth + 1 : 0;
  }

  get isLoopHeader(): boolean {
    return this.loop?.header === this;
  }

  linkTo(successor: Block): void {
    this.successors.push(successor);
    successor.predecessors.push(this);
  }

  dominates(other: Block): boolean {
    while (other.depth > this.depth) other = other.dominator!;
    return other === this;
  }
}

export function commonDominator(one: Block, other: Block): Block {
  while (one !== other) {
    if (one.depth > other.depth) one = one.dominator!;
    else other = other.dominator!;
  }
  return one;
}

/** A method and all that is inlined into it. */
export class Graph {
  readonly entry = new Block(null, 1);
  /** In the order that `arrange` gives. */
  blocks: Block[] = [];
  loops: Loop<Block>[] = [];
  readonly states: FrameState[] = [];
  nodeCount = 0;

  arrange(): void {
    ({ order: this.blocks, loops: this.loops } = arrange(this.entry));
  }

  /** Removes the nodes that have a replacement, and makes every use name that instead. */
  applyReplacements(): void {
    const update = (values: (Node | null)[]): void => {
      for (let i = 0; i < values.length; i++) if (values[i]?.replacement) values[i] = values[i]!.current;
    };
    const sweep = (nodes: Node[]): Node[] =>
      nodes.filter((node) => {
        update(node.inputs);
        if (node.virtuals)
          for (const fields of node.virtuals.values()) for (const field of fields) field.value = field.value.current;
        return node.replacement === null;
      });
    for (const block of this.blocks) {
      block.phis = sweep(block.phis);
      block.nodes = sweep(block.nodes);
      block.control = block.control?.current ?? null;
    }
    for (const state of this.states) update(state.slots);
  }
}

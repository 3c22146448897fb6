import { arrange, type Loop } from "./flow.js";
import type { FrameState } from "./frame-state.js";
import { filtered, list } from "./lists.js";
import type { Node } from "./node.js";

/** How a block ends. */
export type Ending =
  | "goto"
  /** To the first successor if `control` is not zero, otherwise to the second. */
  | "branch"
  /** To the successor that `table[control]` names, or to the last if that is out of range. */
  | "switch"
  /** With `control`, if there is one. With an exception pending, there is none. */
  | "return"
  /** The last node was a guard that always deoptimises. */
  | "unreachable";

/** A basic block. A block with several successors is the only predecessor of each, so code for an edge always has a place. */
export class Block {
  phis = list<Node>();
  nodes = list<Node>();
  ending: Ending = "unreachable";
  control: Node | null = null;
  table: number[] | null = null;
  readonly successors = list<Block>();
  /** A loop header's first is its preheader; the others are back edges. */
  readonly predecessors = list<Block>();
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

/** How often the loop calls, for each run of the method. It is 0 only if there is no call in it. */
export function callsIn(loop: Loop<Block>): number {
  return loop.members.reduce(
    (sum, block) => sum + (block.nodes.some((node) => node.kind === "call") ? block.frequency + Number.MIN_VALUE : 0),
    0,
  );
}

/** A method and all that is inlined into it. */
export class Graph {
  readonly entry = new Block(null, 1);
  /** In the order that `arrange` gives. */
  blocks: Block[] = [];
  loops: Loop<Block>[] = [];
  readonly states: FrameState[] = [];
  nodeCount = 0;

  private readonly replacements = new Map<Node, Node>();

  arrange(): void {
    ({ order: this.blocks, loops: this.loops } = arrange(this.entry)!);
  }

  /** It takes effect with `applyReplacements`. */
  replace(node: Node, by: Node): void {
    this.replacements.set(node, by);
  }

  /** What a node has been replaced by, in the end. */
  current(node: Node): Node {
    for (let next; (next = this.replacements.get(node));) node = next;
    return node;
  }

  /** Removes the nodes that were replaced, and makes every use name the replacement. */
  applyReplacements(): void {
    if (this.replacements.size === 0) return;
    const isReplaced = new Uint8Array(this.nodeCount);
    for (const { id } of this.replacements.keys()) isReplaced[id] = 1;
    const update = (values: (Node | null)[]): void => {
      for (let i = 0; i < values.length; i++) {
        const value = values[i];
        if (value && isReplaced[value.id]) values[i] = this.current(value);
      }
    };
    const isKept = (node: Node): boolean => {
      update(node.inputs);
      return !isReplaced[node.id];
    };
    for (const block of this.blocks) {
      if (block.phis.length > 0) block.phis = filtered(block.phis, isKept);
      block.nodes = filtered(block.nodes, isKept);
      block.control &&= this.current(block.control);
    }
    for (const { slots, virtuals, locks } of this.states) {
      update(slots);
      if (locks) for (const lock of locks) lock.object = this.current(lock.object);
      for (const fields of virtuals?.values() ?? [])
        for (const field of fields) field.value = this.current(field.value);
    }
    this.replacements.clear();
  }
}

import { ValueType } from "../../../wasm/operators.js";
import { forEachCaptured, type FrameState, isVirtual } from "../ir/frame-state.js";
import type { Block, Graph } from "../ir/graph.js";
import { filtered, list, mapped } from "../ir/lists.js";
import { isConstant, type Node, Region, writesMemory } from "../ir/node.js";

/** Deeper expressions would take too much of the emitter's own stack. */
const MAX_DISTANCE = 48;

const NONE: readonly Node[] = list();

/** The values that a block hands to its successor's phis. */
export function phiInputs(block: Block): readonly Node[] {
  if (block.ending !== "goto" || block.successors[0].phis.length === 0) return NONE;
  const successor = block.successors[0];
  const edge = successor.predecessors.indexOf(block);
  return mapped(successor.phis, (phi) => phi.inputs[edge]);
}

/**
 * Says where each value is computed. One with a single user is *fused*: it leaves its block, and is computed on Wasm's
 * stack when that user needs it. The others are kept in Wasm locals, and are numbered from 0 for the sets of them.
 */
export class Schedule {
  readonly values: Node[] = [];
  private readonly numbers: Int32Array;
  private readonly fused: Uint8Array;
  /** By node: the values that computing it reads. By block: those that its ending does. */
  private readonly operands: (readonly Node[])[];
  private readonly endings: (readonly Node[])[] = [];
  private readonly kept = new Map<FrameState, Node[]>();
  private readonly lastKeptBy: (FrameState | undefined)[];

  constructor(
    graph: Graph,
    private readonly uses: Int32Array,
  ) {
    this.numbers = new Int32Array(graph.nodeCount).fill(-1);
    this.fused = new Uint8Array(graph.nodeCount);
    this.operands = new Array<readonly Node[]>(graph.nodeCount);
    this.lastKeptBy = new Array<FrameState | undefined>(graph.nodeCount);
    const positions = new Int32Array(graph.nodeCount);
    for (const block of graph.blocks) {
      const ending = block.control ? [block.control] : phiInputs(block);
      this.fuse(block, ending, positions);
      for (const phi of block.phis) this.numbers[phi.id] = this.values.push(phi) - 1;
      for (const node of block.nodes) {
        if (node.type !== ValueType.none && uses[node.id] > 0) this.numbers[node.id] = this.values.push(node) - 1;
        this.operands[node.id] = this.leavesOf(node.inputs, list());
      }
      this.endings.push(this.leavesOf(ending, list()));
    }
  }

  /** -1 for a node that needs no local. */
  numberOf(node: Node): number {
    return node.id < this.numbers.length ? this.numbers[node.id] : -1;
  }

  isFused(node: Node): boolean {
    return this.fused[node.id] === 1;
  }

  operandsOf(node: Node): readonly Node[] {
    return node.id < this.operands.length ? this.operands[node.id] : node.inputs;
  }

  operandsOfEnding(block: Block): readonly Node[] {
    return this.endings[block.order];
  }

  /** The values, in locals or in spill slots, that deoptimising at this node needs. */
  keptBy({ state }: Node): readonly Node[] {
    if (!state) return NONE;
    const known = this.kept.get(state);
    if (known) return known;
    const kept = list<Node>();
    forEachCaptured(state, (value) => {
      if (this.lastKeptBy[value.id] === state || isConstant(value) || isVirtual(value, state)) return;
      this.lastKeptBy[value.id] = state;
      kept.push(value);
    });
    this.kept.set(state, kept);
    return kept;
  }

  private leavesOf(inputs: readonly Node[], leaves: Node[]): Node[] {
    for (const input of inputs) {
      if (this.fused[input.id]) this.leavesOf(input.inputs, leaves);
      else if (!isConstant(input)) leaves.push(input);
    }
    return leaves;
  }

  private fuse(block: Block, ending: readonly Node[], positions: Int32Array): void {
    const { nodes } = block;
    if (nodes.length === 0) return;
    // For each position, the last call and the last write before it.
    const lastCall = [-1];
    const lastWrite = [-1];
    for (let position = 0; position < nodes.length; position++) {
      const node = nodes[position];
      positions[node.id] = position;
      lastCall.push(node.kind === "call" ? position : lastCall[position]);
      lastWrite.push(writesMemory(node) ? position : lastWrite[position]);
    }
    const fuse = (inputs: readonly Node[], at: number): void => {
      for (const input of inputs) {
        if (this.uses[input.id] !== 1 || input.block !== block || (input.kind !== "pure" && input.kind !== "load"))
          continue;
        const barrier = input.kind === "load" && input.data.region !== Region.fixed ? lastWrite : lastCall;
        if (barrier[at] > positions[input.id] || at - positions[input.id] > MAX_DISTANCE) continue;
        this.fused[input.id] = 1;
        fuse(input.inputs, at);
      }
    };
    fuse(ending, nodes.length);
    for (let position = nodes.length - 1; position >= 0; position--) {
      const node = nodes[position];
      // A store with a write barrier computes its address twice, and a helper with a shortcut all its inputs.
      if (!this.fused[node.id] && !(node.kind === "helper" && node.data.shortcut))
        fuse(node.kind === "store" && node.data.needsBarrier ? [node.inputs[0]] : node.inputs, position);
    }
    block.nodes = filtered(nodes, (node) => !this.fused[node.id]);
  }
}

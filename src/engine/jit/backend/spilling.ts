import { ValueType } from "../../../wasm/operators.js";
import type { GraphBuilder } from "../frontend/graph-builder.js";
import { BitSet } from "../ir/bit-set.js";
import type { Loop } from "../ir/flow.js";
import type { Block } from "../ir/graph.js";
import type { Cause, FrameState, Node } from "../ir/node.js";
import { endingInputs, forEachKept, forEachOperand } from "./fusion.js";

/** The code that leaves for the interpreter at one state. `node` is the first of the guards that share it. */
export interface Exit {
  readonly node: Node;
  /** The values that are in their homes at all of them. */
  readonly homed: BitSet;
}

export interface SpillPlan {
  /** The values, by their index in the sets. */
  readonly values: readonly Node[];
  readonly exits: ReadonlyMap<Node, Exit>;
  /** For each call: the values that outlive it. */
  readonly outliving: ReadonlyMap<Node, readonly Node[]>;
}

/** Where the values are at some point. A stale value's local is out of date, and it is always homed. */
interface Whereabouts {
  readonly homed: BitSet;
  readonly stale: BitSet;
}

/**
 * No Wasm local lives across a call. A value that outlives one is stored to its home in the frame, once, where the collector
 * and the deoptimiser find it; and it is loaded again when it is next used. This adds the `spill` and `reload` nodes.
 */
export function planSpills(b: GraphBuilder): SpillPlan {
  return new Spiller(b);
}

class Spiller implements SpillPlan {
  readonly values: Node[] = [];
  readonly exits = new Map<Node, Exit>();
  readonly outliving = new Map<Node, Node[]>();
  private readonly liveIn: BitSet[] = [];
  private readonly atStart: Whereabouts[] = [];
  private readonly atEnd: Whereabouts[] = [];
  private readonly exitsByState = new Map<FrameState, Partial<Record<Cause, Exit>>>();

  constructor(private readonly b: GraphBuilder) {
    const { blocks, loops } = b.graph;
    for (const block of blocks)
      for (const node of [...block.phis, ...block.nodes]) node.position = this.values.push(node) - 1;

    // In SSA form, one backward pass finds all but what goes round a loop; and that is live throughout the loop.
    for (const block of blocks.toReversed()) this.liveIn[block.order] = this.liveBefore(block, null);
    for (const { header, members } of loops.toReversed())
      for (const block of members) this.liveIn[block.order].addAll(this.liveIn[header.order]);
    for (const block of blocks)
      if (block.nodes.some((node) => node.kind === "call")) this.liveBefore(block, this.outliving);
    for (const block of blocks) this.plan(block);
  }

  private liveBefore(block: Block, outliving: Map<Node, Node[]> | null): BitSet {
    const live = new BitSet(this.values.length);
    const use = (value: Node): void => live.add(value.position);
    for (const successor of block.successors)
      if (this.liveIn[successor.order]) live.addAll(this.liveIn[successor.order]);
    forEachOperand(endingInputs(block), use);
    for (let index = block.nodes.length - 1; index >= 0; index--) {
      const node = block.nodes[index];
      live.delete(node.position);
      forEachKept(node, use);
      if (outliving && node.kind === "call") outliving.set(node, this.membersOf(live));
      forEachOperand(node.inputs, use);
    }
    for (const phi of block.phis) live.delete(phi.position);
    return live;
  }

  private plan(block: Block): void {
    const start = (this.atStart[block.order] = this.enter(block));
    const here = (this.atEnd[block.order] = { homed: start.homed.copy(), stale: start.stale.copy() });
    const { nodes } = block;
    block.nodes = [];
    const reload = (value: Node): void => this.reload(block, value);
    for (const node of nodes) {
      if (node.kind !== "keepAlive") forEachOperand(node.inputs, reload);
      if (node.kind === "call") {
        for (const value of this.outliving.get(node)!) {
          this.spill(block, value);
          here.stale.add(value.position);
        }
      } else if (node.state) this.addToExit(node, here.homed);
      if (node.kind === "parameter") {
        here.homed.add(node.position);
        here.stale.add(node.position);
      }
      block.nodes.push(node);
    }
    forEachOperand(endingInputs(block), reload);
    const successor = block.successors.at(0);
    if (successor && successor.order <= block.order) this.conform(block, successor, this.atStart[successor.order]);
  }

  /** Decides where the values are when a block starts, and has its forward edges see to it. */
  private enter(block: Block): Whereabouts {
    const forward = block.predecessors.filter((predecessor) => predecessor.order < block.order);
    const homed = forward.length === 0 ? new BitSet(this.values.length) : this.liveIn[block.order].copy();
    const stale = new BitSet(this.values.length);
    const callFrequency = block.isLoopHeader ? callsIn(block.loop!) : 0;
    if (callFrequency > 0) for (const value of this.membersOf(homed)) this.spill(forward[0], value);
    for (const { order } of forward) {
      homed.retainAll(this.atEnd[order].homed);
      stale.addAll(this.atEnd[order].stale);
    }
    stale.retainAll(homed);
    if (callFrequency >= block.frequency / 2 && block.isLoopHeader) stale.addAll(homed);
    else if (block.isLoopHeader) {
      // What the loop computes with stays in locals.
      const keepInLocal = (value: Node): void => stale.delete(value.position);
      for (const member of block.loop!.members) {
        for (const node of member.nodes) forEachOperand(node.inputs, keepInLocal);
        forEachOperand(endingInputs(member), keepInLocal);
      }
    }
    if (block.predecessors.length > 1)
      for (const predecessor of forward) this.conform(predecessor, block, { homed, stale });
    return { homed, stale };
  }

  private conform(from: Block, to: Block, wanted: Whereabouts): void {
    this.liveIn[to.order].forEach((index) => !wanted.stale.has(index) && this.reload(from, this.values[index]));
  }

  private spill(block: Block, value: Node): void {
    const { homed } = this.atEnd[block.order];
    if (!homed.has(value.position)) block.nodes.push(this.b.create("spill", ValueType.none, [value]));
    homed.add(value.position);
  }

  private reload(block: Block, value: Node): void {
    const { stale } = this.atEnd[block.order];
    if (stale.has(value.position)) block.nodes.push(this.b.create("reload", ValueType.none, [value]));
    stale.delete(value.position);
  }

  private addToExit(node: Node, homed: BitSet): void {
    if (!this.exitsByState.has(node.state!)) this.exitsByState.set(node.state!, {});
    const exit = (this.exitsByState.get(node.state!)![node.cause] ??= { node, homed: homed.copy() });
    exit.homed.retainAll(homed);
    this.exits.set(node, exit);
  }

  private membersOf(set: BitSet): Node[] {
    const members: Node[] = [];
    set.forEach((index) => members.push(this.values[index]));
    return members;
  }
}

function callsIn(loop: Loop<Block>): number {
  return loop.members.reduce(
    (sum, block) => sum + (block.nodes.some((node) => node.kind === "call") ? block.frequency + Number.MIN_VALUE : 0),
    0,
  );
}

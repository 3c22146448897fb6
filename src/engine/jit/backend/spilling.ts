import { ValueType } from "../../../wasm/operators.js";
import { BitSet } from "../ir/bit-set.js";
import type { FrameState } from "../ir/frame-state.js";
import { type Block, callsIn } from "../ir/graph.js";
import { list } from "../ir/lists.js";
import type { NodeBuilder } from "../ir/node-builder.js";
import type { Cause, Node } from "../ir/node.js";
import type { Schedule } from "./schedule.js";

/** The code that deoptimises at one state for one cause. `node` is the first of the guards that share it. */
export interface Exit {
  readonly node: Node;
  readonly cause: Cause;
  /** The values that are in their spill slots at all of them. */
  readonly spilled: BitSet;
}

export interface SpillPlan {
  readonly exits: readonly Exit[];
  /** For each node that may deoptimise: its place in `exits`. */
  readonly exitIndices: ReadonlyMap<Node, number>;
  /** For each call: the values that outlive it. */
  readonly outliving: ReadonlyMap<Node, readonly Node[]>;
}

/** Where the values are at some point. A stale value's local is out of date, and it is always spilled. */
interface Whereabouts {
  readonly spilled: BitSet;
  readonly stale: BitSet;
}

/**
 * No Wasm local lives across a call. A value that outlives one is stored to its spill slot in the frame, once, where the
 * collector and the deoptimiser find it; and it is loaded again when it is next used. This adds the `spill` and `reload` nodes.
 */
export function planSpills(b: NodeBuilder, schedule: Schedule): SpillPlan {
  return new Spiller(b, schedule);
}

class Spiller implements SpillPlan {
  readonly exits: Exit[] = [];
  readonly exitIndices = new Map<Node, number>();
  readonly outliving = new Map<Node, Node[]>();
  private readonly liveIn: BitSet[];
  private readonly atStart: Whereabouts[] = [];
  private readonly atEnd: Whereabouts[] = [];
  private readonly exitsByState = new Map<FrameState, number[]>();

  constructor(
    private readonly b: NodeBuilder,
    private readonly schedule: Schedule,
  ) {
    const { blocks, loops } = b.graph;
    // In SSA form, one backward pass finds all but what goes round a loop; and that is live throughout the loop.
    this.liveIn = new Array<BitSet>(blocks.length);
    for (let order = blocks.length - 1; order >= 0; order--)
      this.liveIn[order] = this.liveBefore(blocks[order], !blocks[order].loop);
    for (const { header, members } of loops.toReversed())
      for (const block of members) this.liveIn[block.order].addAll(this.liveIn[header.order]);
    for (const block of blocks)
      if (block.loop && block.nodes.some((node) => node.kind === "call")) this.liveBefore(block, true);
    for (const block of blocks) this.plan(block);
  }

  private liveBefore(block: Block, isFinal: boolean): BitSet {
    const { schedule } = this;
    const live = new BitSet(schedule.values.length);
    for (const { order } of block.successors) if (this.liveIn[order]) live.addAll(this.liveIn[order]);
    for (const value of schedule.operandsOfEnding(block)) live.add(schedule.numberOf(value));
    for (let index = block.nodes.length - 1; index >= 0; index--) {
      const node = block.nodes[index];
      if (schedule.numberOf(node) >= 0) live.delete(schedule.numberOf(node));
      for (const value of schedule.keptBy(node)) live.add(schedule.numberOf(value));
      if (isFinal && node.kind === "call") this.outliving.set(node, this.membersOf(live));
      for (const value of schedule.operandsOf(node)) live.add(schedule.numberOf(value));
    }
    for (const phi of block.phis) live.delete(schedule.numberOf(phi));
    return live;
  }

  private plan(block: Block): void {
    const { schedule } = this;
    const start = (this.atStart[block.order] = this.enter(block));
    const here = (this.atEnd[block.order] = block.isLoopHeader
      ? { spilled: start.spilled.copy(), stale: start.stale.copy() }
      : start);
    const { nodes } = block;
    block.nodes = list();
    for (const node of nodes) {
      if (node.kind !== "keepAlive") for (const value of schedule.operandsOf(node)) this.reload(block, value);
      if (node.kind === "call") {
        for (const value of this.outliving.get(node)!) {
          this.spill(block, value);
          here.stale.add(schedule.numberOf(value));
        }
      } else if (node.state) this.addToExit(node, node.state, here.spilled);
      if (node.kind === "parameter") {
        here.spilled.add(schedule.numberOf(node));
        here.stale.add(schedule.numberOf(node));
      }
      block.nodes.push(node);
    }
    for (const value of schedule.operandsOfEnding(block)) this.reload(block, value);
    const successor = block.successors.at(0);
    if (successor && successor.order <= block.order)
      this.conform(block, successor, this.atStart[successor.order].stale);
  }

  /** Decides where the values are when a block starts, and has its forward edges see to it. */
  private enter(block: Block): Whereabouts {
    const { schedule } = this;
    const forward = block.isLoopHeader ? [block.predecessors[0]] : block.predecessors;
    const spilled = forward.length === 0 ? new BitSet(schedule.values.length) : this.liveIn[block.order].copy();
    const stale = new BitSet(schedule.values.length);
    const callFrequency = block.isLoopHeader ? callsIn(block.loop!) : 0;
    if (callFrequency > 0) for (const value of this.membersOf(spilled)) this.spill(forward[0], value);
    // What a rare path has to load again, it loads itself, and so leaves the likelier ones as they are.
    const common = block.frequency / (4 * forward.length);
    for (const { order, frequency } of forward) {
      spilled.retainAll(this.atEnd[order].spilled);
      if (forward.length === 1 || frequency >= common) stale.addAll(this.atEnd[order].stale);
    }
    stale.retainAll(spilled);
    if (callFrequency >= block.frequency / 2 && block.isLoopHeader) stale.addAll(spilled);
    else if (block.isLoopHeader) {
      // What the loop computes with stays in locals.
      for (const member of block.loop!.members) {
        for (const node of member.nodes)
          for (const value of schedule.operandsOf(node)) stale.delete(schedule.numberOf(value));
        for (const value of schedule.operandsOfEnding(member)) stale.delete(schedule.numberOf(value));
      }
    }
    if (block.predecessors.length > 1) for (const predecessor of forward) this.conform(predecessor, block, stale);
    return { spilled, stale };
  }

  private conform(from: Block, to: Block, mayBeStale: BitSet): void {
    this.liveIn[to.order].forEach(
      (number) => !mayBeStale.has(number) && this.reload(from, this.schedule.values[number]),
    );
  }

  private spill(block: Block, value: Node): void {
    const { spilled } = this.atEnd[block.order];
    const number = this.schedule.numberOf(value);
    if (!spilled.has(number)) block.nodes.push(this.b.create("spill", ValueType.none, [value], null));
    spilled.add(number);
  }

  private reload(block: Block, value: Node): void {
    const { stale } = this.atEnd[block.order];
    const number = this.schedule.numberOf(value);
    if (stale.has(number)) block.nodes.push(this.b.create("reload", ValueType.none, [value], null));
    stale.delete(number);
  }

  private addToExit(node: Node, state: FrameState, spilled: BitSet): void {
    const cause = node.kind === "guard" ? node.data : "slow path";
    const indices = this.exitsByState.get(state) ?? this.exitsByState.set(state, []).get(state)!;
    let index = indices.find((each) => this.exits[each].cause === cause);
    if (index === undefined) indices.push((index = this.exits.push({ node, cause, spilled: spilled.copy() }) - 1));
    else this.exits[index].spilled.retainAll(spilled);
    this.exitIndices.set(node, index);
  }

  private membersOf(set: BitSet): Node[] {
    const members = list<Node>();
    set.forEach((number) => members.push(this.schedule.values[number]));
    return members;
  }
}

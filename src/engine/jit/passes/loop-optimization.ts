import { type Operator, ValueType } from "../../../wasm/operators.js";
import type { Value } from "../../../wasm/value.js";
import { isInLoop, type Loop } from "../ir/flow.js";
import { ADD, BELOW, IS_ZERO, LESS } from "../ir/folding.js";
import { type Block, callsIn, commonDominator } from "../ir/graph.js";
import { filtered } from "../ir/lists.js";
import type { NodeBuilder } from "../ir/node-builder.js";
import { type Access, intValue, type Node, Region, writesElements, writesMemory } from "../ir/node.js";
import { type CountedLoop, counterRange, findCountedLoop, isInvariant, mayWrap } from "./counted-loop.js";

/** An iteration of a loop without a poll counts for this power of two less than one with it. */
const UNPOLLED_TICK_SHIFT = 2;

/** In calls for each iteration. A value that is moved out of a loop must be spilled and reloaded around each. */
const RARE_CALLS = 0.1;

/** Which of a loop's blocks give up their invariants: none, those that run in every iteration, or also those that often do. */
export const Hoisting = { none: 0, certain: 1, frequent: 2 } as const;
const FREQUENT_SHARE = 0.25;

/**
 * Moves work out of loops that seldom call: invariant values and checks, bounds checks on the counter, and the poll.
 * A moved check may fail where the original would not have been reached; then the method is compiled again with less `Hoisting`.
 */
export function optimizeLoops(b: NodeBuilder, isReplacement: boolean, hoisting: number = Hoisting.frequent): void {
  const { loops } = b.graph;
  for (const loop of loops) {
    const calls = callsIn(loop);
    if (calls > RARE_CALLS * loop.header.frequency) continue;
    const optimizer = new LoopOptimizer(b, loop);
    optimizer.hoistInvariants(hoisting);
    const counted = findCountedLoop(loop, optimizer.spine);
    if (!counted) continue;
    optimizer.guardIf(mayWrap(counted));
    optimizer.hoistBoundsChecks(counted);
    // Code that takes over a running loop must be able to deoptimise in it, or it would stay in V8's baseline tier.
    const isEntered = isReplacement && loop.header.predecessors[0] === b.graph.entry;
    if (calls === 0 && !isEntered && !loops.some((other) => other.parent === loop)) optimizer.hoistPoll(counted);
  }
}

class LoopOptimizer {
  /** The blocks that run in every iteration, in order. */
  readonly spine: Block[] = [];
  private readonly preheader: Block;
  private readonly anchor: Node;

  constructor(
    private readonly b: NodeBuilder,
    private readonly loop: Loop<Block>,
  ) {
    const [preheader, ...latches] = loop.header.predecessors;
    for (let block = latches.reduce(commonDominator); block !== preheader; block = block.dominator!)
      this.spine.unshift(block);
    this.preheader = preheader;
    this.anchor = preheader.nodes.findLast((node) => node.kind === "anchor")!;
    b.enter(preheader);
  }

  hoistInvariants(hoisting: number): void {
    const written = new Set<number>();
    let writesAnyElement = false;
    for (const block of this.loop.members) {
      for (const node of block.nodes)
        if (writesElements(node)) writesAnyElement = true;
        else if (writesMemory(node)) written.add(node.kind === "store" ? node.data.region : Region.anywhere);
    }
    const isUnchanged = ({ region }: Access): boolean =>
      region === Region.fixed ||
      (region >= (writesAnyElement ? Region.firstField : Region.anywhere + 1) &&
        !written.has(region) &&
        !written.has(Region.anywhere));
    const canMove = (node: Node): boolean =>
      node.inputs.every((input) => isInvariant(input, this.loop)) &&
      (node.kind === "pure" ||
        node.kind === "guard" ||
        (node.kind === "load" && isUnchanged(node.data)) ||
        (node.kind === "helper" && node.data.effect === "pure"));

    const { header, members } = this.loop;
    const open = new Set([this.preheader]);
    for (const block of members) {
      const isFrequent = block.loop === this.loop && block.frequency >= FREQUENT_SHARE * header.frequency;
      const isWanted = this.spine.includes(block) || (hoisting === Hoisting.frequent && isFrequent);
      if (!isWanted || !open.has(block.dominator!)) continue;
      block.nodes = filtered(block.nodes, (node) => {
        if (!canMove(node)) return true;
        if (node.kind === "guard") this.guardIf(node.inputs[0]);
        else (node.block = this.preheader).nodes.push(node);
        return false;
      });
      // What follows an invariant branch may be safe only because of it.
      if (!block.control || !isInvariant(block.control, this.loop)) open.add(block);
    }
  }

  hoistBoundsChecks(counted: CountedLoop): void {
    const isBelowLimit = counted.isRising && !counted.isInclusive;
    const checked = new Set<Value>();
    /** Pairs of which the first is known to be less. */
    const ordered = isBelowLimit ? [[counted.counter, counted.limit]] : [];
    this.removeGuards(counted, BELOW, (index, length) => {
      const offset = this.offsetFrom(counted.counter, index);
      if (!offset || !isInvariant(length, this.loop)) return false;
      const [low, high] = counterRange(counted).map((bound) => bound.add(offset.toLong()));
      const isExactlyItsLength = intValue(offset) === 0 && counted.limit === length && isBelowLimit;
      for (const fails of isExactlyItsLength ? [low.lt(0)] : [low.lt(0), high.ge(length.toLong())]) {
        if (!checked.has(fails)) this.guardIf(fails);
        checked.add(fails);
      }
      ordered.push([index, length]);
      return true;
    });
    this.removeGuards(counted, LESS, (one, other) => ordered.some(([less, more]) => less === one && more === other));
  }

  /** Of the guards that a comparison holds, which every iteration passes. */
  private removeGuards(
    { body }: CountedLoop,
    comparison: Operator,
    isSettled: (one: Node, other: Node) => boolean,
  ): void {
    for (const block of this.spine.filter((each) => body.dominates(each))) {
      block.nodes = filtered(block.nodes, (node) => {
        const test = node.kind === "guard" && node.inputs[0].is(IS_ZERO) ? node.inputs[0].inputs[0] : null;
        return !(test?.is(comparison) && isSettled(test.inputs[0], test.inputs[1]));
      });
    }
  }

  /** The loop is sure to end, so its ticks are charged at once: before it starts or, if it may end early, wherever it does. */
  hoistPoll({ counter, start, step, limit, isRising }: CountedLoop): void {
    const { b, loop } = this;
    const stride = intValue(step);
    const strideZeros = stride === null ? step.unary("clz") : b.int(Math.clz32(Math.abs(stride)));
    const shift = b.int(Math.clz32(1) + UNPOLLED_TICK_SHIFT).sub(strideZeros) as Node;
    const exits = loop.members.flatMap(({ successors }) => successors.filter((next) => !isInLoop(next, loop)));
    const distance = isRising ? limit.sub(start) : start.sub(limit);
    const ticks = exits.length === 1 ? (distance.gt(0).select(distance.shr(shift), 0) as Node) : b.int(1);
    loop.header.nodes = filtered(loop.header.nodes, (node) => node.kind !== "poll");
    b.append("poll", ValueType.none, [ticks], null).state = this.anchor.state;
    for (const exit of exits.length === 1 ? [] : exits) {
      const charge = b.create(
        "charge",
        ValueType.none,
        isRising ? [counter, start, shift] : [start, counter, shift],
        null,
      );
      (charge.block = exit).nodes.unshift(charge);
    }
  }

  guardIf(fails: Value | null): void {
    const test = fails as Node | null;
    if (test && intValue(test) !== 0)
      this.b.append("guard", ValueType.none, [test], "hoisted").state = this.anchor.state;
  }

  /** `index - counter`, if that is invariant. */
  private offsetFrom(counter: Node, index: Node): Node | null {
    if (index === counter) return this.b.int(0);
    if (!index.is(ADD) || !index.inputs.includes(counter)) return null;
    return index.inputs.find((input) => isInvariant(input, this.loop)) ?? null;
  }
}

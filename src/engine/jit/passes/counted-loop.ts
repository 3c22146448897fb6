import { ValueType } from "../../../wasm/operators.js";
import type { Value } from "../../../wasm/value.js";
import { isInLoop, type Loop } from "../ir/flow.js";
import { ADD, EQUAL, IS_ZERO, LESS } from "../ir/folding.js";
import type { Block } from "../ir/graph.js";
import { intValue, type Node } from "../ir/node.js";

/** A loop whose `int` counter moves by a fixed step towards a fixed limit. */
export interface CountedLoop {
  readonly counter: Node;
  readonly start: Node;
  readonly step: Node;
  readonly limit: Node;
  readonly isRising: boolean;
  /** Whether the body runs with the counter at the limit too. */
  readonly isInclusive: boolean;
  /** It steps by 1 until the counter equals the limit, as an iterator does. */
  readonly endsOnEquality: boolean;
  /** The counter has passed the test in the blocks that this dominates. */
  readonly body: Block;
}

export function isInvariant(node: Node, loop: Loop<Block>): boolean {
  return node.block === null || !isInLoop(node.block, loop);
}

/** `spine` is the blocks that run in every iteration. */
export function findCountedLoop(loop: Loop<Block>, spine: readonly Block[]): CountedLoop | null {
  for (const block of spine) {
    if (block.ending !== "branch" || block.loop !== loop) continue;
    const stays = block.successors.map((successor) => isInLoop(successor, loop));
    if (stays[0] === stays[1]) continue;
    let [test, holds] = [block.control!, stays[0]];
    for (; test.is(IS_ZERO); holds = !holds) test = test.inputs[0];
    const endsOnEquality = test.is(EQUAL) && !holds;
    if (!test.is(LESS) && !endsOnEquality) continue;

    const isCounterFirst = isInvariant(test.inputs[1], loop);
    const [counter, limit] = isCounterFirst ? test.inputs : test.inputs.toReversed();
    if (
      counter.kind !== "phi" ||
      counter.block !== loop.header ||
      counter.type !== ValueType.i32 ||
      !isInvariant(limit, loop)
    )
      continue;
    const [start, next, ...others] = counter.inputs;
    if (
      !next.is(ADD) ||
      next.inputs[0] !== counter ||
      others.some((other) => other !== next) ||
      !isInvariant(next.inputs[1], loop)
    )
      continue;
    const step = next.inputs[1];
    if (endsOnEquality && intValue(step) !== 1) continue;
    const isRising = endsOnEquality || isCounterFirst === holds;
    if ((intValue(step) ?? 1) > 0 !== isRising) continue;
    return {
      counter,
      start,
      step,
      limit,
      isRising,
      isInclusive: !holds && !endsOnEquality,
      endsOnEquality,
      body: block.successors[stays[0] ? 0 : 1],
    };
  }
  return null;
}

/** The least and the greatest value that the counter has in the body, as `long`s. They hold if `mayWrap` is false. */
export function counterRange({ start, limit, isRising, isInclusive }: CountedLoop): [low: Value, high: Value] {
  const last = limit.toLong().add(isInclusive ? 0 : isRising ? -1 : 1);
  return isRising ? [start.toLong(), last] : [last, start.toLong()];
}

/** Whether the step could take the counter the wrong way, or past the end of the `int`s. Null if it cannot. */
export function mayWrap(counted: CountedLoop): Value | null {
  const { step, isRising, isInclusive } = counted;
  if (counted.endsOnEquality) return counted.limit.lt(counted.start);
  if (Math.abs(intValue(step) ?? 0) === 1 && !isInclusive) return null;
  const next = counterRange(counted)[isRising ? 1 : 0].add(step.toLong());
  const overflows = next.ne(next.toInt().toLong());
  return step.kind === "constant" ? overflows : overflows.or(step.le(0));
}

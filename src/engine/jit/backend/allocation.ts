import { WORD } from "../../../memory/record.js";
import type { FunctionBuilder } from "../../../wasm/function-builder.js";
import { ValueType } from "../../../wasm/operators.js";
import { isInLoop } from "../ir/flow.js";
import type { Block, Graph } from "../ir/graph.js";
import type { Node } from "../ir/node.js";
import { endingInputs, forEachKept, forEachOperand } from "./fusion.js";

const NONE: readonly Node[] = [];

/**
 * Gives each value a Wasm local, and a home in the frame if it is ever spilled. Values whose stretches of code do not overlap
 * share them: V8's time grows with the number of locals. Returns the offset at which the homes end.
 */
export function allocateLocalsAndHomes(graph: Graph, f: FunctionBuilder, firstHome: number): number {
  const ends: number[] = [];
  let time = 0;
  for (const block of graph.blocks) ends.push((time += block.nodes.length + 1));

  /** The values that start at each time. A phi starts when it is first assigned. */
  const starting = new Array<Node[] | undefined>(time + 1);
  const ending = new Array<Node[] | undefined>(time + 1);
  const spilled = new Set<Node>();
  for (const block of graph.blocks) {
    time = ends[block.order] - block.nodes.length;
    const use = (value: Node): void => {
      value.lastUse = Math.max(value.lastUse, lastRepeat(value, block, ends) ?? time);
    };
    for (const phi of block.phis) {
      const assignments = block.predecessors.map(({ order }) => ends[order]);
      (starting[Math.min(...assignments)] ??= []).push(phi);
      phi.lastUse = Math.max(phi.lastUse, ...assignments);
    }
    for (const node of block.nodes) {
      forEachOperand(node.inputs, use);
      forEachKept(node, use);
      if (node.kind === "spill") spilled.add(node.inputs[0]);
      if (node.type !== ValueType.none && node.uses > 0) (starting[time] ??= []).push(node);
      time++;
    }
    forEachOperand(endingInputs(block), use);
  }

  let homesEnd = firstHome;
  const freeLocals = new Map<ValueType, number[]>();
  const freeHomes: number[][] = [[], [], []];
  for (let now = 0; now < starting.length; now++) {
    for (const value of starting[now] ?? NONE) {
      value.local = freeLocals.get(value.type)?.pop() ?? f.local(value.type).index;
      if (value.kind === "parameter") value.home = value.number;
      else if (spilled.has(value))
        value.home = freeHomes[value.slots].pop() ?? (homesEnd += value.slots * WORD) - value.slots * WORD;
      (ending[Math.max(value.lastUse, now)] ??= []).push(value);
    }
    for (const value of ending[now] ?? NONE) {
      if (!freeLocals.has(value.type)) freeLocals.set(value.type, []);
      freeLocals.get(value.type)!.push(value.local);
      if (value.home >= 0) freeHomes[value.slots].push(value.home);
    }
  }
  return homesEnd;
}

/** A value that a loop uses but does not define is needed until the loop's end. */
function lastRepeat(value: Node, block: Block, ends: readonly number[]): number | null {
  let outermost = null;
  for (let { loop } = block; loop && !isInLoop(value.block!, loop); loop = loop.parent) outermost = loop;
  return outermost && ends[outermost.members.at(-1)!.order];
}

import { WORD } from "../../../memory/record.js";
import type { FunctionBuilder } from "../../../wasm/function-builder.js";
import type { ValueType } from "../../../wasm/operators.js";
import { isInLoop } from "../ir/flow.js";
import type { Block, Graph } from "../ir/graph.js";
import type { Node } from "../ir/node.js";
import type { Schedule } from "./schedule.js";

/** Where the values are kept. */
export interface Locations {
  /** -1 for a node whose value is not used. */
  localOf(value: Node): number;
  /** An offset from `fp`. */
  spillSlotOf(value: Node): number;
  readonly spillSlotsEnd: number;
}

const NONE: readonly number[] = [];

/**
 * Linear scan: gives each value a Wasm local, and a spill slot if it is ever spilled. Values whose stretches of code
 * do not overlap share them, since V8's time grows with the number of locals.
 */
export function allocateLocations(
  graph: Graph,
  schedule: Schedule,
  f: FunctionBuilder,
  firstSpillSlot: number,
): Locations {
  const { values } = schedule;
  const ends: number[] = [];
  let time = 0;
  for (const block of graph.blocks) ends.push((time += block.nodes.length + 1));

  /** The values that start at each time. A phi starts when it is first assigned. */
  const starting = new Array<number[] | undefined>(time + 1);
  const ending = new Array<number[] | undefined>(time + 1);
  const lastUses = new Int32Array(values.length);
  const isSpilled = new Uint8Array(values.length);
  const use = (used: readonly Node[], block: Block): void => {
    for (const value of used) {
      const number = schedule.numberOf(value);
      lastUses[number] = Math.max(lastUses[number], (block.loop && lastRepeat(value, block, ends)) ?? time);
    }
  };
  for (const block of graph.blocks) {
    time = ends[block.order] - block.nodes.length;
    for (const phi of block.phis) {
      const number = schedule.numberOf(phi);
      const assignments = block.predecessors.map(({ order }) => ends[order]);
      (starting[Math.min(...assignments)] ??= []).push(number);
      lastUses[number] = Math.max(lastUses[number], ...assignments);
    }
    for (const node of block.nodes) {
      use(schedule.operandsOf(node), block);
      use(schedule.keptBy(node), block);
      if (node.kind === "spill") isSpilled[schedule.numberOf(node.inputs[0])] = 1;
      if (schedule.numberOf(node) >= 0) (starting[time] ??= []).push(schedule.numberOf(node));
      time++;
    }
    use(schedule.operandsOfEnding(block), block);
  }

  let spillSlotsEnd = firstSpillSlot;
  const locals = new Int32Array(values.length);
  const spillSlots = new Int32Array(values.length).fill(-1);
  const freeLocals = new Map<ValueType, number[]>();
  const freeSlots: number[][] = [[], [], [], [], []];
  for (let now = 0; now < starting.length; now++) {
    for (const number of starting[now] ?? NONE) {
      const value = values[number];
      locals[number] = freeLocals.get(value.type)?.pop() ?? f.local(value.type).index;
      if (value.kind === "parameter") spillSlots[number] = value.data;
      else if (isSpilled[number])
        spillSlots[number] = freeSlots[value.words].pop() ?? (spillSlotsEnd += value.words * WORD) - value.words * WORD;
      (ending[Math.max(lastUses[number], now)] ??= []).push(number);
    }
    for (const number of ending[now] ?? NONE) {
      const { type, words } = values[number];
      (freeLocals.get(type) ?? freeLocals.set(type, []).get(type)!).push(locals[number]);
      if (spillSlots[number] >= 0) freeSlots[words].push(spillSlots[number]);
    }
  }
  return {
    localOf: (value) => (schedule.numberOf(value) < 0 ? -1 : locals[schedule.numberOf(value)]),
    spillSlotOf: (value) => spillSlots[schedule.numberOf(value)],
    spillSlotsEnd,
  };
}

/** A value that a loop uses but does not define is needed until the loop's end. */
function lastRepeat(value: Node, block: Block, ends: readonly number[]): number | null {
  let outermost = null;
  for (let { loop } = block; loop && !isInLoop(value.block!, loop); loop = loop.parent) outermost = loop;
  return outermost && ends[outermost.members.at(-1)!.order];
}

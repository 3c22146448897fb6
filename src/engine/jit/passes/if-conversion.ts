import { SELECT, ValueType } from "../../../wasm/operators.js";
import type { Block } from "../ir/graph.js";
import type { NodeBuilder } from "../ir/node-builder.js";
import type { Node } from "../ir/node.js";

/** A branch that goes one way less often than this is predicted well enough. */
const MIN_SHARE = 0.1;
/** In operations that are then always done. */
const MAX_COST = 4;

/** Replaces a branch that only chooses between cheap values by `select`, which the processor cannot mispredict. */
export function convertBranches(b: NodeBuilder): void {
  const { graph } = b;
  let hasConverted = false;
  for (const block of graph.blocks) {
    if (block.ending !== "branch" || !isChoice(block)) continue;
    const [ifTrue, ifFalse] = block.successors;
    const [merge] = ifTrue.successors;
    for (const node of [...ifTrue.nodes, ...ifFalse.nodes]) {
      node.block = block;
      block.nodes.push(node);
    }
    b.enter(block);
    const edge = merge.predecessors.indexOf(ifTrue);
    for (const phi of merge.phis) {
      const select = b.append("pure", phi.type, [phi.inputs[edge], phi.inputs[1 - edge], block.control!], SELECT);
      select.isReference = phi.isReference;
      graph.replace(phi, select);
    }
    block.successors.length = merge.predecessors.length = 0;
    block.linkTo(merge);
    block.ending = "goto";
    block.control = null;
    hasConverted = true;
  }
  if (!hasConverted) return;
  graph.arrange();
  graph.applyReplacements();
}

function isChoice({ successors: arms }: Block): boolean {
  const merge = arms[0].successors.at(0);
  if (!merge || merge.isLoopHeader || merge.predecessors.length !== 2) return false;
  if (arms.some((arm) => arm.ending !== "goto" || arm.successors[0] !== merge || !arm.nodes.every(isHarmless)))
    return false;
  const isInteger = ({ type }: Node): boolean => type === ValueType.i32 || type === ValueType.i64;
  const share = Math.min(arms[0].frequency, arms[1].frequency) / (arms[0].frequency + arms[1].frequency);
  return (
    share >= MIN_SHARE &&
    merge.phis.every(isInteger) &&
    arms[0].nodes.length + arms[1].nodes.length + merge.phis.length <= MAX_COST
  );
}

function isHarmless(node: Node): boolean {
  return node.kind === "pure" && !/div|rem|sqrt/.test(node.data.name);
}

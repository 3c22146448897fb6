import type { Block, Graph } from "../ir/graph.js";
import { FIXED, forEachCaptured, type Node } from "../ir/node.js";

/** Deeper expressions would take too much of the emitter's own stack. */
const MAX_DISTANCE = 48;

/** The values that a block hands to its successor's phis. */
export function phiInputs(block: Block): Node[] {
  if (block.ending !== "goto" || block.successors[0].phis.length === 0) return [];
  const [successor] = block.successors;
  const edge = successor.predecessors.indexOf(block);
  return successor.phis.map((phi) => phi.inputs[edge]);
}

/** What a block's ending uses. */
export function endingInputs(block: Block): Node[] {
  return block.control ? [block.control] : phiInputs(block);
}

/** Visits the values in Wasm locals that computing these inputs reads. */
export function forEachOperand(inputs: readonly Node[], visit: (value: Node) => void): void {
  for (const input of inputs) {
    if (input.isFused) forEachOperand(input.inputs, visit);
    else if (!input.isConstant) visit(input);
  }
}

/** Visits the values, in locals or in their homes, that leaving at this node needs. */
export function forEachKept(node: Node, visit: (value: Node) => void): void {
  if (node.state) forEachCaptured(node, (value) => !value.isConstant && !value.isVirtual && visit(value));
}

/** Takes the values with one user out of their blocks, where they can wait to be computed on Wasm's stack until it needs them. */
export function fuseExpressions(graph: Graph): void {
  for (const block of graph.blocks) {
    const { nodes } = block;
    // For each position, the last call and the last write before it.
    const lastCall = [-1];
    const lastWrite = [-1];
    nodes.forEach((node, position) => {
      node.position = position;
      lastCall.push(node.kind === "call" ? position : lastCall[position]);
      lastWrite.push(node.writesMemory ? position : lastWrite[position]);
    });
    const fuse = (inputs: readonly Node[], at: number): void => {
      for (const input of inputs) {
        if (input.uses !== 1 || input.block !== block || (input.kind !== "pure" && input.kind !== "load")) continue;
        const barrier = input.kind === "load" && input.region !== FIXED ? lastWrite : lastCall;
        if (barrier[at] > input.position || at - input.position > MAX_DISTANCE) continue;
        input.isFused = true;
        fuse(input.inputs, at);
      }
    };
    fuse(endingInputs(block), nodes.length);
    for (let position = nodes.length - 1; position >= 0; position--) {
      const node = nodes[position];
      // A store with a write barrier computes its address twice.
      if (!node.isFused)
        fuse(node.kind === "store" && !node.isSpecial ? node.inputs.slice(0, 1) : node.inputs, position);
    }
    block.nodes = nodes.filter((node) => !node.isFused);
  }
}

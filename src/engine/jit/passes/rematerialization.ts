import type { Block } from "../ir/graph.js";
import { list, mapped } from "../ir/lists.js";
import type { NodeBuilder } from "../ir/node-builder.js";
import type { Node } from "../ir/node.js";

/**
 * Gives each guard and branch a comparison of its own. The processor branches on flags, so comparing again costs
 * less than keeping the outcome as a number, which value numbering would otherwise do.
 */
export function rematerializeConditions(b: NodeBuilder): void {
  const isTaken = new Uint8Array(b.graph.nodeCount);
  const ownCopy = (test: Node, block: Block, added: Node[]): Node => {
    if (test.kind !== "pure" || !test.data.isTest) return test;
    const first = ownCopy(test.inputs[0], block, added);
    if (first === test.inputs[0] && test.block === block && !isTaken[test.id]) {
      isTaken[test.id] = 1;
      return test;
    }
    const copy = b.create(
      "pure",
      test.type,
      mapped(test.inputs, (input, index) => (index === 0 ? first : input)),
      test.data,
    );
    copy.block = block;
    added.push(copy);
    return copy;
  };
  for (const block of b.graph.blocks) {
    const nodes = list<Node>();
    for (const node of block.nodes) {
      if (node.kind === "guard") node.inputs[0] = ownCopy(node.inputs[0], block, nodes);
      nodes.push(node);
    }
    if (block.ending === "branch") block.control = ownCopy(block.control!, block, nodes);
    block.nodes = nodes;
  }
}

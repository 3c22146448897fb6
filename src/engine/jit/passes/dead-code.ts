import type { Graph } from "../ir/graph.js";
import { forEachCaptured, type Node } from "../ir/node.js";

function hasEffect(node: Node): boolean {
  if (node.kind === "helper") return node.helper.effect === "writes" || node.helper.effect === "locks";
  return (
    node.kind === "store" ||
    node.kind === "guard" ||
    node.kind === "poll" ||
    node.kind === "call" ||
    node.kind === "keepAlive"
  );
}

/** Removes the nodes that nothing with an effect needs, and counts the uses of the rest. */
export function removeDeadCode(graph: Graph): void {
  const pending: Node[] = [];
  const use = (node: Node): void => {
    if (node.uses++ === 0 && !node.isVirtual && !hasEffect(node)) pending.push(node);
  };
  for (const block of graph.blocks) {
    for (const node of block.nodes) if (hasEffect(node)) pending.push(node);
    if (block.control) use(block.control);
  }
  // A value in a state counts twice, so that it is never taken for one with a single user.
  const capture = (node: Node): void => {
    use(node);
    node.uses++;
  };
  for (let node; (node = pending.pop());) {
    node.inputs.forEach(use);
    if (node.state) forEachCaptured(node, capture);
  }
  for (const block of graph.blocks) {
    block.phis = block.phis.filter((phi) => phi.uses > 0);
    block.nodes = block.nodes.filter((node) => node.uses > 0 || hasEffect(node));
  }
}

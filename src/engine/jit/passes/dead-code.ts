import { forEachCaptured, type FrameState, isVirtual } from "../ir/frame-state.js";
import type { Graph } from "../ir/graph.js";
import { filtered } from "../ir/lists.js";
import { hasEffect, type Node } from "../ir/node.js";

/**
 * Removes the nodes that nothing with an effect needs. Returns how often each of the rest is used, by id.
 * A use in a state counts twice, so that the value is never taken for one with a single user.
 */
export function removeDeadCode(graph: Graph): Int32Array {
  const uses = new Int32Array(graph.nodeCount);
  const pending: Node[] = [];
  const use = (node: Node): void => {
    if (uses[node.id]++ === 0 && !hasEffect(node)) pending.push(node);
  };
  for (const block of graph.blocks) {
    for (const node of block.nodes) if (hasEffect(node)) pending.push(node);
    if (block.control) use(block.control);
  }
  let state: FrameState | null = null;
  const capture = (value: Node): void => {
    if (isVirtual(value, state!)) return;
    use(value);
    uses[value.id]++;
  };
  for (let node; (node = pending.pop());) {
    for (const input of node.inputs) use(input);
    if (node.state && node.state !== state) forEachCaptured((state = node.state), capture);
  }
  const isNeeded = (node: Node): boolean => uses[node.id] > 0 || hasEffect(node);
  for (const block of graph.blocks) {
    if (block.phis.length > 0) block.phis = filtered(block.phis, isNeeded);
    block.nodes = filtered(block.nodes, isNeeded);
  }
  return uses;
}

import type { Graph } from "../ir/graph.js";
import type { Node } from "../ir/node.js";

/** Replaces each phi whose inputs are all one value, or the phi itself, by that value. */
export function removeRedundantPhis(graph: Graph): void {
  let hasReplaced = false;
  for (let hasChanged = true; hasChanged; hasReplaced ||= hasChanged) {
    hasChanged = false;
    for (const block of graph.blocks) {
      for (const phi of block.phis) {
        if (phi.replacement) continue;
        phi.replacement = onlyInput(phi);
        hasChanged ||= phi.replacement !== null;
      }
    }
  }
  if (hasReplaced) graph.applyReplacements();
}

function onlyInput(phi: Node): Node | null {
  let only = null;
  for (const { current } of phi.inputs) {
    if (current === phi || current === only) continue;
    if (only) return null;
    only = current;
  }
  return only;
}

import type { Graph } from "../ir/graph.js";
import type { Node } from "../ir/node.js";

/** Replaces each phi whose inputs are all one value, or the phi itself, by that value. */
export function removeRedundantPhis(graph: Graph): void {
  for (let hasChanged = true; hasChanged;) {
    hasChanged = false;
    for (const block of graph.blocks) {
      for (const phi of block.phis) {
        const only = graph.current(phi) === phi && onlyInput(graph, phi);
        if (!only) continue;
        graph.replace(phi, only);
        hasChanged = true;
      }
    }
  }
  graph.applyReplacements();
}

function onlyInput(graph: Graph, phi: Node): Node | null {
  let only = null;
  for (const input of phi.inputs) {
    const value = graph.current(input);
    if (value === phi || value === only) continue;
    if (only) return null;
    only = value;
  }
  return only;
}

import { LockEntry } from "../../../memory/object-layout.js";
import { enterMonitor, exitMethodMonitor, exitMonitor, holdsLock, mayEnterMonitor } from "../../stubs/locking.js";
import type { Graph } from "../ir/graph.js";
import { filtered } from "../ir/lists.js";
import type { NodeBuilder } from "../ir/node-builder.js";
import { intValue, type Node } from "../ir/node.js";

/** The code from an entry of a monitor to its exits. */
interface Region {
  readonly entry: Node;
  readonly outer: Region | null;
  /** The exits, and the guards on them. */
  readonly ends: Node[];
  /** Other code could tell whether the monitor is held. */
  isSeen: boolean;
}

/**
 * Threads switch only at calls and after deoptimising. So a monitor that is left again before any call need not be entered:
 * it is enough that no other thread has it. The states in between name it, and deoptimising enters it after all.
 */
export function elideLocks(b: NodeBuilder): void {
  const { graph } = b;
  if (!graph.blocks.some(({ nodes }) => nodes.some((node) => node.data === enterMonitor))) return;
  const found = findRegions(graph);
  if (!found) return;
  for (const [{ state }, region] of found.enclosing) {
    const locks = [];
    for (let each: Region | null = region; each && !each.isSeen; each = each.outer)
      locks.unshift({ object: each.entry.inputs[0], flags: intValue(each.entry.inputs[1])! });
    if (locks.length > 0) state!.locks = locks;
  }
  for (const { entry, ends, isSeen } of found.regions) {
    if (isSeen) continue;
    const test = b.create("helper", entry.type, [entry.inputs[0]], mayEnterMonitor);
    const { nodes } = (test.block = entry.block!);
    nodes.splice(nodes.indexOf(entry), 0, test);
    graph.replace(entry, test);
    for (const end of ends) {
      if (end.kind === "guard") end.block!.nodes = filtered(end.block!.nodes, (node) => node !== end);
      else graph.replace(end, b.int(1));
    }
  }
  graph.applyReplacements();
}

/** With the innermost region around each node that has a state. Null unless the regions nest, in the same way on every path. */
function findRegions(graph: Graph): { regions: Region[]; enclosing: Map<Node, Region> } | null {
  const regions: Region[] = [];
  const enclosing = new Map<Node, Region>();
  const atStart = new Map([[graph.entry, null as Region | null]]);
  for (const block of graph.blocks) {
    let region = atStart.get(block) ?? null;
    let left: Region | null = null;
    for (const node of block.nodes) {
      // A helper's guard deoptimises to before the helper.
      const guarded = node.kind === "guard" ? node.inputs[0].inputs.at(0) : undefined;
      if (guarded?.data === enterMonitor)
        regions.push((region = { entry: guarded, outer: region, ends: [], isSeen: false }));
      else if (guarded && isExit(guarded)) left?.ends.push(node);
      else if (isExit(node)) {
        // Without a region, the monitor was entered before this code was.
        if (!(left = region)) continue;
        if ((node.data === exitMethodMonitor) !== isByMethod(left)) return null;
        if (!isByMethod(left) && node.inputs[0] !== left.entry.inputs[0]) see(left);
        left.ends.push(node);
        region = left.outer;
      } else if (node.kind === "call" || node.data === holdsLock) see(region);
      else if (node.state && region) enclosing.set(node, region);
    }
    if (block.ending === "return") see(region);
    for (const successor of block.successors) {
      if (atStart.has(successor) && atStart.get(successor) !== region) return null;
      atStart.set(successor, region);
    }
  }
  return { regions, enclosing };
}

const isExit = ({ data }: Node): boolean => data === exitMonitor || data === exitMethodMonitor;
const isByMethod = ({ entry }: Region): boolean => intValue(entry.inputs[1]) === LockEntry.byMethod;

/** The monitors around one that is entered must be too, or the lock stack would be out of order. */
function see(region: Region | null): void {
  for (let each = region; each; each = each.outer) each.isSeen = true;
}

import { type BytecodeBlock, connect } from "./bytecode-block.js";

/** When a depth-first search entered and left a block. */
interface Visit {
  readonly entered: number;
  left: number;
}

/**
 * Node splitting, for a graph with a loop that can be entered other than at its header, which Wasm cannot express.
 * The edges into the middle of one such loop go to a copy of its blocks instead, and the copy leads to the header.
 * Returns how many blocks were copied.
 */
export function splitSideEntries(entry: BytecodeBlock): number {
  const visits = search(entry);
  const isUnder = (block: BytecodeBlock, header: BytecodeBlock): boolean => {
    const [visit, { entered, left }] = [visits.get(block)!, visits.get(header)!];
    return visit.entered >= entered && visit.entered < left;
  };
  for (const header of [...visits.keys()].reverse()) {
    const body = new Set(header.predecessors.filter((block) => block !== header && isUnder(block, header)));
    const sideEntries: [from: BytecodeBlock, to: BytecodeBlock][] = [];
    for (const block of body) {
      for (const previous of block.predecessors) {
        if (!isUnder(previous, header)) sideEntries.push([previous, block]);
        else if (previous !== header) body.add(previous);
      }
    }
    if (sideEntries.length === 0) continue;

    const copies = new Map<BytecodeBlock, BytecodeBlock>();
    const copyOf = (block: BytecodeBlock): BytecodeBlock => {
      if (body.has(block) && !copies.has(block)) copies.set(block, block.copy());
      return copies.get(block) ?? block;
    };
    for (const [from, to] of sideEntries) {
      to.predecessors.splice(to.predecessors.indexOf(from), 1);
      (from.successors[from.successors.indexOf(to)] = copyOf(to)).predecessors.push(from);
    }
    for (const [original, copy] of copies) for (const next of original.successors) connect(copy, copyOf(next));
    return copies.size;
  }
  throw new Error("an irreducible graph has no loop with a second entry");
}

function search(entry: BytecodeBlock): Map<BytecodeBlock, Visit> {
  const visits = new Map([[entry, { entered: 0, left: 0 }]]);
  for (const path = [entry]; path.length > 0;) {
    const block = path.at(-1)!;
    const next = block.successors.find((successor) => !visits.has(successor));
    if (!next) visits.get(path.pop()!)!.left = visits.size;
    else {
      visits.set(next, { entered: visits.size, left: 0 });
      path.push(next);
    }
  }
  return visits;
}

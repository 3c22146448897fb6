import { mayEnterMonitor } from "../../stubs/locking.js";
import { forEachCaptured } from "../ir/frame-state.js";
import type { Graph } from "../ir/graph.js";
import { type Node, type NodeOf, Region } from "../ir/node.js";

export type Allocate = NodeOf<"allocate">;

/** All that is done with an object that the graph allocates. Each list is in graph order. */
export interface Uses {
  /** The loads and stores of its fields, and of its elements at constant indices. */
  readonly accesses: (NodeOf<"load"> | NodeOf<"store">)[];
  /** The nodes whose states name it. */
  readonly capturers: Node[];
  /** The nodes through which other code could get hold of it. */
  readonly escapes: Node[];
  /** The tests of its elided monitor, which no other thread can have unless it escapes. */
  readonly lockTests: Node[];
  /** A phi or a block's ending uses it. */
  flowsOn: boolean;
}

export interface Escapes {
  readonly objects: ReadonlyMap<Allocate, Uses>;
  /** Each node's place in graph order, by id. */
  readonly positions: Int32Array;
}

/** Finds the uses of every allocation. Null if there is none. */
export function analyzeEscapes(graph: Graph): Escapes | null {
  const objects = new Map<Allocate, Uses>();
  for (const block of graph.blocks) {
    for (const node of block.nodes)
      if (node.kind === "allocate")
        objects.set(node, { accesses: [], capturers: [], escapes: [], lockTests: [], flowsOn: false });
  }
  if (objects.size === 0) return null;

  const positions = new Int32Array(graph.nodeCount);
  let position = 0;
  let user: Node;
  const capture = (value: Node): void => {
    const capturers = value.kind === "allocate" && objects.get(value)?.capturers;
    if (capturers && capturers.at(-1) !== user) capturers.push(user);
  };
  const flowOn = (value: Node | null): void => {
    if (value?.kind === "allocate") objects.get(value)!.flowsOn = true;
  };
  for (const block of graph.blocks) {
    for (const phi of block.phis) phi.inputs.forEach(flowOn);
    for (user of block.nodes) {
      positions[user.id] = position++;
      for (let index = 0; index < user.inputs.length; index++) {
        const input = user.inputs[index];
        if (input.kind !== "allocate") continue;
        const uses = objects.get(input)!;
        if (isAccessThrough(user, index)) uses.accesses.push(user);
        else if (user.data === mayEnterMonitor) uses.lockTests.push(user);
        else uses.escapes.push(user);
      }
      if (user.state) forEachCaptured(user.state, capture);
    }
    flowOn(block.control);
  }
  return { objects, positions };
}

/** Whether the input at `index` is the base of an access at a fixed offset. An access has its index last, if it has one. */
function isAccessThrough(node: Node, index: number): node is NodeOf<"load"> | NodeOf<"store"> {
  if (node.kind !== "load" && node.kind !== "store") return false;
  const base = node.kind === "store" ? 1 : 0;
  return index === base && node.inputs.length === base + 1 && node.data.region > Region.anywhere;
}

/** Past a cast that always fails, or through a vector, an object may be read as what it is not. */
export function isUniform({ accesses }: Uses): boolean {
  return accesses.every(({ data: one }) =>
    accesses.every(({ data: other }) =>
      one.offset === other.offset
        ? one.region === other.region && one.storage.type === other.storage.type
        : one.offset > other.offset || one.offset + 2 ** one.storage.shift <= other.offset,
    ),
  );
}

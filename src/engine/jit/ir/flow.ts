/** A vertex of a control-flow graph, of bytecode or of nodes. `arrange` fills in the last two fields. */
export interface Vertex<Self> {
  readonly successors: readonly Self[];
  readonly predecessors: readonly Self[];
  order: number;
  /** The innermost loop that it is in. */
  loop: Loop<Self> | null;
}

export interface Loop<V> {
  readonly header: V;
  parent: Loop<V> | null;
  /** All its vertices in order, the header first, those of inner loops included. */
  readonly members: V[];
}

/** The method stays in the interpreter. */
export class Bailout {
  constructor(readonly reason: string) {}
}

export function isInLoop<V extends Vertex<V>>(vertex: V, loop: Loop<V>): boolean {
  return vertex.order >= loop.header.order && vertex.order < loop.header.order + loop.members.length;
}

/**
 * Orders the reachable vertices so that every edge but a loop's back edges goes forwards and each loop is contiguous.
 * A first successor comes before a second where it can. Inner loops are listed before outer ones.
 * Null if the graph is irreducible, which means that a loop has two entries.
 */
export function arrange<V extends Vertex<V>>(entry: V): { order: V[]; loops: Loop<V>[] } | null {
  const reversePostorder = depthFirst(entry);
  const loops = findLoops(reversePostorder);
  if (!loops) return null;
  if (loops.length === 0) return { order: reversePostorder, loops };
  const direct = new Map<Loop<V> | null, V[]>([null, ...loops].map((loop) => [loop, []]));
  for (const vertex of reversePostorder)
    direct.get(vertex.loop?.header === vertex ? vertex.loop.parent : vertex.loop)!.push(vertex);

  const order: V[] = [];
  const place = (vertex: V): void => {
    vertex.order = order.push(vertex) - 1;
    if (vertex.loop?.header !== vertex) return;
    direct.get(vertex.loop)!.forEach(place);
    for (let index = vertex.order; index < order.length; index++) vertex.loop.members.push(order[index]);
  };
  direct.get(null)!.forEach(place);
  return { order, loops };
}

function depthFirst<V extends Vertex<V>>(entry: V): V[] {
  const postorder: V[] = [];
  const seen = new Set([entry]);
  const path = [entry];
  const remaining = [entry.successors.length];
  while (path.length > 0) {
    const vertex = path[path.length - 1];
    if (remaining[remaining.length - 1] === 0) {
      postorder.push(path.pop()!);
      remaining.pop();
      continue;
    }
    const next = vertex.successors[--remaining[remaining.length - 1]];
    if (seen.has(next)) continue;
    seen.add(next);
    path.push(next);
    remaining.push(next.successors.length);
  }
  postorder.reverse().forEach((vertex, index) => {
    vertex.order = index;
    vertex.loop = null;
  });
  return postorder;
}

function findLoops<V extends Vertex<V>>(reversePostorder: readonly V[]): Loop<V>[] | null {
  const loops: Loop<V>[] = [];
  for (let index = reversePostorder.length - 1; index >= 0; index--) {
    const header = reversePostorder[index];
    if (header.predecessors.every((vertex) => vertex.order < index)) continue;
    const pending = header.predecessors.filter((vertex) => vertex.order >= index);
    const loop: Loop<V> = (header.loop = { header, parent: null, members: [] });
    loops.push(loop);
    for (let vertex; (vertex = pending.pop());) {
      if (vertex.order < index) return null;
      let outermost = vertex.loop;
      while (outermost?.parent) outermost = outermost.parent;
      if (outermost === loop) continue;
      if (outermost) outermost.parent = loop;
      else vertex.loop = loop;
      for (const predecessor of (outermost?.header ?? vertex).predecessors) pending.push(predecessor);
    }
  }
  return loops;
}

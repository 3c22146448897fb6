// Places the boxes of the object graph.
import { Graph, layout } from "@dagrejs/dagre";

export interface Size {
  readonly width: number;
  readonly height: number;
}

interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Layout extends Size {
  /** By their centres, in the order of what was given. */
  readonly boxes: readonly (Point & Size)[];
  readonly arrows: readonly (Point & { readonly points: readonly Point[] })[];
}

interface Arrow extends Size {
  readonly from: number;
  readonly to: number;
}

/** An arrow runs straight for half of this many pixels beyond a rank. */
const BEND = 10;

function layOutTowards(rankdir: "TB" | "LR", boxes: readonly Size[], arrows: readonly Arrow[]): Layout {
  const graph = new Graph({ multigraph: true }).setGraph({
    rankdir,
    nodesep: 12,
    ranksep: 22,
    edgesep: 6,
    marginx: 10,
    marginy: 10,
  });
  boxes.forEach((box, index) => graph.setNode(`${index}`, { ...box }));
  arrows.forEach(({ from, to, width, height }, index) =>
    graph.setEdge(`${from}`, `${to}`, { width, height, labelpos: "c" }, `${index}`),
  );
  // Siblings keep the order of their fields, so that a tree's left is on the left.
  layout(graph, { disableOptimalOrderHeuristic: true });
  const { width, height } = graph.graph() as Size;
  const placed = boxes.map((_, index) => graph.node(`${index}`) as Layout["boxes"][number]);
  const [axis, extent] = rankdir === "TB" ? (["y", "height"] as const) : (["x", "width"] as const);
  /** From a box straight to the border of its rank, as a slant would pass behind its neighbours. */
  const leave = (box: Layout["boxes"][number], towards: Point): Point[] => {
    const rank = Math.max(...placed.map((each) => (each[axis] === box[axis] ? each[extent] : 0)));
    const side = Math.sign(towards[axis] - box[axis]) / 2;
    return [box[extent], rank + BEND].map((size) => ({ x: box.x, y: box.y, [axis]: box[axis] + side * size }));
  };
  const route = ({ from, to }: Arrow, index: number): Layout["arrows"][number] => {
    const { x, y, points } = graph.edge(`${from}`, `${to}`, `${index}`) as Layout["arrows"][number];
    const inner = points.slice(1, -1);
    const isLoop = from === to;
    return {
      x,
      y,
      points: isLoop
        ? points
        : [...leave(placed[from], inner[0]), ...inner, ...leave(placed[to], inner.at(-1)!).reverse()],
    };
  };
  return { width, height, boxes: placed, arrows: arrows.map(route) };
}

export const scaleToFit = (drawn: Size, room: Size): number =>
  Math.min(room.width / drawn.width, room.height / drawn.height, 1);

/** Downwards or to the right, whichever fits the room better. */
export function layOut(boxes: readonly Size[], arrows: readonly Arrow[], room: Size): Layout {
  const down = layOutTowards("TB", boxes, arrows);
  if (scaleToFit(down, room) === 1) return down;
  const right = layOutTowards("LR", boxes, arrows);
  return scaleToFit(right, room) > scaleToFit(down, room) ? right : down;
}

// Wide lines and transformed rectangles, without antialiasing.
import { nativesOf } from "../../../native-method.js";
import { toFixedPoint } from "../pixel-math.js";
import { Brush } from "./brush.js";

export interface Side {
  /** Its upper end. */
  readonly x: number;
  readonly y: number;
  readonly bottom: number;
  readonly slope: number;
}

/** Both of its vectors point down from the corner at `x` and `y`, and the first is the one on the left. */
export class Parallelogram {
  private constructor(
    readonly x: number,
    readonly y: number,
    readonly first: readonly [dx: number, dy: number],
    readonly second: readonly [dx: number, dy: number],
    /** The width of its outline, as a share of each vector. */
    readonly outline: readonly [number, number],
  ) {}

  static of(
    x: number,
    y: number,
    dx1: number,
    dy1: number,
    dx2: number,
    dy2: number,
    share1 = 0,
    share2 = 0,
  ): Parallelogram {
    if (dy1 < 0) return Parallelogram.of(x + dx1, y + dy1, -dx1, -dy1, dx2, dy2, share1, share2);
    if (dy2 < 0) return Parallelogram.of(x + dx2, y + dy2, dx1, dy1, -dx2, -dy2, share1, share2);
    return dx1 * dy2 > dx2 * dy1
      ? new Parallelogram(x, y, [dx2, dy2], [dx1, dy1], [share2, share1])
      : new Parallelogram(x, y, [dx1, dy1], [dx2, dy2], [share1, share2]);
  }

  get hasHole(): boolean {
    return this.outline[0] < 1 && this.outline[1] < 1;
  }

  /** In pairs, each of which makes one boundary from top to bottom. The boundaries are in order from left to right. */
  get sides(): Side[] {
    return this.sidesOf(this.x, this.y, this.first, this.second);
  }

  /** Those of its outline. */
  get outlineSides(): Side[] {
    const { first, second, outline } = this;
    const [dx1, dy1, dx2, dy2] = [
      first[0] * outline[0],
      first[1] * outline[0],
      second[0] * outline[1],
      second[1] * outline[1],
    ];
    const [x, y] = [this.x - (dx1 + dx2) / 2, this.y - (dy1 + dy2) / 2];
    const outer = this.sidesOf(x, y, [first[0] + dx1, first[1] + dy1], [second[0] + dx2, second[1] + dy2]);
    if (!this.hasHole) return outer;
    const inner = this.sidesOf(
      x + dx1 + dx2,
      y + dy1 + dy2,
      [first[0] - dx1, first[1] - dy1],
      [second[0] - dx2, second[1] - dy2],
    );
    return [outer[0], outer[1], ...inner, outer[2], outer[3]];
  }

  private sidesOf(x: number, y: number, [dx1, dy1]: readonly number[], [dx2, dy2]: readonly number[]): Side[] {
    const [slope1, slope2] = [this.first, this.second].map(([dx, dy]) => (dy === 0 ? 0 : dx / dy));
    const bottom = y + dy1 + dy2;
    return [
      { x, y, bottom: y + dy1, slope: slope1 },
      { x: x + dx1, y: y + dy1, bottom, slope: slope2 },
      { x, y, bottom: y + dy2, slope: slope2 },
      { x: x + dx2, y: y + dy2, bottom, slope: slope1 },
    ];
  }
}

/** The first row whose centre lies below `y`. */
const rowOf = (y: number) => Math.floor(y + 0.5);

function clipToBounds(brush: Brush, sides: readonly Side[]): void {
  const xs = sides.map(({ x }) => x).concat(sides[1].x + sides.at(-1)!.x - sides[0].x);
  brush.clip.intersect(rowOf(Math.min(...xs)), rowOf(sides[0].y), rowOf(Math.max(...xs)), rowOf(sides[1].bottom));
}

/** Fills the pixels whose centres lie between the sides, in bands within which no side begins or ends. */
function fillBetween(brush: Brush, sides: readonly Side[]): void {
  clipToBounds(brush, sides);
  for (let top = Math.max(rowOf(sides[0].y), brush.clip.y1), bottom; top < brush.clip.y2; top = bottom) {
    const below = sides.filter((side) => rowOf(side.bottom) > top);
    if (below.length === 0) return;
    const active = below.filter(({ y }) => rowOf(y) <= top);
    bottom = Math.min(brush.clip.y2, ...below.map((side) => rowOf(active.includes(side) ? side.bottom : side.y)));
    const starts = active.map(({ x, y, slope }) => toFixedPoint(x + slope * (top + 0.5 - y)) + 0.5 - 2 ** -32);
    const steps = active.map(({ slope }) => toFixedPoint(slope));
    for (let left = 0; left + 1 < active.length; left += 2) {
      for (let row = 0; row < bottom - top; row++) {
        const x1 = Math.floor(starts[left] + row * steps[left]);
        brush.span(x1, Math.floor(starts[left + 1] + row * steps[left + 1]), top + row);
      }
    }
  }
}

/** An outline of at most a pixel is four thin lines. */
function drawOutline(brush: Brush, shape: Parallelogram): void {
  const { x, y, first, second, outline } = shape;
  const isThin = [first, second].every(([dx, dy], i) => Math.hypot(dx * outline[i], dy * outline[i]) <= 1.0001);
  const sides = shape.outlineSides;
  if (!shape.hasHole || !isThin) return fillBetween(brush, sides);
  clipToBounds(brush, sides);
  const corners = [
    [x, y],
    [x + first[0], y + first[1]],
    [x + first[0] + second[0], y + first[1] + second[1]],
    [x + second[0], y + second[1]],
  ];
  const pixels = corners.map((corner) => corner.map(Math.floor));
  pixels.forEach(([x1, y1], i) => brush.line(x1, y1, pixels[(i + 1) % 4][0], pixels[(i + 1) % 4][1], true));
}

export const parallelogramNatives = () => [
  nativesOf("sun/java2d/loops/FillParallelogram", {
    "FillParallelogram(Lsun/java2d/SunGraphics2D;Lsun/java2d/SurfaceData;DDDDDD)V": (
      env,
      _self,
      graphics,
      data,
      ...shape
    ) => fillBetween(new Brush(env, graphics, data), Parallelogram.of(...shape).sides),
  }),
  nativesOf("sun/java2d/loops/DrawParallelogram", {
    "DrawParallelogram(Lsun/java2d/SunGraphics2D;Lsun/java2d/SurfaceData;DDDDDDDD)V": (
      env,
      _self,
      graphics,
      data,
      ...shape
    ) => drawOutline(new Brush(env, graphics, data), Parallelogram.of(...shape)),
  }),
];

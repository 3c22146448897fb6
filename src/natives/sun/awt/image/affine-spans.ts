// Which pixels of each row a transformed image covers, and where they come from, with the rounding of OpenJDK's medialib.
import { clamp } from "../../java2d/pixel-math.js";

interface Size {
  readonly width: number;
  readonly height: number;
}

type Point = readonly [x: number, y: number];

/** The pixels from `left` up to `right`, the first of which comes from `x` and `y`. */
export interface Span {
  readonly left: number;
  readonly right: number;
  readonly x: number;
  readonly y: number;
}

/** Positions are whole multiples of this. */
export const UNIT = 2 ** -16;
const toUnits = (position: number) => Math.trunc(position / UNIT) * UNIT;

/** For each row, where it crosses one side of a parallelogram: the path through these corners, from the top down. */
function crossings(corners: readonly Point[], height: number): Float64Array {
  const xs = new Float64Array(height).fill(NaN);
  for (let i = 1; i < corners.length; i++) {
    const [[x1, y1], [x2, y2]] = [corners[i - 1], corners[i]];
    const slope = (x2 - x1) / (y2 - y1);
    if (!Number.isFinite(slope)) continue;
    const [first, last] = [y1 < 0 ? 0 : Math.trunc(y1 + 1), Math.min(Math.trunc(y2), height - 1)];
    for (let y = first, x = x1 + slope * (first - y1); y <= last; y++, x += slope) xs[y] = x;
  }
  return xs;
}

/** The first and the last pixel of each row inside a parallelogram, whose corners go clockwise. NaN for a row outside it. */
function scanConvert(corners: readonly Point[], height: number): Float64Array[] {
  const top = Math.min(...corners.map(([, y]) => y));
  const first = corners.findIndex(([, y]) => y === top);
  const [lefts, rights] = [-1, 1].map((turn) =>
    crossings(
      [0, 1, 2].map((step) => corners[(first + turn * step) & 3]),
      height,
    ),
  );
  if (Number.isInteger(top) && top >= 0 && top < height) {
    const xs = corners.filter(([, y]) => y === top).map(([x]) => x);
    [lefts[top], rights[top]] = [Math.min(...xs), Math.max(...xs)];
  }
  return [lefts.map(Math.ceil), rights.map(Math.trunc)];
}

export class AffineSpans {
  /** By the target's row. */
  readonly rows: (Span | undefined)[] = [];
  /** How far the position moves from one pixel to the next. */
  readonly step: [dx: number, dy: number];

  /**
   * For the part of the source that is at least `margin` from its edges. With a margin, positions count from the centre of
   * the source's first pixel, and otherwise from its corner. `matrix` is as `AffineTransform.getMatrix` gives it.
   */
  constructor(matrix: readonly number[], source: Size, target: Size, margin: number) {
    const [xx, yx, xy, yy, tx, ty] = matrix;
    const determinant = xx * yy - xy * yx;
    const [inverse, sign] = [1 / determinant, Math.sign(determinant)];
    this.step = [toUnits(yy * inverse), toUnits(-yx * inverse)];
    const ends = [source.width - margin, source.height - margin];
    if (ends.some((end) => end <= margin)) return;
    const corner = (x: number, y: number): Point => [x * xx + y * xy + (tx - 0.5), x * yx + y * yy + (ty - 0.5)];
    const [across, down] = [corner(ends[0], margin), corner(margin, ends[1])];
    const [lefts, rights] = scanConvert(
      [corner(margin, margin), sign > 0 ? across : down, corner(ends[0], ends[1]), sign > 0 ? down : across],
      target.height,
    );

    // These positions are yet to be divided by the determinant, which would blur the tests.
    const positionOf = (x: number, y: number): Point => [
      (x + 0.5) * yy - (y + 0.5) * xy + (xy * ty - yy * tx),
      (y + 0.5) * xx - (x + 0.5) * yx + (yx * tx - xx * ty),
    ];
    const isInside = (position: Point) =>
      position.every(
        (at, axis) => sign * at >= sign * margin * determinant && sign * at < sign * ends[axis] * determinant,
      );
    const inwards = (position: Point, by: number): Point =>
      isInside(position) ? position : [position[0] + by * yy, position[1] - by * yx];
    const origin = margin === 0 ? 0 : 0.5;
    for (let y = 0; y < target.height; y++) {
      let [left, right] = [Math.max(lefts[y], 0), Math.min(rights[y], target.width - 1) + 1];
      const [outerFirst, outerLast] = [positionOf(left, y), positionOf(right - 1, y)];
      const [first, last] = [inwards(outerFirst, 1), inwards(outerLast, -1)];
      if (first !== outerFirst) left++;
      if (last !== outerLast) right--;
      if (!(left < right && isInside(first) && isInside(last))) continue;
      const start = first.map((at, axis) => {
        const [low, high] = [margin - origin, ends[axis] - origin - UNIT];
        const position = clamp(toUnits(at * inverse - origin), low, high);
        // A step that would take this row out of the source is shortened for all rows.
        const reach = position + (right - 1 - left) * this.step[axis];
        if (reach < low || reach > high) this.step[axis] += this.step[axis] > 0 ? -UNIT : UNIT;
        return position;
      });
      this.rows[y] = { left, right, x: start[0], y: start[1] };
    }
  }
}

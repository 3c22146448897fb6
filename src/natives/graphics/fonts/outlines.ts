// What FreeType's outline functions do. Its Wasm build has left them out.
import type { GlyphOutline } from "./freetype.js";

const Tag = { conic: 0, on: 1 } as const;

/** A move, a line, or a curve with one or two control points: the points after the current one. */
export interface Segment {
  readonly isMove: boolean;
  readonly points: readonly number[];
}

function contoursOf({ ends }: GlyphOutline): number[][] {
  return Array.from(ends, (end, i) => {
    const first = i === 0 ? 0 : ends[i - 1] + 1;
    return Array.from({ length: end + 1 - first }, (_, offset) => first + offset);
  });
}

/** Each contour returns to its start. Between two conic control points, a point on the curve is implied. */
export function segmentsOf(outline: GlyphOutline): Segment[] {
  const pointAt = (index: number) => [outline.points[2 * index], outline.points[2 * index + 1]];
  const tagAt = (index: number) => outline.tags[index] & 3;
  const midway = (a: readonly number[], b: readonly number[]) =>
    a.map((value, axis) => Math.trunc((value + b[axis]) / 2));
  const segments: Segment[] = [];
  for (const contour of contoursOf(outline).filter(({ length }) => length > 0)) {
    const [first, last] = [contour[0], contour[contour.length - 1]];
    const start =
      tagAt(first) === Tag.on
        ? pointAt(contour.shift()!)
        : tagAt(last) === Tag.on
          ? pointAt(contour.pop()!)
          : midway(pointAt(first), pointAt(last));
    segments.push({ isMove: true, points: start });
    let controls: number[] = [];
    for (const index of contour) {
      const point = pointAt(index);
      if (tagAt(index) === Tag.on) segments.push({ isMove: false, points: [...controls.splice(0), ...point] });
      else if (tagAt(index) === Tag.conic && controls.length > 0) {
        segments.push({ isMove: false, points: [...controls, ...midway(controls, point)] });
        controls = point;
      } else controls.push(...point);
    }
    segments.push({ isMove: false, points: [...controls, ...start] });
  }
  return segments;
}

/** The least and the greatest value that the curves reach along an axis. */
export function extentOf(segments: readonly Segment[], axis: 0 | 1): [number, number] {
  let [low, high, current] = [Infinity, -Infinity, 0];
  for (const { points } of segments) {
    const values = [current, ...points.filter((_, i) => i % 2 === axis)];
    current = values[values.length - 1];
    for (const value of [current, ...turningPoints(values).map((t) => Math.round(valueAt(values, t)))])
      [low, high] = [Math.min(low, value), Math.max(high, value)];
  }
  return [low, high];
}

function valueAt(values: readonly number[], t: number): number {
  return values.length === 1
    ? values[0]
    : valueAt(
        values.slice(1).map((value, i) => values[i] + (value - values[i]) * t),
        t,
      );
}

/** Where the derivative of a Bézier polynomial is zero. */
function turningPoints(values: readonly number[]): number[] {
  if (values.length < 3) return [];
  const [p, q, r = 2 * q - p] = values.slice(1).map((value, i) => value - values[i]);
  const [a, b] = values.length === 3 ? [0, q - p] : [p - 2 * q + r, 2 * (q - p)];
  const roots = a === 0 ? [-p / b] : [1, -1].map((sign) => (-b + sign * Math.sqrt(b * b - 4 * a * p)) / (2 * a));
  return roots.filter((t) => t > 0 && t < 1);
}

/** Makes strokes thicker by `strength`. The outline grows up and to the right. */
export function embolden(outline: GlyphOutline, strength: number): void {
  const half = strength >> 1;
  const points = outline.points.slice();
  const contours = contoursOf(outline);
  let area = 0;
  for (const contour of contours) {
    contour.forEach((to, i) => {
      const from = contour.at(i - 1)!;
      area += (points[2 * to + 1] - points[2 * from + 1]) * (points[2 * to] + points[2 * from]);
    });
  }
  const outwards = Math.sign(area);
  for (const contour of contours) {
    /** The direction of travel next to a point, and how far it is to the neighbour there. */
    const edge = (i: number, step: number) => {
      for (let count = 1; count < contour.length; count++) {
        const other = contour.at((i + step * count) % contour.length)!;
        const [dx, dy] = [0, 1].map((axis) => step * (points[2 * other + axis] - points[2 * contour[i] + axis]));
        const length = Math.hypot(dx, dy);
        if (length > 0) return { x: dx / length, y: dy / length, length: Math.round(length) };
      }
      return { x: 0, y: 0, length: 0 };
    };
    contour.forEach((index, i) => {
      const [into, out] = [edge(i, -1), edge(i, 1)];
      const turn = 1 + into.x * out.x + into.y * out.y;
      const sine = outwards * (out.x * into.y - out.y * into.x);
      const room = Math.min(into.length, out.length);
      // A corner moves along its bisector, but a spike stays, and a short edge is not turned inside out.
      const reach = turn <= 1 / 16 ? 0 : half * sine <= room * turn ? half / turn : room / sine;
      outline.points[2 * index] += half + Math.round(outwards * (into.y + out.y) * reach);
      outline.points[2 * index + 1] += half - Math.round(outwards * (into.x + out.x) * reach);
    });
  }
}

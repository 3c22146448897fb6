// Scan conversion without antialiasing: a pixel is inside a path if its centre is. It rounds as OpenJDK does, in `float`.
import { Box } from "../region.js";

const float = Math.fround;
const mean = (a: number, b: number) => float(a + b) / 2;

/** Curves are halved until they are within a pixel of their chords, but at most this often. */
const MAX_HALVINGS = 10;
/** An edge's position has 31 bits of fraction. */
const ONE = 2 ** 31;

interface Edge {
  /** The rows whose centres it crosses: from `top` up to `bottom`. */
  readonly top: number;
  readonly bottom: number;
  readonly winding: number;
  /** The first pixel on its right in the top row, and how that changes with each row. */
  readonly start: number;
  readonly startFraction: number;
  readonly step: number;
  readonly stepFraction: number;
  /** That pixel in the current row. */
  x: number;
}

/** The square of the distance from a point to the chord between a curve's ends. Points are pairs in `points`. */
function deviation(points: readonly number[], at: number): number {
  const dot = (ax: number, ay: number, bx: number, by: number) => float(float(ax * bx) + float(ay * by));
  const dx = float(points[points.length - 2] - points[0]);
  const dy = float(points[points.length - 1] - points[1]);
  let x = float(points[at] - points[0]);
  let y = float(points[at + 1] - points[1]);
  if (dot(x, y, dx, dy) <= 0) return dot(x, y, x, y);
  x = float(dx - x);
  y = float(dy - y);
  const along = Math.max(dot(x, y, dx, dy), 0);
  return float(dot(x, y, x, y) - (along && float(float(along * along) / dot(dx, dy, dx, dy))));
}

export class PathSpans {
  readonly area = new Box(0, 0, 0, 0);
  isEvenOdd = false;
  /** The span that `next` found: in row `y`, from `left` up to `right`. */
  y = -Infinity;
  left = 0;
  right = 0;

  private readonly bounds = [Infinity, Infinity, -Infinity, -Infinity];
  private current = [0, 0];
  private start = [0, 0];
  /** How far normalising moved the current point. */
  private shift = [0, 0];

  /** Once spans are asked for, sorted with the topmost last. */
  private readonly waiting: Edge[] = [];
  private active: Edge[] = [];
  private nextEdge = 0;

  /** Normalising moves each end point to a quarter of a pixel past a corner, so that fills meet their outlines. */
  constructor(readonly isNormalizing: boolean) {}

  get pathBox(): number[] {
    return this.bounds.map((value, i) =>
      Math.abs(value) === Infinity ? 0 : i < 2 ? Math.floor(value) : Math.ceil(value),
    );
  }

  moveTo(point: number[]): void {
    this.close();
    this.accept(point);
    this.current = this.start = point;
  }

  /** A line or a Bézier curve, by the points after the current one. */
  segmentTo(points: number[]): void {
    this.accept(points);
    this.flatten([...this.current, ...points], 0);
    this.current = points.slice(-2);
  }

  close(): void {
    this.flatten([...this.current, ...this.start], 0);
    this.current = this.start;
  }

  skipDownTo(y: number): void {
    this.begin();
    if (this.y >= y) return;
    this.y = y - 1;
    this.nextEdge = this.active.length;
  }

  next(): boolean {
    this.begin();
    const { area } = this;
    do {
      const { active } = this;
      while (this.nextEdge < active.length) {
        this.left = Math.max(active[this.nextEdge].x, area.x1);
        let winding = 0;
        do winding += active[this.nextEdge++].winding;
        while (this.isInside(winding) && this.nextEdge < active.length);
        // Edges to the right of the area were left out.
        this.right = this.isInside(winding) ? area.x2 : Math.min(active[this.nextEdge - 1].x, area.x2);
        if (this.left < this.right) return true;
      }
    } while (this.nextRow());
    return false;
  }

  private isInside(winding: number): boolean {
    return (this.isEvenOdd ? winding & 1 : winding) !== 0;
  }

  private begin(): void {
    if (this.y !== -Infinity) return;
    this.waiting.sort((a, b) => b.top - a.top);
    this.y = this.area.y1 - 1;
  }

  private nextRow(): boolean {
    const { waiting, active } = this;
    if (active.length === 0 && waiting.length === 0) return false;
    const y = (this.y = Math.max(this.y + 1, active.length === 0 ? waiting[waiting.length - 1].top : -Infinity));
    if (y >= this.area.y2) return false;
    while (waiting.length > 0 && waiting[waiting.length - 1].top <= y) active.push(waiting.pop()!);
    // An insertion sort, since the order changes little from one row to the next.
    let count = 0;
    for (const edge of active) {
      if (edge.bottom <= y) continue;
      const rows = y - edge.top;
      edge.x = edge.start + rows * edge.step + Math.floor((edge.startFraction + rows * edge.stepFraction) / ONE);
      let at = count++;
      for (; at > 0 && active[at - 1].x > edge.x; at--) active[at] = active[at - 1];
      active[at] = edge;
    }
    active.length = count;
    this.nextEdge = 0;
    return true;
  }

  private accept(points: number[]): void {
    if (this.isNormalizing) this.normalize(points);
    const { bounds } = this;
    points.forEach((value, i) => {
      if (value < bounds[i & 1]) bounds[i & 1] = value;
      if (value > bounds[2 + (i & 1)]) bounds[2 + (i & 1)] = value;
    });
  }

  /** Control points move with the ends. OpenJDK moves a quadratic's by the new end's vertical shift along both axes. */
  private normalize(points: number[]): void {
    const end = points.length - 2;
    const moved = points.slice(end).map((value) => float(Math.floor(float(value + 0.25)) + 0.25));
    const shift = moved.map((value, axis) => float(value - points[end + axis]));
    for (const axis of [0, 1]) {
      if (end === 2) points[axis] = float(points[axis] + mean(this.shift[axis], shift[1]));
      if (end === 4) {
        points[axis] = float(points[axis] + this.shift[axis]);
        points[2 + axis] = float(points[2 + axis] + shift[axis]);
      }
      points[end + axis] = moved[axis];
    }
    this.shift = shift;
  }

  private flatten(points: readonly number[], halvings: number): void {
    const { area } = this;
    const end = points.length - 2;
    let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
    for (let i = 0; i <= end; i += 2) {
      [left, right] = [Math.min(left, points[i]), Math.max(right, points[i])];
      [top, bottom] = [Math.min(top, points[i + 1]), Math.max(bottom, points[i + 1])];
    }
    if (!(bottom > area.y1 && top < area.y2 && left < area.x2)) return;
    if (right <= area.x1) return this.addEdge(right, points[1], right, points[end + 1]);
    const isFlat = !(end >= 4 && (deviation(points, 2) > 1 || (end === 6 && deviation(points, 4) > 1)));
    if (isFlat || halvings === MAX_HALVINGS) return this.addEdge(points[0], points[1], points[end], points[end + 1]);
    // De Casteljau's construction.
    const first = points.slice(0, 2);
    const second = [...points];
    for (let last = end; last > 0; last -= 2) {
      for (let i = 0; i < last; i++) second[i] = mean(second[i], second[i + 2]);
      first.push(second[0], second[1]);
    }
    this.flatten(first, halvings + 1);
    this.flatten(second, halvings + 1);
  }

  private addEdge(x0: number, y0: number, x1: number, y1: number, winding = 1): void {
    if (y0 > y1) return this.addEdge(x1, y1, x0, y0, -1);
    const top = Math.ceil(float(y0 - 0.5));
    const bottom = Math.ceil(float(y1 - 0.5));
    if (top >= bottom || top >= this.area.y2 || bottom <= this.area.y1) return;
    const dx = float(x1 - x0);
    const dy = float(y1 - y0);
    const slope = float(dx / dy);
    const x = float(x0 + float(float(float(float(top + 0.5) - y0) * dx) / dy));
    const start = Math.ceil(float(x - 0.5));
    const step = Math.floor(slope);
    const startFraction = Math.trunc(float(x - float(start - 0.5)) * (ONE - 1));
    const stepFraction = Math.trunc((slope - step) * (ONE - 1));
    this.waiting.push({ top, bottom, winding, start, startFraction, step, stepFraction, x: start });
  }
}

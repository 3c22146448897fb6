import type { Handle } from "../../../classes/objects/handle.js";

/** It holds the pixels from `x1` and `y1` up to, but without, `x2` and `y2`. */
export class Box {
  constructor(
    public x1: number,
    public y1: number,
    public x2: number,
    public y2: number,
  ) {}

  get isEmpty(): boolean {
    return !(this.x1 < this.x2 && this.y1 < this.y2);
  }

  intersect(x1: number, y1: number, x2: number, y2: number): this {
    if (x1 > this.x1) this.x1 = Math.min(x1, this.x2) | 0;
    if (y1 > this.y1) this.y1 = Math.min(y1, this.y2) | 0;
    if (x2 < this.x2) this.x2 = Math.max(x2, this.x1) | 0;
    if (y2 < this.y2) this.y2 = Math.max(y2, this.y1) | 0;
    return this;
  }

  /** With the bounds of a `Region`, which may be null for no clip. */
  clip(region: Handle): this {
    if (region.isNull) return this;
    return this.intersect(region.getInt("lox"), region.getInt("loy"), region.getInt("hix"), region.getInt("hiy"));
  }
}

/** The part of a surface that lies within the bounds of `region`. */
export function visibleBox({ width, height }: { width: number; height: number }, region: Handle): Box {
  return new Box(0, 0, width, height).clip(region);
}

/** Visits the rectangles that `region` has within `box`, from the top left. `visit` must not allocate. */
export function forEachBox(region: Handle, box: Box, visit: (x1: number, y1: number, x2: number, y2: number) => void) {
  if (box.isEmpty) return;
  const array = region.isNull ? region : region.getObject("bands");
  if (array.isNull) return visit(box.x1, box.y1, box.x2, box.y2);
  // A band is its top, its bottom, a count, and that many pairs of left and right.
  const bands = array.ints();
  const end = region.getInt("endIndex");
  for (let band = 0; band < end && bands[band] < box.y2; band += 3 + 2 * bands[band + 2]) {
    const y1 = Math.max(bands[band], box.y1);
    const y2 = Math.min(bands[band + 1], box.y2);
    for (let i = 0; y1 < y2 && i < bands[band + 2]; i++) {
      const x1 = Math.max(bands[band + 3 + 2 * i], box.x1);
      const x2 = Math.min(bands[band + 4 + 2 * i], box.x2);
      if (x1 < x2) visit(x1, y1, x2, y2);
    }
  }
}

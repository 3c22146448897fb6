// Blends a colour through a mask of coverage: one that Marlin made, or that of an antialiased parallelogram.
import type { Handle } from "../../../../classes/objects/handle.js";
import { javaLang } from "../../../../control/java-error.js";
import { ArrayHeader } from "../../../../memory/object-layout.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import { clamp } from "../pixel-math.js";
import { Box, visibleBox } from "../region.js";
import { ROW, Surface } from "../surface.js";
import { blenderOf } from "./blender.js";
import { Parallelogram, type Side } from "./parallelograms.js";
import { NO_MASK } from "./rules.js";

/** The address of a mask's first byte, once all of it is known to lie in its array. */
export function maskAddress(mask: Handle, offset: number, stride: number, width: number, height: number): number {
  if (mask.isNull) return NO_MASK;
  if (offset < 0 || stride < 0 || offset + (height - 1) * stride + width > mask.length)
    throw javaLang("ArrayIndexOutOfBoundsException", "mask array");
  return mask.address + ArrayHeader.end + offset;
}

/** One row's exact coverage. Each side adds, to the cells that it crosses, the change from the cell on the left. */
class Coverage {
  private readonly changes: Float64Array;
  private total = 0;
  first = 0;
  end = 0;

  constructor(private readonly width: number) {
    this.changes = new Float64Array(width + 2);
  }

  /** A piece of a side between `x1` and `x2`, of a height that is negative where the shape ends. */
  add(x1: number, x2: number, height: number): void {
    const left = Math.min(x1, x2);
    const right = Math.max(x1, x2);
    if (right <= 0 || right - left < 1e-9) return this.addWithinCell((left + right) / 2, height);
    const perPixel = height / (right - left);
    if (left < 0) this.addWithinCell(0, -left * perPixel);
    for (let x = Math.max(left, 0), next; x < Math.min(right, this.width); x = next) {
      next = Math.min(Math.floor(x) + 1, right);
      this.addWithinCell((x + next) / 2, (next - x) * perPixel);
    }
    if (right >= this.width) this.end = this.width;
  }

  /** Turns the next `count` changes, from `first` on, into coverage. */
  take(count: number, mask: Uint8Array): void {
    const { changes, first } = this;
    let { total } = this;
    for (let i = 0; i < count; i++) {
      total += changes[first + i];
      changes[first + i] = 0;
      mask[i] = clamp(total * 255.9999, 0, 255);
    }
    this.total = total;
    this.first += count;
  }

  clear(): void {
    this.changes[this.end] = this.changes[this.end + 1] = this.total = 0;
    this.first = this.width;
    this.end = 0;
  }

  private addWithinCell(middle: number, height: number): void {
    const x = clamp(middle, 0, this.width);
    const cell = x | 0;
    this.changes[cell] += (cell + 1 - x) * height;
    this.changes[cell + 1] += (x - cell) * height;
    this.first = Math.min(this.first, cell);
    this.end = Math.max(this.end, Math.min(cell + 1, this.width));
  }
}

function fillBetween(env: NativeEnv, graphics: Handle, data: Handle, composite: Handle, sides: readonly Side[]): void {
  const surface = new Surface(env, data);
  const xs = sides.flatMap(({ x, y, bottom, slope }) => [x, x + slope * (bottom - y)]);
  const box = visibleBox(surface, graphics.getObject("clipRegion"));
  box.intersect(
    Math.floor(Math.min(...xs)),
    Math.floor(sides[0].y),
    Math.ceil(Math.max(...xs)),
    Math.ceil(sides[1].bottom),
  );
  if (box.isEmpty || xs.some(Number.isNaN)) return;
  const coverage = new Coverage(box.x2 - box.x1);
  const blender = blenderOf(surface, composite);
  const { maskRow } = surface.shared;
  const color = graphics.getInt("eargb");
  for (let row = box.y1; row < box.y2; row++) {
    coverage.clear();
    for (let i = 0; i < sides.length; i++) {
      const { x, y, bottom, slope } = sides[i];
      const from = Math.max(y, row);
      const to = Math.min(bottom, row + 1);
      if (from < to)
        coverage.add(x + slope * (from - y) - box.x1, x + slope * (to - y) - box.x1, i & 2 ? from - to : to - from);
    }
    while (coverage.first < coverage.end) {
      const left = box.x1 + coverage.first;
      const count = Math.min(coverage.end - coverage.first, ROW);
      coverage.take(count, maskRow);
      blender.fill(left, row, count, 1, color, maskRow.byteOffset, 0);
    }
  }
}

export const maskFillNatives = () => [
  nativesOf("sun/java2d/loops/MaskFill", {
    "MaskFill(Lsun/java2d/SunGraphics2D;Lsun/java2d/SurfaceData;Ljava/awt/Composite;IIII[BII)V"(
      env,
      _self,
      graphics,
      data,
      composite,
      x,
      y,
      width,
      height,
      mask,
      offset,
      stride,
    ) {
      const surface = new Surface(env, data);
      const box = new Box(0, 0, surface.width, surface.height).intersect(x, y, x + width, y + height);
      if (box.isEmpty) return;
      const blender = blenderOf(surface, composite);
      const color = graphics.getInt("eargb");
      const start = maskAddress(mask, offset, stride, width, height);
      const at = start === NO_MASK ? NO_MASK : start + (box.y1 - y) * stride + box.x1 - x;
      blender.fill(box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1, color, at, stride);
    },
    "FillAAPgram(Lsun/java2d/SunGraphics2D;Lsun/java2d/SurfaceData;Ljava/awt/Composite;DDDDDD)V": (
      env,
      _self,
      graphics,
      data,
      composite,
      ...shape
    ) => fillBetween(env, graphics, data, composite, Parallelogram.of(...shape).sides),
    "DrawAAPgram(Lsun/java2d/SunGraphics2D;Lsun/java2d/SurfaceData;Ljava/awt/Composite;DDDDDDDD)V": (
      env,
      _self,
      graphics,
      data,
      composite,
      ...shape
    ) => fillBetween(env, graphics, data, composite, Parallelogram.of(...shape).outlineSides),
  }),
];

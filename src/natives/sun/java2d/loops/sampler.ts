import { clamp, premultiply } from "../pixel-math.js";
import type { Box } from "../region.js";
import { ROW, type Surface } from "../surface.js";

/** By the interpolation's number in `AffineTransformOp`, from 1: the side of the square of pixels that a sample draws on. */
const TAPS = [1, 2, 4];

/** Keys's cubic, with a = -1/2, in 256ths: the weight at each distance up to two pixels. Any four taps add up to one. */
export class CubicWeights {
  readonly table = new Int32Array(513);

  constructor() {
    const { table } = this;
    for (let i = 0; i < 384; i++) {
      const x = i / 256;
      table[i] = 256 * (i < 256 ? (1.5 * x - 2.5) * x * x + 1 : ((-0.5 * x + 2.5) * x - 4) * x + 2);
    }
    table[384] = (256 - 2 * table[128]) / 2;
    for (let i = 385; i <= 512; i++) table[i] = 256 - table[512 - i] - table[i - 256] - table[768 - i];
  }
}

/** Samples a box of a surface along a line. Pixels beyond the box repeat those at its edge. */
export class Sampler {
  /** The most samples in one call. */
  readonly capacity: number;
  private readonly taps: number;
  /** For each sample, how far it lies past a pixel's centre, in 256ths: across, and down in the next byte. */
  private readonly fractions: Int32Array;

  constructor(
    private readonly surface: Surface,
    private readonly box: Box,
    interpolation: number,
    private readonly weights: CubicWeights,
  ) {
    this.taps = TAPS[interpolation - 1];
    this.capacity = ROW / this.taps ** 2;
    this.fractions = surface.shared.runRow;
  }

  /** Gives premultiplied pixels. Positions count from the box's corner. */
  sample(x: number, y: number, dx: number, dy: number, count: number): Int32Array {
    const { surface, taps } = this;
    const row = surface.shared.sourceRow;
    const total = count * taps * taps;
    if (taps === 1) this.locateNearest(row, x, y, dx, dy, count);
    else if (taps === 2) this.locatePairs(row, x - 0.5, y - 0.5, dx, dy, count);
    else this.locateSquares(row, x - 0.5, y - 0.5, dx, dy, count);
    surface.gatherRaw(row, total);
    surface.format.decode(row, total, surface, 0, 0);
    if (surface.format.alpha === "straight")
      for (let i = 0; i < total; i++) if (row[i] >>> 24 !== 255) row[i] = premultiply(row[i]);
    if (taps === 2) interpolateLinearly(row, this.fractions, count);
    if (taps === 4) interpolateCubically(row, this.fractions, count, this.weights.table);
    return row;
  }

  private columnOffset(x: number): number {
    const { box } = this;
    return clamp(box.x1 + x, box.x1, box.x2 - 1) * (this.surface.format.bits >> 3);
  }

  private rowOffset(y: number): number {
    const { box } = this;
    return Math.imul(clamp(box.y1 + y, box.y1, box.y2 - 1), this.surface.stride);
  }

  private locateNearest(offsets: Int32Array, x: number, y: number, dx: number, dy: number, count: number): void {
    for (let i = 0; i < count; i++, x += dx, y += dy) offsets[i] = this.rowOffset(y | 0) + this.columnOffset(x | 0);
  }

  /** Positions are above -1, so adding one lets truncation round down. */
  private locatePairs(offsets: Int32Array, x: number, y: number, dx: number, dy: number, count: number): void {
    for (let i = 0; i < count; i++, x += dx, y += dy) {
      const column = ((x + 1) | 0) - 1;
      const line = ((y + 1) | 0) - 1;
      this.fractions[i] = ((x - column) * 256) | (((y - line) * 256) << 8);
      const left = this.columnOffset(column);
      const right = this.columnOffset(column + 1);
      const top = this.rowOffset(line);
      const bottom = this.rowOffset(line + 1);
      offsets[4 * i] = top + left;
      offsets[4 * i + 1] = top + right;
      offsets[4 * i + 2] = bottom + left;
      offsets[4 * i + 3] = bottom + right;
    }
  }

  private locateSquares(offsets: Int32Array, x: number, y: number, dx: number, dy: number, count: number): void {
    for (let i = 0, at = 0; i < count; i++, x += dx, y += dy) {
      const column = ((x + 1) | 0) - 1;
      const line = ((y + 1) | 0) - 1;
      this.fractions[i] = ((x - column) * 256) | (((y - line) * 256) << 8);
      const first = this.columnOffset(column - 1);
      const second = this.columnOffset(column);
      const third = this.columnOffset(column + 1);
      const fourth = this.columnOffset(column + 2);
      for (let down = -1; down <= 2; down++) {
        const start = this.rowOffset(line + down);
        offsets[at++] = start + first;
        offsets[at++] = start + second;
        offsets[at++] = start + third;
        offsets[at++] = start + fourth;
      }
    }
  }
}

/** Across, two channels at a time in 16 bits each; then down, one at a time. */
function interpolateLinearly(row: Int32Array, fractions: Int32Array, count: number): void {
  for (let i = 0; i < count; i++) {
    const across = fractions[i] & 255;
    const down = fractions[i] >> 8;
    let pixel = 0;
    for (let shift = 0; shift <= 8; shift += 8) {
      const top = mix((row[4 * i] >> shift) & 0xff00ff, (row[4 * i + 1] >> shift) & 0xff00ff, across);
      const bottom = mix((row[4 * i + 2] >> shift) & 0xff00ff, (row[4 * i + 3] >> shift) & 0xff00ff, across);
      const low = (mix(top & 0xffff, bottom & 0xffff, down) + 0x8000) >> 16;
      const high = (mix(top >>> 16, bottom >>> 16, down) + 0x8000) & 0xff0000;
      pixel |= (low | high) << shift;
    }
    row[i] = pixel;
  }
}

function mix(a: number, b: number, fraction: number): number {
  return (Math.imul(a, 256 - fraction) + Math.imul(b, fraction)) | 0;
}

function interpolateCubically(row: Int32Array, fractions: Int32Array, count: number, weights: Int32Array): void {
  for (let i = 0, at = 0; i < count; i++) {
    const across = fractions[i] & 255;
    const down = fractions[i] >> 8;
    let [a, r, g, b] = [0x8000, 0x8000, 0x8000, 0x8000];
    for (let y = -256; y <= 512; y += 256) {
      const rowWeight = weights[Math.abs(y - down)];
      for (let x = -256; x <= 512; x += 256) {
        const weight = Math.imul(rowWeight, weights[Math.abs(x - across)]);
        const pixel = row[at++];
        a = (a + Math.imul(pixel >>> 24, weight)) | 0;
        r = (r + Math.imul((pixel >> 16) & 255, weight)) | 0;
        g = (g + Math.imul((pixel >> 8) & 255, weight)) | 0;
        b = (b + Math.imul(pixel & 255, weight)) | 0;
      }
    }
    const alpha = clamp(a >> 16, 0, 255);
    row[i] =
      (alpha << 24) | (clamp(r >> 16, 0, alpha) << 16) | (clamp(g >> 16, 0, alpha) << 8) | clamp(b >> 16, 0, alpha);
  }
}

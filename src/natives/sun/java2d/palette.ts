// From a colour to its index in an `IndexColorModel`.
import { clamp } from "./pixel-math.js";

/** The colour cube has five bits for each channel. */
const CUBE_CELLS = 1 << 15;
const cellOf = (pixel: number) => ((pixel >> 9) & 0x7c00) | ((pixel >> 6) & 0x3e0) | ((pixel >> 3) & 0x1f);

/** The offset of an 8 by 8 ordered dither, across the distance between neighbours among 256 evenly spread colours. */
function ditherAt(x: number, y: number): number {
  let rank = 0;
  for (let bit = 0; bit < 3; bit++) rank = (rank << 2) | ((((x ^ y) >> bit) & 1) << 1) | ((y >> bit) & 1);
  return ((rank * 40) >> 6) - 20;
}

const isPrimary = (pixel: number) => (pixel & 0x10101) * 255 === (pixel & 0xffffff);

export class Palette {
  private readonly cube = new Uint16Array(CUBE_CELLS);
  private readonly dither = Int8Array.from({ length: 64 }, (_, at) => ditherAt(at & 7, at >> 3));
  /** Whether it has the cube's eight corners, which are then not dithered. */
  private readonly hasPrimaries: boolean;
  private grays: Int32Array | undefined;

  constructor(readonly colors: Int32Array) {
    this.flood();
    this.hasPrimaries = [0, 0xff, 0xff00, 0xffff, 0xff0000, 0xff00ff, 0xffff00, 0xffffff].every((corner) => {
      const nearest = colors[this.nearest(corner)];
      return [0, 8, 16].every((shift) => Math.abs(((nearest >> shift) & 255) - ((corner >> shift) & 255)) <= 5);
    });
  }

  nearest(pixel: number): number {
    return this.cube[cellOf(pixel)];
  }

  /** Green has red's pattern mirrored, and blue has it upside down. */
  dithered(pixel: number, x: number, y: number): number {
    if (this.hasPrimaries && isPrimary(pixel)) return this.nearest(pixel);
    const at = ((y & 7) << 3) | (x & 7);
    const red = clamp(((pixel >> 16) & 255) + this.dither[at], 0, 255);
    const green = clamp(((pixel >> 8) & 255) + this.dither[at ^ 0o07], 0, 255);
    const blue = clamp((pixel & 255) + this.dither[at ^ 0o70], 0, 255);
    return this.nearest((red << 16) | (green << 8) | blue);
  }

  nearestGray(level: number): number {
    return (this.grays ??= this.indexGrays())[level];
  }

  /** Each colour claims its own cell, and then the free neighbours of its cells, a round at a time. Ties go as in OpenJDK. */
  private flood(): void {
    const { colors, cube } = this;
    const isTaken = new Uint8Array(CUBE_CELLS);
    let claimed: number[] = [];
    const claim = (cell: number, index: number) => {
      if (isTaken[cell]) return;
      isTaken[cell] = 1;
      cube[cell] = index;
      claimed.push(cell);
    };
    for (let low = 0, high = colors.length - 1; low <= high; low++, high--)
      for (const index of [low, high]) claim(cellOf(colors[index]), index);
    while (claimed.length > 0) {
      const round = claimed.reverse();
      claimed = [];
      for (const cell of round) {
        for (let shift = 10; shift >= 0; shift -= 5) {
          if (((cell >> shift) & 31) < 31) claim(cell + (1 << shift), cube[cell]);
          if (((cell >> shift) & 31) > 0) claim(cell - (1 << shift), cube[cell]);
        }
      }
    }
  }

  /** A level that it lacks goes to the next one up from halfway between the two. */
  private indexGrays(): Int32Array {
    const exact = new Map<number, number>();
    this.colors.forEach((color, index) => {
      if (color !== 0 && (color & 255) * 0x10101 === (color & 0xffffff)) exact.set(color & 255, index);
    });
    const grays = new Int32Array(256);
    [...exact.keys()]
      .sort((a, b) => a - b)
      .forEach((level, i, levels) => grays.fill(exact.get(level)!, i === 0 ? 0 : (levels[i - 1] + level) >> 1));
    return grays;
  }
}

// Porter and Duff's compositing, with Java2D's own order of rounding.
import type { Handle } from "../../../../classes/objects/handle.js";
import { multiply, OPAQUE, premultiply, RGB, scale, toGray, unpremultiply } from "../pixel-math.js";
import { ROW, type Surface } from "../surface.js";

const SRC = 2;
export const SRC_OVER = 3;
const SRC_IN = 5;

/** A factor is 0, 1, the other side's alpha, or one minus that. Each is that alpha, ANDed and XORed with these. */
const Factor = { zero: [0, 0], one: [0, 255], alpha: [255, 0], rest: [255, 255] } as const;

/** By the rule's number in `AlphaComposite`, from 1: the factors of the source and of the target. */
const RULES = [
  "zero zero", // Clear
  "one zero", // Src
  "one rest", // SrcOver
  "rest one", // DstOver
  "alpha zero", // SrcIn
  "zero alpha", // DstIn
  "rest zero", // SrcOut
  "zero rest", // DstOut
  "zero one", // Dst
  "alpha rest", // SrcAtop
  "rest alpha", // DstAtop
  "rest rest", // Xor
];

/** Where a mask is wanted: full coverage. */
export const NO_MASK = -1;

/** Blends rows onto a surface. A mask is a byte of coverage for each pixel, at `maskAt` in `masks`. */
export class Blender {
  /** The row under way is in `pixels`, from `start`: in the surface itself if it is ARGB, or else in a copy. */
  private readonly pixels: Int32Array;
  private start = 0;
  private readonly touched: Uint8Array;
  /** The alpha that an opaque surface's pixels get when read, and lose when written. */
  private readonly impliedAlpha: number;
  private readonly isPremultiplied: boolean;
  /** Full coverage sets a pixel to the very colour. */
  private readonly replaces: boolean;
  private readonly factors: readonly number[] | null;

  constructor(
    readonly surface: Surface,
    private readonly masks: Uint8Array,
    rule: number,
    private readonly extraAlpha = 255,
  ) {
    const { format, shared, memory } = surface;
    this.pixels = format.isArgb ? memory.i32 : shared.targetRow;
    this.touched = shared.touched;
    this.impliedAlpha = format.alpha === "none" ? OPAQUE : 0;
    this.isPremultiplied = format.alpha === "premultiplied";
    // OpenJDK has only its general loop for a palette of colours, and that rounds otherwise than the special ones.
    const hasSpecialLoops = !format.isIndexed || format.isGray === true;
    this.factors = rule === SRC_OVER && hasSpecialLoops ? null : factorsOf(rule);
    this.replaces = !format.isIndexed && (rule === SRC || (rule === SRC_IN && format.alpha === "none"));
  }

  /** By an `AlphaComposite`, with masks in the VM's memory. */
  static of(surface: Surface, composite: Handle, masks: Uint8Array = surface.memory.u8): Blender {
    return new Blender(
      surface,
      masks,
      composite.getInt("rule"),
      Math.trunc(composite.getFloat("extraAlpha") * 255 + 0.5),
    );
  }

  /** `color` is not premultiplied, and has the extra alpha in it. */
  fill(x: number, y: number, width: number, color: number, maskAt: number): void {
    const straight = this.surface.format.isGray ? toGray(color) : color;
    if (!this.factors && color >>> 24 === 0) return;
    for (let done = 0; done < width; done += ROW) {
      const count = Math.min(ROW, width - done);
      const at = maskAt === NO_MASK ? NO_MASK : maskAt + done;
      this.open(x + done, y, count);
      if (this.factors) this.fillByRule(count, straight, at, this.factors);
      else this.fillOver(count, premultiply(straight), at);
      this.close(x + done, y, count);
    }
  }

  /** At most `ROW` pixels of `source`, which may be spoilt. */
  blit(x: number, y: number, count: number, source: Int32Array, isPremultiplied: boolean, maskAt: number): void {
    if (this.surface.format.isGray) for (let i = 0; i < count; i++) source[i] = toGray(source[i]);
    this.open(x, y, count);
    if (this.factors) this.blitByRule(count, source, isPremultiplied, maskAt, this.factors);
    else this.blitOver(count, source, isPremultiplied, maskAt);
    this.close(x, y, count);
  }

  private fillOver(count: number, color: number, maskAt: number): void {
    const { pixels, start, masks, touched } = this;
    for (let i = 0; i < count; i++) {
      const coverage = maskAt === NO_MASK ? 255 : masks[maskAt + i];
      if (coverage === 0) continue;
      const source = coverage === 255 ? color : scale(color, coverage);
      const rest = 255 - (source >>> 24);
      pixels[start + i] = rest === 0 ? source : this.sum(source, pixels[start + i], rest);
      touched[i] = 1;
    }
  }

  private blitOver(count: number, row: Int32Array, isPremultiplied: boolean, maskAt: number): void {
    const { pixels, start, masks, touched, extraAlpha, impliedAlpha } = this;
    for (let i = 0; i < count; i++) {
      const coverage = maskAt === NO_MASK ? extraAlpha : multiply(masks[maskAt + i], extraAlpha);
      const pixel = row[i];
      const alpha = coverage === 255 ? pixel >>> 24 : multiply(coverage, pixel >>> 24);
      if (alpha === 0) continue;
      if (alpha === 255) pixels[start + i] = pixel & ~impliedAlpha;
      else {
        const source = isPremultiplied ? scale(pixel, coverage) : scale(pixel | OPAQUE, alpha);
        pixels[start + i] = this.sum(source, pixels[start + i], 255 - alpha);
      }
      touched[i] = 1;
    }
  }

  private fillByRule(count: number, color: number, maskAt: number, factors: readonly number[]): void {
    const { pixels, start, masks, touched } = this;
    const [sourceAnd, sourceXor, targetAnd, targetXor] = factors;
    const source = premultiply(color);
    const whole = this.isPremultiplied || source === 0 ? source : color;
    for (let i = 0; i < count; i++) {
      const coverage = maskAt === NO_MASK ? 255 : masks[maskAt + i];
      const target = pixels[start + i] | this.impliedAlpha;
      const sourceFactor = multiply(coverage, ((target >>> 24) & sourceAnd) ^ sourceXor);
      const targetFactor = 255 - coverage + multiply(coverage, ((color >>> 24) & targetAnd) ^ targetXor);
      if (sourceFactor === 0 && targetFactor === 255) continue;
      pixels[start + i] =
        this.replaces && coverage === 255 ? whole : this.sum(scale(source, sourceFactor), target, targetFactor);
      touched[i] = 1;
    }
  }

  private blitByRule(
    count: number,
    row: Int32Array,
    isPremultiplied: boolean,
    maskAt: number,
    factors: readonly number[],
  ) {
    const { pixels, start, masks, touched, extraAlpha } = this;
    const [sourceAnd, sourceXor, targetAnd, targetXor] = factors;
    for (let i = 0; i < count; i++) {
      const coverage = maskAt === NO_MASK ? 255 : masks[maskAt + i];
      const target = pixels[start + i] | this.impliedAlpha;
      const sourceAlpha = multiply(extraAlpha, row[i] >>> 24);
      const sourceFactor = multiply(coverage, ((target >>> 24) & sourceAnd) ^ sourceXor);
      const targetFactor = 255 - coverage + multiply(coverage, (sourceAlpha & targetAnd) ^ targetXor);
      const alpha = multiply(sourceFactor, sourceAlpha);
      const colorFactor = isPremultiplied ? multiply(sourceFactor, extraAlpha) : alpha;
      if (colorFactor === 0 && targetFactor === 255) continue;
      pixels[start + i] = this.sum((alpha << 24) | scale(row[i] & RGB, colorFactor), target, targetFactor);
      touched[i] = 1;
    }
  }

  /** A premultiplied `source` plus a share of the surface's pixel, as the surface keeps it. */
  private sum(source: number, target: number, share: number): number {
    if (this.isPremultiplied) return (source + scale(target, share)) | 0;
    const alpha = (target | this.impliedAlpha) >>> 24;
    const sum = (source + scale(target | OPAQUE, alpha === 255 ? share : multiply(share, alpha))) | 0;
    return (sum >>> 24 === 255 ? sum : unpremultiply(sum)) & ~this.impliedAlpha;
  }

  private open(x: number, y: number, count: number): void {
    const { surface } = this;
    if (surface.format.isArgb) this.start = surface.addressOf(x, y) >>> 2;
    else {
      surface.read(x, y, count, this.pixels);
      this.touched.fill(0, 0, count);
    }
  }

  /** Writes back only what changed, since a pixel may not survive being read and written. */
  private close(x: number, y: number, count: number): void {
    const { surface, pixels, touched } = this;
    if (surface.format.isArgb) return;
    const run = surface.shared.runRow;
    for (let i = 0; i < count; i++) {
      let length = 0;
      for (; i < count && touched[i]; i++) run[length++] = pixels[i];
      if (length > 0) surface.write(x + i - length, y, length, run);
    }
  }
}

function factorsOf(rule: number): number[] {
  return RULES[rule - 1].split(" ").flatMap((name) => Factor[name as keyof typeof Factor]);
}

// Porter and Duff's compositing, with Java2D's own order of rounding.
import type { Handle } from "../../../../classes/objects/handle.js";
import { multiply, OPAQUE, premultiply, RGB, scale, toGray, unpremultiply } from "../pixel-math.js";
import { ROW, type Surface } from "../surface.js";
import { SourceOver } from "./source-over.js";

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

/** In the place of a mask's address: full coverage. */
export const NO_MASK = 0;

/** Blends rows onto a surface. A mask is a byte of coverage for each pixel, in the VM's memory. */
export class Blender {
  /** The row under way is at this index of the memory's `int`s: in the surface itself if it is ARGB, or else in a copy. */
  private start = 0;
  /** The alpha that an opaque surface's pixels get when read, and lose when written. */
  private readonly impliedAlpha: number;
  private readonly isPremultiplied: boolean;
  /** Full coverage sets a pixel to the very colour. */
  private readonly replaces: boolean;
  /** Null where the loops of `SourceOver` serve. */
  private readonly factors: readonly number[] | null;
  private readonly over: SourceOver["loops"];

  constructor(
    readonly surface: Surface,
    rule: number,
    private readonly extraAlpha = 255,
  ) {
    const { format, env } = surface;
    this.over = env.state(SourceOver).loops;
    this.impliedAlpha = format.alpha === "none" ? OPAQUE : 0;
    this.isPremultiplied = format.alpha === "premultiplied";
    // OpenJDK has only its general loop for a palette of colours, and that rounds otherwise than the special ones.
    const hasSpecialLoops = !format.isIndexed || format.isGray === true;
    this.factors = rule === SRC_OVER && hasSpecialLoops ? null : factorsOf(rule);
    this.replaces = !format.isIndexed && (rule === SRC || (rule === SRC_IN && format.alpha === "none"));
  }

  /** By an `AlphaComposite`. */
  static of(surface: Surface, composite: Handle): Blender {
    return new Blender(surface, composite.getInt("rule"), Math.trunc(composite.getFloat("extraAlpha") * 255 + 0.5));
  }

  /** `color` is not premultiplied, and has the extra alpha in it. */
  fill(x: number, y: number, width: number, height: number, color: number, mask: number, maskStride: number): void {
    const { surface, factors, impliedAlpha } = this;
    const straight = surface.format.isGray ? toGray(color) : color;
    const [source, isPremultiplied] = [premultiply(straight), Number(this.isPremultiplied)];
    if (!factors && source === 0) return;
    if (!factors && surface.format.isArgb)
      return this.over.fill(
        surface.addressOf(x, y),
        width,
        mask,
        impliedAlpha,
        isPremultiplied,
        source,
        height,
        surface.stride,
        maskStride,
      );
    for (let row = 0; row < height; row++) {
      for (let done = 0; done < width; done += ROW) {
        const count = Math.min(ROW, width - done);
        const at = mask === NO_MASK ? NO_MASK : mask + row * maskStride + done;
        this.open(x + done, y + row, count);
        if (factors) this.fillByRule(count, straight, at, factors);
        else {
          this.over.fill(4 * this.start, count, at, impliedAlpha, isPremultiplied, source, 1, 0, 0);
          if (at === NO_MASK) surface.shared.touched.fill(1, 0, count);
          else surface.memory.u8.copyWithin(surface.shared.touched.byteOffset, at, at + count);
        }
        this.close(x + done, y + row, count);
      }
    }
  }

  /** `source` is one of the shared rows, and may be spoilt. */
  blit(x: number, y: number, count: number, source: Int32Array, isPremultiplied: boolean, mask: number): void {
    const { surface, factors, impliedAlpha, extraAlpha } = this;
    if (surface.format.isGray) for (let i = 0; i < count; i++) source[i] = toGray(source[i]);
    this.open(x, y, count);
    if (factors) this.blitByRule(count, source, isPremultiplied, mask, factors);
    else
      this.over.blit(
        4 * this.start,
        count,
        mask,
        impliedAlpha,
        Number(this.isPremultiplied),
        source.byteOffset,
        Number(isPremultiplied),
        extraAlpha,
        surface.shared.touched.byteOffset,
      );
    this.close(x, y, count);
  }

  private fillByRule(count: number, color: number, maskAt: number, factors: readonly number[]): void {
    const { start, surface } = this;
    const [{ i32: pixels, u8: masks }, { touched }] = [surface.memory, surface.shared];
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
    const { start, surface, extraAlpha } = this;
    const [{ i32: pixels, u8: masks }, { touched }] = [surface.memory, surface.shared];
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
    const { targetRow, touched } = surface.shared;
    this.start = (surface.format.isArgb ? surface.addressOf(x, y) : targetRow.byteOffset) >>> 2;
    if (surface.format.isArgb) return;
    surface.read(x, y, count, targetRow);
    touched.fill(0, 0, count);
  }

  /** Writes back only what changed, since a pixel may not survive being read and written. */
  private close(x: number, y: number, count: number): void {
    const { surface } = this;
    if (surface.format.isArgb) return;
    const { runRow: run, targetRow: pixels, touched } = surface.shared;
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

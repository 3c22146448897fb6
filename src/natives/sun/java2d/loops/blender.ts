// Porter and Duff's compositing, with Java2D's own order of rounding.
import type { Handle } from "../../../../classes/objects/handle.js";
import type { AlphaKind } from "../pixel-formats.js";
import { multiply, OPAQUE, premultiply, RGB, scale, toGray, unpremultiply } from "../pixel-math.js";
import { ROW, type Surface } from "../surface.js";
import { DeepGrayBlender } from "./deep-gray-blender.js";
import { type Blender, factorsOf, NO_MASK, Rule } from "./rules.js";
import { SourceOver } from "./source-over.js";

export function blenderFor(surface: Surface, rule: number, extraAlpha = 1): Blender {
  return new (surface.format.name === "UshortGray" ? DeepGrayBlender : ArgbBlender)(surface, rule, extraAlpha);
}

/** By an `AlphaComposite`. */
export function blenderOf(surface: Surface, composite: Handle): Blender {
  return blenderFor(surface, composite.getInt("rule"), composite.getFloat("extraAlpha"));
}

class ArgbBlender implements Blender {
  private readonly extraAlpha: number;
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
    private readonly surface: Surface,
    rule: number,
    extraAlpha: number,
  ) {
    const { format, env } = surface;
    this.extraAlpha = Math.trunc(extraAlpha * 255 + 0.5);
    this.over = env.state(SourceOver).loops;
    this.impliedAlpha = format.alpha === "none" ? OPAQUE : 0;
    this.isPremultiplied = format.alpha === "premultiplied";
    // OpenJDK has only its general loop for a palette of colours, and that rounds otherwise than the special ones.
    const hasSpecialLoops = !format.isIndexed || format.isGray === true;
    this.factors = rule === Rule.srcOver && hasSpecialLoops ? null : factorsOf(rule, 255);
    this.replaces = !format.isIndexed && (rule === Rule.src || (rule === Rule.srcIn && format.alpha === "none"));
  }

  fill(x: number, y: number, width: number, height: number, color: number, mask: number, maskStride: number): void {
    const { surface, factors, impliedAlpha } = this;
    const straight = surface.format.isGray ? toGray(color) : color;
    const source = premultiply(straight);
    const isPremultiplied = Number(this.isPremultiplied);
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

  blit(x: number, y: number, count: number, source: Int32Array, alpha: AlphaKind, mask: number): void {
    const isPremultiplied = alpha === "premultiplied";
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

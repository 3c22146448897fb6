// Compositing onto 16 bits of gray. Products are rounded down, at the steps where Java2D's loops round them.
import type { AlphaKind } from "../pixel-formats.js";
import { deepLuminance } from "../pixel-math.js";
import type { Surface } from "../surface.js";
import { type Blender, factorsOf, NO_MASK, Rule } from "./rules.js";

const ONE = 0xffff;

const times = (a: number, b: number) => Math.floor((a * b) / ONE);
const sumOfProducts = (a: number, b: number, c: number, d: number) => Math.floor((a * b + c * d) / ONE);
const alphaOf = (pixel: number) => (pixel >>> 24) * 257;
const unpremultiply = (gray: number, alpha: number) => (alpha === 0 ? gray : Math.floor((gray * ONE) / alpha));

/** Gives the new gray of the row's pixel at `index`. */
type Blend = (gray: number, coverage: number, index: number) => number;

export class DeepGrayBlender implements Blender {
  private readonly factors: readonly number[];
  private readonly extraAlpha: number;

  constructor(
    private readonly surface: Surface,
    private readonly rule: number,
    extraAlpha: number,
  ) {
    this.factors = factorsOf(rule, ONE);
    this.extraAlpha = Math.trunc(extraAlpha * ONE + 0.5);
  }

  fill(x: number, y: number, width: number, height: number, color: number, mask: number, maskStride: number): void {
    const blend = this.blendOf(color);
    for (let row = 0; row < height; row++)
      this.blendRow(x, y + row, width, mask === NO_MASK ? NO_MASK : mask + row * maskStride, blend);
  }

  blit(x: number, y: number, count: number, source: Int32Array, kind: AlphaKind, mask: number): void {
    const { extraAlpha } = this;
    const isPremultiplied = kind === "premultiplied";
    const over: Blend = (gray, coverage, i) => {
      const share = times(coverage, extraAlpha);
      const alpha = times(share, alphaOf(source[i]));
      if (alpha === 0) return gray;
      return sumOfProducts(ONE - alpha, gray, isPremultiplied ? share : alpha, deepLuminance(source[i]));
    };
    const byRule: Blend = (gray, coverage, i) => {
      const [share, sourceAlpha] = [this.sourceShare(coverage), times(extraAlpha, alphaOf(source[i]))];
      const alpha = times(share, sourceAlpha);
      const ink = times(isPremultiplied ? times(share, extraAlpha) : alpha, deepLuminance(source[i]));
      const kept = this.targetShare(coverage, sourceAlpha);
      return unpremultiply(ink + times(kept, gray), alpha + kept);
    };
    this.blendRow(x, y, count, mask, this.rule === Rule.srcOver && kind !== "none" ? over : byRule);
  }

  private blendOf(color: number): Blend {
    const { rule } = this;
    const alpha = alphaOf(color);
    const straight = alpha === 0 ? 0 : deepLuminance(color);
    const source = times(alpha, straight);
    if (rule === Rule.clear || rule === Rule.src || rule === Rule.srcIn || (rule === Rule.srcOver && alpha === ONE)) {
      return (gray, coverage) =>
        coverage === ONE
          ? straight
          : unpremultiply(
              sumOfProducts(ONE - coverage, gray, coverage, source),
              ONE - coverage + times(coverage, alpha),
            );
    }
    if (rule === Rule.srcOver)
      return (gray, coverage) => times(coverage, source) + times(ONE - times(coverage, alpha), gray);
    return (gray, coverage) => {
      const [share, kept] = [this.sourceShare(coverage), this.targetShare(coverage, alpha)];
      return unpremultiply(times(share, source) + times(kept, gray), times(share, alpha) + kept);
    };
  }

  private sourceShare(coverage: number): number {
    return times(coverage, this.factors[0] ^ this.factors[1]);
  }

  private targetShare(coverage: number, sourceAlpha: number): number {
    return ONE - coverage + times(coverage, (sourceAlpha & this.factors[2]) ^ this.factors[3]);
  }

  private blendRow(x: number, y: number, count: number, mask: number, blend: Blend): void {
    const { u8, view } = this.surface.memory;
    for (let i = 0, at = this.surface.addressOf(x, y); i < count; i++, at += 2) {
      const coverage = mask === NO_MASK ? ONE : u8[mask + i] * 257;
      if (coverage !== 0) view.setUint16(at, blend(view.getUint16(at, true), coverage, i), true);
    }
  }
}

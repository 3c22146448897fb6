// Porter and Duff's rules, by their numbers in `AlphaComposite`.
import type { AlphaKind } from "../pixel-formats.js";

export const Rule = { clear: 1, src: 2, srcOver: 3, srcIn: 5 } as const;

/** A factor is 0, 1, the other side's alpha, or one minus that. Each is that alpha, ANDed and XORed with these times 1. */
const Factor = { zero: [0, 0], one: [0, 1], alpha: [1, 0], rest: [1, 1] } as const;

/** The factors of the source and of the target. */
const FACTORS = [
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

/** What to AND and XOR for the source's factor, then for the target's. `one` is the greatest alpha. */
export function factorsOf(rule: number, one: number): number[] {
  const names = FACTORS[rule - 1].split(" ") as (keyof typeof Factor)[];
  return names.flatMap((name) => Factor[name].map((bit) => bit * one));
}

/** In the place of a mask's address: full coverage. */
export const NO_MASK = 0;

/** Blends rows onto a surface. A mask is a byte of coverage for each pixel, in the VM's memory. */
export interface Blender {
  /** `color` is not premultiplied, and has the extra alpha in it. */
  fill(x: number, y: number, width: number, height: number, color: number, mask: number, maskStride: number): void;
  /** `source` is one of the shared rows, and may be spoilt. */
  blit(x: number, y: number, count: number, source: Int32Array, alpha: AlphaKind, mask: number): void;
}

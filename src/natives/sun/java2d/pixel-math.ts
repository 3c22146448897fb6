// Java2D's 8-bit arithmetic, in which 255 stands for one. A pixel is ARGB in an `int`.

export const OPAQUE = 0xff000000 | 0;
export const RGB = 0xffffff;

/** `a * b / 255`, rounded. */
export function multiply(a: number, b: number): number {
  const product = a * b + 128;
  return (product + (product >> 8)) >> 8;
}

/** Multiplies all four channels, two at a time. */
export function scale(pixel: number, factor: number): number {
  const low = (Math.imul(pixel & 0xff00ff, factor) + 0x800080) | 0;
  const high = (Math.imul((pixel >>> 8) & 0xff00ff, factor) + 0x800080) | 0;
  return (((low + ((low >>> 8) & 0xff00ff)) >>> 8) & 0xff00ff) | ((high + ((high >>> 8) & 0xff00ff)) & 0xff00ff00);
}

export function premultiply(pixel: number): number {
  return scale(pixel | OPAQUE, pixel >>> 24);
}

export function unpremultiply(pixel: number): number {
  const alpha = pixel >>> 24;
  if (alpha === 0 || alpha === 255) return pixel;
  const reciprocal = ((0xff000000 + (alpha >> 1)) / alpha) | 0;
  const red = divide((pixel >> 16) & 255, alpha, reciprocal);
  const green = divide((pixel >> 8) & 255, alpha, reciprocal);
  return (pixel & OPAQUE) | (red << 16) | (green << 8) | divide(pixel & 255, alpha, reciprocal);
}

/** `reciprocal` is `255 / alpha`, with 24 bits of fraction. */
function divide(value: number, alpha: number, reciprocal: number): number {
  return value >= alpha ? 255 : (Math.imul(value, reciprocal) + 0x800000) >>> 24;
}

/** Java2D's loops weigh the channels as they are, with no regard to gamma. */
export function luminance(pixel: number): number {
  return (77 * ((pixel >> 16) & 255) + 150 * ((pixel >> 8) & 255) + 29 * (pixel & 255) + 128) >> 8;
}

/** The same in 16 bits. */
export function deepLuminance(pixel: number): number {
  return (19672 * ((pixel >> 16) & 255) + 38621 * ((pixel >> 8) & 255) + 7500 * (pixel & 255)) >> 8;
}

/** Keeps the alpha. */
export function toGray(pixel: number): number {
  return (pixel & OPAQUE) | (luminance(pixel) * 0x10101);
}

export function clamp(value: number, low: number, high: number): number {
  return value < low ? low : value > high ? high : value;
}

/** What is left of a number in fixed point with 32 bits of fraction. Sums of such numbers are exact, as they are in a `long`. */
export function toFixedPoint(value: number): number {
  return Math.trunc(value * 2 ** 32) / 2 ** 32;
}

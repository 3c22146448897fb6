import {
  EXPONENT_BIAS,
  EXPONENT_SHIFT,
  exponentOf,
  FRACTION_MASK,
  magnitudeWord,
  polynomial,
  powerOfTwo,
  withHighWord,
} from "./double-words.js";

/** Each constant's high part ends in enough zeros that its product with an exponent is exact. */
export const LN2_HIGH = 6.9314718036912381649e-1;
export const LN2_LOW = 1.90821492927058770002e-10;
const LOG10_2_HIGH = 3.01029995663611771306e-1;
const LOG10_2_LOW = 3.69423907715893078616e-13;

/** With `s = f / (2 + f)`, `log(1 + f) = 2s + s * R`, and these are the coefficients of R in s². */
const SERIES = [
  0, 6.66666666666673513e-1, 3.999999999940941908e-1, 2.857142874366239149e-1, 2.222219843214978396e-1,
  1.818357216161805012e-1, 1.531383769920937332e-1, 1.479819860511658591e-1,
];
const SERIES_ODD = SERIES.filter((_, power) => power % 2 === 1);
const SERIES_EVEN = SERIES.filter((_, power) => power % 2 === 0);

const SMALLEST_NORMAL = 2.2250738585072014e-308;
/** Scaling by 2 to this power makes any subnormal number normal. */
const SUBNORMAL_SCALE = 54;

export function log(x: number): number {
  // ECMAScript fixes the answers outside this range.
  if (!(x > 0 && x < Infinity)) return Math.log(x);
  const { normal, exponent } = normalize(x);
  // x = 2^k (1 + f), with 1 + f between √2/2 and √2.
  const fraction = magnitudeWord(normal) & FRACTION_MASK;
  const halvings = fraction >= 0x6a09c ? 1 : 0;
  const k = exponent + halvings;
  const f = withExponent(normal, -halvings) - 1;
  if (((fraction + 2) & FRACTION_MASK) < 3) return assemble(k, f, f * f * (0.5 - f * (1 / 3)) - k * LN2_LOW);

  const s = f / (2 + f);
  const square = s * s;
  const series = square * polynomial(square * square, SERIES_ODD) + polynomial(square * square, SERIES_EVEN);
  if (fraction < 0x6147a || fraction > 0x6b851) return assemble(k, f, s * (f - series) - k * LN2_LOW);
  const halfSquare = 0.5 * f * f;
  return assemble(k, f, halfSquare - (s * (halfSquare + series) + k * LN2_LOW));
}

export function log10(x: number): number {
  if (!(x > 0 && x < Infinity)) return Math.log(x);
  const { normal, exponent } = normalize(x);
  const halvings = exponent < 0 ? 1 : 0;
  const k = exponent + halvings;
  return k * LOG10_2_LOW + Math.LOG10E * log(withExponent(normal, -halvings)) + k * LOG10_2_HIGH;
}

export function log1p(x: number): number {
  if (!(x > -1 && x < Infinity)) return Math.log(1 + x);
  const word = magnitudeWord(x);
  if (word < 0x3c900000) return x; // 2^-54
  if (word < 0x3e200000) return x - x * x * 0.5; // 2^-29
  if (x > 0 ? word < 0x3fda827a : word <= 0x3fd2bec3) return log1pKernel(0, x, 0); // √2 - 1 and √2/2 - 1

  const isHuge = word >= 0x43400000; // 2^53
  const sum = isHuge ? x : 1 + x;
  const lost = isHuge ? 0 : (sum >= 2 ? 1 - (sum - x) : x - (sum - 1)) / sum;
  const fraction = magnitudeWord(sum) & FRACTION_MASK;
  const halvings = fraction >= 0x6a09e ? 1 : 0;
  const k = exponentOf(sum) + halvings;
  const f = withExponent(sum, -halvings) - 1;
  const correction = k === 0 ? 0 : k * LN2_LOW + lost;
  if (((fraction + 3) & FRACTION_MASK) >= 4) return log1pKernel(k, f, correction);
  return assemble(k, f, 0.5 * f * f * (1 - (2 / 3) * f) - correction);
}

function log1pKernel(k: number, f: number, correction: number): number {
  const s = f / (2 + f);
  const halfSquare = 0.5 * f * f;
  return assemble(k, f, halfSquare - (s * (halfSquare + polynomial(s * s, SERIES)) + correction));
}

/** `k ln 2 + f - shortfall`, adding the small terms first. */
function assemble(k: number, f: number, shortfall: number): number {
  return k * LN2_HIGH - (shortfall - f);
}

/** A normal number with the fraction of `x`, and the true exponent of `x`. */
function normalize(x: number): { normal: number; exponent: number } {
  const scale = x < SMALLEST_NORMAL ? SUBNORMAL_SCALE : 0;
  const normal = scale === 0 ? x : x * powerOfTwo(scale);
  return { normal, exponent: exponentOf(normal) - scale };
}

function withExponent(x: number, exponent: number): number {
  return withHighWord(x, (magnitudeWord(x) & FRACTION_MASK) | ((exponent + EXPONENT_BIAS) << EXPONENT_SHIFT));
}

import { magnitudeWord, polynomial, powerOfTwo } from "./double-words.js";
import { LN2_HIGH, LN2_LOW } from "./logarithms.js";

/** Minimax coefficients on [-ln 2 / 2, ln 2 / 2]. */
const EXP = [
  0, 1.66666666666666019037e-1, -2.77777777770155933842e-3, 6.61375632143793436117e-5, -1.6533902205465251539e-6,
  4.13813679705723846039e-8,
];
const EXPM1 = [
  1, -3.33333333333331316428e-2, 1.58730158725481460165e-3, -7.93650757867487942473e-5, 4.00821782732936239552e-6,
  -2.01099218183624371326e-7,
];

/** The largest arguments with a finite exponential, and with a finite hyperbolic sine or cosine. */
const EXP_LIMIT = 709.782712893384;
const HYPERBOLIC_LIMIT = 710.4758600739439;
/** From here on, `e^-x` is lost beside `e^x`. */
const ONE_SIDED = 22;

export function expm1(x: number): number {
  const word = magnitudeWord(x);
  if (word < 0x3c900000 || Number.isNaN(x)) return x; // 2^-54
  if (x > EXP_LIMIT) return Infinity;
  if (x < 0 && word >= 0x4043687a) return -1; // 56 ln 2

  const k = nearestMultipleOfLn2(x);
  const [high, low] = [x - k * LN2_HIGH, k * LN2_LOW];
  const r = high - low;
  const halfSquare = r * (0.5 * r);
  const series = polynomial(halfSquare, EXPM1);
  const t = 3 - series * (0.5 * r);
  const ratio = halfSquare * ((series - t) / (6 - r * t));
  if (k === 0) return r - (r * ratio - halfSquare);

  // e^r - 1 = r - shortfall. Each range of k has its own order of adding that loses least.
  const lost = high - r - low;
  const shortfall = r * (ratio - lost) - lost - halfSquare;
  if (k === -1) return 0.5 * (r - shortfall) - 0.5;
  if (k === 1) return r < -0.25 ? -2 * (shortfall - (r + 0.5)) : 1 + 2 * (r - shortfall);
  if (k < 0 || k > 56) return scale(1 - (shortfall - r), k) - 1;
  if (k < 20) return scale(1 - powerOfTwo(-k) - (shortfall - r), k);
  return scale(r - (shortfall + powerOfTwo(-k)) + 1, k);
}

export function sinh(x: number): number {
  if (x < 0) return -sinh(-x);
  if (magnitudeWord(x) < 0x3e300000) return x; // 2^-28
  if (!(x < ONE_SIDED)) return halfExp(x);
  const t = expm1(x);
  return 0.5 * (x < 1 ? 2 * t - (t * t) / (t + 1) : t + t / (t + 1));
}

export function cosh(x: number): number {
  const size = Math.abs(x);
  if (!(size < ONE_SIDED)) return halfExp(size);
  if (nearestMultipleOfLn2(size) > 0) {
    const t = exp(size);
    return 0.5 * t + 0.5 / t;
  }
  const t = expm1(size);
  return 1 + (t * t) / (2 * (1 + t));
}

export function tanh(x: number): number {
  if (x < 0) return -tanh(-x);
  if (magnitudeWord(x) < 0x3c800000) return x; // 2^-55
  if (x >= ONE_SIDED) return 1;
  if (x >= 1) return 1 - 2 / (expm1(2 * x) + 2);
  const t = expm1(-2 * x);
  return -t / (t + 2);
}

/** `e^x / 2` for a large `x`, which may be finite even when `e^x` is not. */
function halfExp(x: number): number {
  if (!(x <= HYPERBOLIC_LIMIT)) return x * Infinity;
  if (magnitudeWord(x) < magnitudeWord(EXP_LIMIT)) return 0.5 * exp(x);
  const root = exp(0.5 * x);
  return 0.5 * root * root;
}

/** For `x` between ln 2 / 2 and `EXP_LIMIT`. */
function exp(x: number): number {
  const k = nearestMultipleOfLn2(x);
  const [high, low] = [x - k * LN2_HIGH, k * LN2_LOW];
  const r = high - low;
  const c = r - polynomial(r * r, EXP);
  return scale(1 - (low - (r * c) / (2 - c) - high), k);
}

function nearestMultipleOfLn2(x: number): number {
  const word = magnitudeWord(x);
  if (word <= 0x3fd62e42) return 0; // ln 2 / 2
  return word < 0x3ff0a2b2 ? Math.sign(x) : Math.trunc(Math.LOG2E * x + 0.5 * Math.sign(x)); // 3 ln 2 / 2
}

/** `x * 2^k`, in two steps because k may be 1024. */
function scale(x: number, k: number): number {
  return 2 * x * powerOfTwo(k - 1);
}

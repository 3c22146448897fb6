import { reduceAngle } from "./argument-reduction.js";
import { magnitudeWord, polynomial, truncated, withHighWord } from "./double-words.js";

/** Minimax coefficients on [-π/4, π/4]. The first of the sine's and of the tangent's is applied apart from the others. */
const SINE_FIRST = -1.66666666666666324348e-1;
const SINE = [
  8.33333333332248946124e-3, -1.98412698298579493134e-4, 2.75573137070700676789e-6, -2.50507602534068634195e-8,
  1.58969099521155010221e-10,
];
const COSINE = [
  4.16666666666666019037e-2, -1.38888888888741095749e-3, 2.48015872894767294178e-5, -2.75573143513906633035e-7,
  2.0875723212981748279e-9, -1.13596475577881948265e-11,
];
const TANGENT_FIRST = 3.33333333333334091986e-1;
const TANGENT_ODD = [
  1.33333333333201242699e-1, 2.18694882948595424599e-2, 3.59207910759131235356e-3, 5.88041240820264096874e-4,
  7.817944429395570923e-5, -1.85586374855275456654e-5,
];
const TANGENT_EVEN = [
  5.39682539762260521377e-2, 8.86323982359930005737e-3, 1.45620945432529025516e-3, 2.46463134818469906812e-4,
  7.14072491382608190305e-5, 2.59073051863633712884e-5,
];
/** What the double nearest to π/4 leaves over. */
const QUARTER_PI_TAIL = 3.06161699786838301793e-17;

/** High words of 2^-27 and 2^-28. Below these, a series is its first term. */
const NEGLIGIBLE = 0x3e400000;
const NEGLIGIBLE_FOR_TANGENT = 0x3e300000;

export function sin(x: number): number {
  return x < 0 ? -shiftedSine(-x, 0) : shiftedSine(x, 0);
}

export function cos(x: number): number {
  return shiftedSine(Math.abs(x), 1);
}

export function tan(x: number): number {
  if (!Number.isFinite(x)) return NaN;
  if (x < 0) return -tan(-x);
  const { quadrant, head, tail } = reduceAngle(x);
  return tangentKernel(head, tail, quadrant % 2 === 0 ? 1 : -1);
}

/** The sine of `x + quadrants * π/2`, for `x ≥ 0`. */
function shiftedSine(x: number, quadrants: number): number {
  if (!Number.isFinite(x)) return NaN;
  const { quadrant, head, tail } = reduceAngle(x);
  const turn = quadrant + quadrants;
  const value = turn & 1 ? cosineKernel(head, tail) : sineKernel(head, tail, head !== x);
  return turn & 2 ? -value : value;
}

function sineKernel(x: number, tail: number, wasReduced: boolean): number {
  if (magnitudeWord(x) < NEGLIGIBLE) return x;
  const square = x * x;
  const cube = square * x;
  const series = polynomial(square, SINE);
  if (!wasReduced) return x + cube * (SINE_FIRST + square * series);
  return x - (square * (0.5 * tail - cube * series) - tail - cube * SINE_FIRST);
}

function cosineKernel(x: number, tail: number): number {
  const word = magnitudeWord(x);
  if (word < NEGLIGIBLE) return 1;
  const square = x * x;
  const correction = square * (square * polynomial(square, COSINE)) - x * tail;
  // From 0.3 on, about |x|/4 is taken off both sides of 1 - x²/2, which makes the subtractions exact.
  const share = word < 0x3fd33333 ? 0 : word > 0x3fe90000 ? 0.28125 : withHighWord(0, word - 0x00200000);
  return 1 - share - (0.5 * square - share - correction);
}

/** The tangent if `form` is 1, and minus its reciprocal if -1. */
function tangentKernel(head: number, tail: number, form: 1 | -1): number {
  const word = magnitudeWord(head);
  if (word < NEGLIGIBLE_FOR_TANGENT) return form === 1 ? head : negatedReciprocal(head, tail);
  const isSteep = word >= 0x3fe59428; // 0.6744
  if (!isSteep) {
    const excess = tangentExcess(head, tail);
    return form === 1 ? head + excess : negatedReciprocal(head, excess);
  }
  // tan(π/4 - x) = (1 - tan x) / (1 + tan x)
  const sign = Math.sign(head);
  const x = Math.PI / 4 - sign * head + (QUARTER_PI_TAIL - sign * tail);
  const excess = tangentExcess(x, 0);
  const tangent = x + excess;
  return sign * (form - 2 * (x - ((tangent * tangent) / (tangent + form) - excess)));
}

/** `tan(x + tail) - x`. */
function tangentExcess(x: number, tail: number): number {
  const square = x * x;
  const cube = square * x;
  const series = polynomial(square * square, TANGENT_ODD) + square * polynomial(square * square, TANGENT_EVEN);
  return tail + square * (cube * series + tail) + TANGENT_FIRST * cube;
}

/** `-1 / (head + tail)`, with one step of Newton's method to recover what the sum rounds away. */
function negatedReciprocal(head: number, tail: number): number {
  const sum = head + tail;
  const high = truncated(sum);
  const low = tail - (high - head);
  const estimate = -1 / sum;
  const rough = truncated(estimate);
  return rough + estimate * (1 + rough * high + rough * low);
}

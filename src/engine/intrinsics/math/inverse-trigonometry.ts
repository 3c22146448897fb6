import { EXPONENT_SHIFT, magnitudeWord, polynomial, truncated } from "./double-words.js";

const HALF_PI = Math.PI / 2;
const QUARTER_PI = Math.PI / 4;
/** What the double nearest to π/2 leaves over. */
const HALF_PI_TAIL = 6.12323399573676603587e-17;

/** `asin(x) / x - 1` is the ratio of these two, in x². */
const ARCSINE_NUMERATOR = [
  0, 1.66666666666666657415e-1, -3.25565818622400915405e-1, 2.01212532134862925881e-1, -4.00555345006794114027e-2,
  7.91534994289814532176e-4, 3.4793310759602116757e-5,
];
const ARCSINE_DENOMINATOR = [
  1, -2.40339491173441421878, 2.02094576023350569471, -6.8828397160545329303e-1, 7.70381505559019352791e-2,
];

const ARCTANGENT_EVEN = [
  3.33333333333329318027e-1, 1.42857142725034663711e-1, 9.09088713343650656196e-2, 6.66107313738753120669e-2,
  4.97687799461593236017e-2, 1.62858201153657823623e-2,
];
const ARCTANGENT_ODD = [
  -1.99999999998764832476e-1, -1.1111110405462355788e-1, -7.69187620504482999495e-2, -5.83357013379057348645e-2,
  -3.6531572744216915527e-2,
];

/** An argument below `limit` is measured from the angle `head + tail`, whose tangent is 1/2, 1, 3/2 or infinite. */
const ARCTANGENT_RANGES = [
  {
    limit: 11 / 16,
    head: 4.63647609000806093515e-1,
    tail: 2.26987774529616870924e-17,
    offset: (x: number) => (2 * x - 1) / (2 + x),
  },
  { limit: 19 / 16, head: QUARTER_PI, tail: HALF_PI_TAIL / 2, offset: (x: number) => (x - 1) / (x + 1) },
  {
    limit: 39 / 16,
    head: 9.82793723247329054082e-1,
    tail: 1.39033110312309984516e-17,
    offset: (x: number) => (x - 1.5) / (1 + 1.5 * x),
  },
  { limit: Infinity, head: HALF_PI, tail: HALF_PI_TAIL, offset: (x: number) => -1 / x },
];

export function asin(x: number): number {
  if (x < 0) return -asin(-x);
  if (!(x <= 1)) return NaN;
  if (x < 0.5) return magnitudeWord(x) < 0x3e400000 ? x : x + x * arcsineExcess(x * x); // 2^-27
  // asin x = π/2 - 2 asin √((1 - x) / 2)
  const square = (1 - x) * 0.5;
  const root = Math.sqrt(square);
  const excess = arcsineExcess(square);
  if (magnitudeWord(x) >= 0x3fef3333) return HALF_PI - (2 * (root + root * excess) - HALF_PI_TAIL); // 0.975
  const small = 2 * root * excess - (HALF_PI_TAIL - 2 * rootTail(square, root));
  return QUARTER_PI - (small - (QUARTER_PI - 2 * truncated(root)));
}

export function acos(x: number): number {
  const size = Math.abs(x);
  if (!(size < 1)) return x === 1 ? 0 : x === -1 ? Math.PI : NaN;
  if (size < 0.5) return HALF_PI - (x - (HALF_PI_TAIL - x * arcsineExcess(x * x)));
  const square = (1 - size) * 0.5;
  const root = Math.sqrt(square);
  const excess = arcsineExcess(square) * root;
  return x < 0
    ? Math.PI - 2 * (root + (excess - HALF_PI_TAIL))
    : 2 * (truncated(root) + (excess + rootTail(square, root)));
}

export function atan(x: number): number {
  if (x < 0) return -atan(-x);
  const word = magnitudeWord(x);
  if (word < 0x3e200000 || Number.isNaN(x)) return x; // 2^-29
  if (word >= 0x44100000) return HALF_PI; // 2^66
  if (x < 7 / 16) return x - arctangentShortfall(x);
  const { head, tail, offset } = ARCTANGENT_RANGES.find(({ limit }) => x < limit)!;
  const reduced = offset(x);
  return head - (arctangentShortfall(reduced) - tail - reduced);
}

export function atan2(y: number, x: number): number {
  // With a zero, an infinity or a NaN, ECMAScript fixes the answer too.
  if (x === 0 || y === 0 || !Number.isFinite(x) || !Number.isFinite(y)) return Math.atan2(y, x);
  if (y < 0) return -atan2(-y, x);
  const scale = (magnitudeWord(y) - magnitudeWord(x)) >> EXPONENT_SHIFT;
  const angle = scale > 60 ? HALF_PI : x < 0 && scale < -60 ? 0 : atan(Math.abs(y / x));
  return x > 0 ? angle : Math.PI - (angle - 2 * HALF_PI_TAIL);
}

function arcsineExcess(square: number): number {
  return polynomial(square, ARCSINE_NUMERATOR) / polynomial(square, ARCSINE_DENOMINATOR);
}

/** The exact square root, less `truncated(root)`. */
function rootTail(square: number, root: number): number {
  const high = truncated(root);
  return (square - high * high) / (root + high);
}

/** `x - atan(x)`. */
function arctangentShortfall(x: number): number {
  const square = x * x;
  const fourth = square * square;
  return x * (square * polynomial(fourth, ARCTANGENT_EVEN) + fourth * polynomial(fourth, ARCTANGENT_ODD));
}

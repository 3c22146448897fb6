import { exponentOf, magnitudeWord, powerOfTwo } from "./double-words.js";

/** An angle as `quadrant * π/2 + head + tail`, where `|head| ≤ π/4` and `tail` is below its last bit. */
export interface ReducedAngle {
  readonly quadrant: number;
  readonly head: number;
  readonly tail: number;
}

/** Successive 33-bit pieces of π/2, each with all that remains after it. */
const HALF_PI_PIECES = [
  { piece: 1.5707963267341256, rest: 6.077100506506192e-11 },
  { piece: 6.077100506303966e-11, rest: 2.0222662487959506e-21 },
  { piece: 2.0222662487111665e-21, rest: 8.4784276603689e-32 },
] as const;

/** Large arguments are reduced in digits of this many bits. */
const DIGIT_BITS = 24;
const DIGIT_MASK = 0xffffffn;
/** A reduced angle is good to this many digits. */
const PRECISION = 4;
const HALF_PI_DIGITS = [0xc90fda, 0xa22168, 0xc234c4, 0xc6628b, 0x80dc1c];
/** The fraction of 2/π in hexadecimal: enough for the largest double. */
const TWO_OVER_PI =
  "a2f9836e4e441529fc2757d1f534ddc0db6295993c439041fe5163abdebbc561b7246e3a424dd2e006492eea09d1921cfe1" +
  "deb1cb129a73ee88235f52ebb4484e99c7026b45f7e413991d639835339f49c845f8bbdf9283b1ff897ffde05980fef2f11" +
  "8b5a0a6d1f6d367ecf27cb09b74f463f669e5fea2d7527bac7ebe5f17b3d0739f78a5292ea6bfb5fb11f8d5d0856033046f" +
  "c7b6babf0cfbc209af4361da9e391615ee61b086599855f14a068408dffd8804d73273106061556ca73a8c960e27bc08c6b";

/** For a finite `x ≥ 0`. */
export function reduceAngle(x: number): ReducedAngle {
  const word = magnitudeWord(x);
  if (word <= 0x3fe921fb) return { quadrant: 0, head: x, tail: 0 }; // π/4
  if (word < 0x4002d97c) return reduceOnce(x, word); // 3π/4
  return word <= 0x413921fb ? reduceByPieces(x, word) : reduceByDigits(x); // 2^20 π/2
}

function reduceOnce(x: number, word: number): ReducedAngle {
  const [first, second] = HALF_PI_PIECES;
  const isNearHalfPi = word === 0x3ff921fb;
  const difference = isNearHalfPi ? x - first.piece - second.piece : x - first.piece;
  const { rest } = isNearHalfPi ? second : first;
  const head = difference - rest;
  return { quadrant: 1, head, tail: difference - head - rest };
}

/** Cody and Waite's method: subtracts further pieces of π/2 for as long as cancellation has eaten the precision. */
function reduceByPieces(x: number, word: number): ReducedAngle {
  const quadrant = Math.trunc(x * (2 / Math.PI) + 0.5);
  let difference = x - quadrant * HALF_PI_PIECES[0].piece;
  let rest = quadrant * HALF_PI_PIECES[0].rest;
  const mayCancel = quadrant >= 32 || word === magnitudeWord(quadrant * (Math.PI / 2));
  for (let round = 1; mayCancel && round <= 2; round++) {
    if (exponentOf(x) - exponentOf(difference - rest) <= (round === 1 ? 16 : 49)) break;
    const before = difference;
    const piece = quadrant * HALF_PI_PIECES[round].piece;
    difference = before - piece;
    rest = quadrant * HALF_PI_PIECES[round].rest - (before - difference - piece);
  }
  const head = difference - rest;
  return { quadrant, head, tail: difference - head - rest };
}

/** Payne and Hanek's method: multiplies by just those digits of 2/π that affect the quadrant and the fraction. */
function reduceByDigits(x: number): ReducedAngle {
  const exponent = exponentOf(x) - (DIGIT_BITS - 1);
  const significand = BigInt(x * powerOfTwo(-exponent) * powerOfTwo(2 * DIGIT_BITS));
  const firstColumn = Math.max(0, Math.trunc((exponent - 3) / DIGIT_BITS));
  let product = 0n;
  for (let columns = 0, wanted = PRECISION + 1; ;) {
    while (columns < wanted) product = (product << BigInt(DIGIT_BITS)) + columnOf(significand, firstColumn + columns++);
    const fractionBits = DIGIT_BITS * (firstColumn + columns) - exponent;
    const nearest = (product + (1n << BigInt(fractionBits - 1))) >> BigInt(fractionBits);
    const fraction = product - (nearest << BigInt(fractionBits));
    const digits = digitsOf(fraction < 0n ? -fraction : fraction);
    wanted += PRECISION + 1 - digits.length;
    if (wanted > columns) continue;
    const { head, tail } = timesHalfPi(digits.map((digit, i) => digit * powerOfTwo(DIGIT_BITS * i - fractionBits)));
    const sign = fraction < 0n ? -1 : 1;
    return { quadrant: Number(nearest & 3n), head: sign * head, tail: sign * tail };
  }
}

/** One column of the long multiplication of a three-digit number by 2/π, before carrying. */
function columnOf(significand: bigint, column: number): bigint {
  const hexPerDigit = DIGIT_BITS / 4;
  let sum = 0n;
  for (let place = 0; place <= Math.min(2, column); place++) {
    const start = (column - place) * hexPerDigit;
    const digit = (significand >> BigInt((2 - place) * DIGIT_BITS)) & DIGIT_MASK;
    sum += digit * BigInt(`0x${TWO_OVER_PI.slice(start, start + hexPerDigit)}`);
  }
  return sum;
}

/** Least significant first. */
function digitsOf(value: bigint): number[] {
  const digits = [];
  for (let rest = value; rest > 0n; rest >>= BigInt(DIGIT_BITS)) digits.push(Number(rest & DIGIT_MASK));
  return digits;
}

/** `terms` ascend in size, each one digit above the last. */
function timesHalfPi(terms: readonly number[]): { head: number; tail: number } {
  const halfPi = HALF_PI_DIGITS.map((digit, i) => digit * powerOfTwo(1 - DIGIT_BITS * (i + 1)));
  const columns = terms.map((_, i) =>
    terms.slice(i, i + halfPi.length).reduce((sum, term, k) => sum + halfPi[k] * term, 0),
  );
  const head = columns.reduce((sum, column) => sum + column);
  return { head, tail: columns.reduceRight((sum, column) => sum + column, -head) };
}

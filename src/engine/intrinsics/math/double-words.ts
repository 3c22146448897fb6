/**
 * `StrictMath` must give the very bits that the fdlibm algorithms give. JavaScript leaves `Math` to each engine, so this
 * folder follows those algorithms using only exactly specified operations. Their order of evaluation is part of the result.
 *
 * The algorithms choose among cases by a double's high word: the sign, the exponent and 20 bits of the fraction.
 */
const scratch = new DataView(new ArrayBuffer(8));

export const EXPONENT_SHIFT = 20;
export const EXPONENT_BIAS = 1023;
export const FRACTION_MASK = 0xfffff;

/** The high word of `|x|`. */
export function magnitudeWord(x: number): number {
  scratch.setFloat64(0, x);
  return scratch.getInt32(0) & 0x7fffffff;
}

/** The unbiased exponent of a normal number. */
export function exponentOf(x: number): number {
  return (magnitudeWord(x) >> EXPONENT_SHIFT) - EXPONENT_BIAS;
}

export function withHighWord(x: number, word: number): number {
  scratch.setFloat64(0, x);
  scratch.setInt32(0, word);
  return scratch.getFloat64(0);
}

/** Drops the low word, so that the product of two such numbers is exact. */
export function truncated(x: number): number {
  scratch.setFloat64(0, x);
  scratch.setInt32(4, 0);
  return scratch.getFloat64(0);
}

/** `2 ** n` for the exponent of a normal number. */
export function powerOfTwo(n: number): number {
  return withHighWord(0, (n + EXPONENT_BIAS) << EXPONENT_SHIFT);
}

/** `c[0] + x * (c[1] + x * (…))`. */
export function polynomial(x: number, coefficients: readonly number[]): number {
  let sum = coefficients[coefficients.length - 1];
  for (let i = coefficients.length - 2; i >= 0; i--) sum = coefficients[i] + x * sum;
  return sum;
}

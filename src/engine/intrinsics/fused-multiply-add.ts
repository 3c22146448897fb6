import type { Value } from "../../wasm/value.js";
import { helper } from "../stubs/helper.js";
import { deferIf, intrinsicsOf } from "./intrinsic.js";

// Wasm has no such instruction, and the library's own code uses `BigDecimal`. This is the method of Boldo and Melquiond,
// "Emulation of a FMA and correctly rounded sums" (2008).

/** With factors in this range, no partial product overflows or underflows. */
export const MAX_FACTOR = 2 ** 450;
export const MAX_ADDEND = 2 ** 1000;
/** Veltkamp's, which cuts a `double` into halves whose products are exact. */
const SPLITTER = 2 ** 27 + 1;

/** What rounding took from `sum`, which is `x + y`. */
export function errorOfSum(sum: Value, x: Value, y: Value): Value {
  const partOfY = sum.sub(x);
  return x.sub(sum.sub(partOfY)).add(y.sub(partOfY));
}

/** The same for a product. `keep` is given the values that are used twice. */
export function errorOfProduct(product: Value, x: Value, y: Value, keep = (value: Value) => value): Value {
  const [[xHigh, xLow], [yHigh, yLow]] = [x, y].map((factor) => {
    const scaled = keep(factor.mul(SPLITTER));
    const high = keep(scaled.sub(scaled.sub(factor)));
    return [high, keep(factor.sub(high))];
  });
  return xHigh.mul(yHigh).sub(product).add(xHigh.mul(yLow)).add(xLow.mul(yHigh)).add(xLow.mul(yLow));
}

/** An inexact sum goes to the neighbour whose last bit is set, so that rounding it again does no harm. */
const addToOdd = helper("addToOdd", "DD>D", "pure", (f, x, y) => {
  const sum = f.let(x.add(y));
  const error = f.let(errorOfSum(sum, x, y));
  // The error is NaN if the sum is not finite.
  f.returnIf(error.unary("abs").gt(0).isZero(), sum);
  const bits = f.let(sum.apply("i64.reinterpret_f64"));
  const wasRoundedOutwards = bits.xor(error.apply("i64.reinterpret_f64")).ushr(63);
  f.return(bits.sub(wasRoundedOutwards).or(1).apply("f64.reinterpret_i64"));
});

const multiplyAdd = helper("multiplyAdd", "DDD>D", "pure", (f, x, y, addend) => {
  const product = f.let(x.mul(y));
  const sum = f.let(product.add(addend));
  f.returnIf(product.eq(0), sum);
  const [first, second] = [
    f.let(errorOfSum(sum, product, addend)),
    f.let(errorOfProduct(product, x, y, (value) => f.let(value))),
  ];
  const error = f.let(first.add(second));
  // Only an error with very few bits can put the sum exactly halfway between two `double`s.
  f.ifRare(error.apply("i64.reinterpret_f64").toInt().isZero(), () => f.set(error, f.call(addToOdd, first, second)));
  f.return(sum.add(error));
});

export const FMA_HELPERS = [addToOdd, multiplyAdd];

function isSafeFactor(factor: Value): Value {
  const magnitude = factor.unary("abs");
  return magnitude.le(MAX_FACTOR).and(magnitude.ge(1 / MAX_FACTOR).or(factor.eq(0)));
}

/** A second rounding does harm only to a sum that lies halfway between two `float`s: its last bits are zeros after a one. */
function mayRoundTwice(sum: Value): Value {
  const isSubnormal = sum.unary("abs").lt(2 ** -126);
  return sum
    .apply("i64.reinterpret_f64")
    .toInt()
    .shl(3)
    .eq(1 << 31)
    .or(isSubnormal);
}

export const FMA_INTRINSICS = intrinsicsOf("java/lang/Math", {
  "static fma(DDD)D"(b, x, y, addend) {
    deferIf(b, isSafeFactor(x).and(isSafeFactor(y)).and(addend.unary("abs").le(MAX_ADDEND)).isZero());
    return b.call(multiplyAdd, x, y, addend);
  },
  /** The product of two `float`s is exact as a `double`. */
  "static fma(FFF)F"(b, ...floats) {
    const [x, y, addend] = floats.map((value) => value.apply("f64.promote_f32"));
    const sum = x.mul(y).add(addend);
    const rounded = b.choose(
      mayRoundTwice(sum),
      () => b.call(addToOdd, x.mul(y), addend),
      () => sum,
    );
    return rounded.apply("f32.demote_f64");
  },
});

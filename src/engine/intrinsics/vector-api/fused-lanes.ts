/** What `../fused-multiply-add.ts` does for one number, for a Wasm vector of them. */
import { type Operator, ValueType } from "../../../wasm/operators.js";
import { Value } from "../../../wasm/value.js";
import type { Builder } from "../../instructions/builder.js";
import { Kinds } from "../../kinds.js";
import { errorOfProduct, errorOfSum, MAX_ADDEND, MAX_FACTOR } from "../fused-multiply-add.js";
import { deferIf } from "../intrinsic.js";
import { shuffle } from "../simd.js";
import { Lanes } from "./lanes.js";

/** Two `double`s that compute like one. A comparison gives a mask. */
class Pair extends Value {
  readonly type = ValueType.f64;

  constructor(
    private readonly doubles: Lanes,
    readonly vector: Value,
  ) {
    super();
  }

  protected combine({ name }: Operator, operands: readonly Value[]): Value {
    const [first, ...others] = operands.map(vectorOf);
    return new Pair(this.doubles, this.doubles.apply(name.slice("f64.".length), first, ...others));
  }

  protected literal(_: ValueType, value: number): Value {
    return new Pair(this.doubles, this.doubles.splat(value));
  }
}

const pairOf = (b: Builder, vector: Value): Value => new Pair(new Lanes(b, Kinds.D), vector);
const vectorOf = (pair: Value): Value => (pair as Pair).vector;

function addToOdd(b: Builder, x: Value, y: Value): Value {
  const longs = new Lanes(b, Kinds.J);
  const [sum, error] = [vectorOf(x.add(y)), errorOfSum(x.add(y), x, y)];
  const wasRoundedOutwards = longs.apply("shr_u", sum.xor(vectorOf(error)), b.int(63));
  const odd = longs.apply("sub", sum, wasRoundedOutwards).or(longs.splat(1));
  return pairOf(b, odd.apply("v128.bitselect", sum, vectorOf(error.unary("abs").gt(0))));
}

export function fuseDoubles(b: Builder, parts: Value[]): Value {
  const [x, y, addend] = parts.map((part) => pairOf(b, part));
  const isSafe = [x, y].reduce(
    (others, factor) => {
      const magnitude = factor.unary("abs");
      const isLargeEnough = vectorOf(magnitude.ge(1 / MAX_FACTOR)).or(vectorOf(factor.eq(0)));
      return others.and(vectorOf(magnitude.le(MAX_FACTOR))).and(isLargeEnough);
    },
    vectorOf(addend.unary("abs").le(MAX_ADDEND)),
  );
  deferIf(b, isSafe.apply("i64x2.bitmask").ne(0b11));
  const product = x.mul(y);
  const sum = product.add(addend);
  const fused = sum.add(addToOdd(b, errorOfSum(sum, product, addend), errorOfProduct(product, x, y)));
  // Adding the error would lose the sign of a zero.
  return vectorOf(sum).apply("v128.bitselect", vectorOf(fused), vectorOf(product.eq(0)));
}

export function fuseFloats(b: Builder, parts: Value[]): Value {
  const ints = new Lanes(b, Kinds.I);
  const halves = [0, 1].map((half) => {
    const [x, y, addend] = parts.map((part) =>
      pairOf(b, (half === 0 ? part : shuffle(part, part, (byte) => byte | 8)).apply("f64x2.promote_low_f32x4")),
    );
    return { product: x.mul(y), addend };
  });
  const narrowed = (sums: Value[]): Value => {
    const [low, high] = sums.map((sum) => vectorOf(sum).apply("f32x4.demote_f64x2_zero"));
    return shuffle(low, high, (byte) => byte + (byte & 8));
  };
  const sums = halves.map(({ product, addend }) => product.add(addend));
  const result = narrowed(sums);

  const lowWords = shuffle(vectorOf(sums[0]), vectorOf(sums[1]), (byte) => 2 * (byte & ~3) + (byte & 3));
  const isHalfway = ints.apply("eq", ints.apply("shl", lowWords, b.int(3)), ints.splat(1 << 31));
  // Magnitudes from the least `float` to the least normal one become the lowest signed numbers.
  const magnitudes = ints.apply("add", ints.apply("add", result, result), ints.splat(2 ** 31 - 1));
  const isTiny = ints.apply("lt_s", magnitudes, ints.splat(-(2 ** 31) + 2 ** 24));
  return b.choose(
    ints.apply("bitmask", isHalfway.or(isTiny)),
    () => narrowed(halves.map(({ product, addend }) => addToOdd(b, product, addend))),
    () => result,
  );
}

import { SCRATCH } from "../../memory/address-map.js";
import { ArrayHeader } from "../../memory/object-layout.js";
import { WORD } from "../../memory/record.js";
import { constant, load, type Local } from "../../wasm/expression.js";
import type { FunctionBuilder } from "../../wasm/function-builder.js";
import { ValueType } from "../../wasm/operators.js";
import type { Value } from "../../wasm/value.js";
import { classOf } from "../instructions/builder.js";
import { Kinds } from "../kinds.js";
import { newArray } from "../stubs/allocation.js";
import { helper } from "../stubs/helper.js";
import { deferIf, type IntrinsicMeaning, intrinsicsOf } from "./intrinsic.js";
import { elementAddress, isOutside, lengthOrZero } from "./ranges.js";

// A magnitude is an `int[]` of unsigned 32-bit digits, the most significant first.

const UNROLLING = 4;
const DIGIT_BITS = 32;

const digitAddress = (array: Value, index: Value): Value => elementAddress(array, index, Kinds.I.shift);
const digitAt = (address: Value, offset: number): Value => load(address, offset, "i64.load32_u");

/** Gives the target's new digit in its low half, and the carry in its high half. */
type Step = (old: Value, product: Value, carry: Value) => Value;
const adding: Step = (old, product, carry) => product.add(old).add(carry);
/** `t - p` is the complement of `~t + p`, so a borrow is that sum's carry. */
const subtracting: Step = (old, product, carry) => adding(old.xor(0xffffffff), product, carry);

/** Adds `factor` times the first `count` digits of `source` to the digits before `targetEnd`, or subtracts. Gives the carry. */
function row(f: FunctionBuilder, step: Step, targetEnd: Value, source: Value, count: Value, factor: Value): Value {
  const to = f.let(targetEnd);
  const from = f.let(source.add(count.shl(Kinds.I.shift)));
  const multiplier = f.let(factor.toUnsignedLong());
  const carry = f.let(constant(ValueType.i64, 0));
  for (const digits of [UNROLLING, 1]) {
    f.while(from.sub(source).above(digits * WORD - 1), () => {
      f.set(from, from.sub(digits * WORD));
      f.set(to, to.sub(digits * WORD));
      for (let offset = (digits - 1) * WORD; offset >= 0; offset -= WORD) {
        f.set(carry, step(digitAt(to, offset), digitAt(from, ArrayHeader.end + offset).mul(multiplier), carry));
        f.store(to, offset, step === subtracting ? carry.xor(-1) : carry, "i64.store32");
        f.set(carry, carry.ushr(DIGIT_BITS));
      }
    });
  }
  return carry.toInt();
}

const [addRow, subtractRow] = Object.entries({ addRow: adding, subtractRow: subtracting }).map(([name, step]) =>
  helper(name, "AIAII>I", "writes", (f, target, end, source, count, factor) =>
    f.return(row(f, step, digitAddress(target, end), source, count, factor)),
  ),
);

/** Knuth's Algorithm 4.3.1 M. */
const multiply = helper("multiplyDigits", "AIAIA>", "writes", (f, left, leftCount, right, rightCount, product) => {
  f.for(digitAddress(product, leftCount), digitAddress(product, leftCount.add(rightCount)), WORD, (at) =>
    f.store(at, 0, 0),
  );
  const index = f.let(leftCount);
  f.while(index, () => {
    const end = digitAddress(product, index.add(rightCount));
    const carry = row(f, adding, end, right, rightCount, load(digitAddress(left, index), -WORD));
    f.set(index, index.sub(1));
    f.store(digitAddress(product, index), 0, carry);
  });
});

/** HotSpot's limit, above which the library does not ask. */
const MAX_MONTGOMERY_DIGITS = 512;

/**
 * Montgomery's product, with the multiplication and the reduction interleaved: their carries are independent, so the
 * processor overlaps them. `inverse` is `-1 / modulus` in one digit. The result is below the modulus.
 */
const montgomery = helper(
  "montgomeryProduct",
  "AAAIIA>",
  "writes",
  (f, left, right, modulus, count, inverse, product) => {
    const bytes = f.let(count.shl(Kinds.I.shift));
    const digit = (array: Value, offset: Value, more = 0): Value => digitAt(array.add(offset), ArrayHeader.end + more);
    const sumAt = (offset: Value, more = 0): Value => digitAt(offset, SCRATCH + more);
    const long = (): Local => f.let(constant(ValueType.i64, 0));
    const [top, partial, reduced] = [long(), long(), long()];
    const [row, at] = [f.let(bytes), f.local()];
    f.for(0, bytes, 2 * WORD, (offset) => f.store(offset, SCRATCH, top));
    f.while(row, () => {
      f.set(row, row.sub(WORD));
      f.set(at, bytes.sub(WORD));
      const factor = f.let(digit(left, row));
      const quotient = f.let(digit(right, at).mul(factor).add(sumAt(at)).toInt().mul(inverse).toUnsignedLong());
      for (const carry of [partial, reduced]) f.set(carry, 0);
      f.set(at, bytes);
      // Each digit of the sum moves down one place. The lowest, which is 0, falls off the end.
      f.loop((again) => {
        f.set(at, at.sub(2 * WORD));
        for (const more of [WORD, 0]) {
          f.set(partial, adding(sumAt(at, more), digit(right, at, more).mul(factor), partial.ushr(DIGIT_BITS)));
          const low = partial.toInt().toUnsignedLong();
          f.set(reduced, adding(low, digit(modulus, at, more).mul(quotient), reduced.ushr(DIGIT_BITS)));
          f.store(at, SCRATCH + more + WORD, reduced, "i64.store32");
        }
        f.branchIf(at, again);
      });
      f.set(top, top.add(partial.ushr(DIGIT_BITS)).add(reduced.ushr(DIGIT_BITS)));
      f.store(SCRATCH, 0, top, "i64.store32");
      f.set(top, top.ushr(DIGIT_BITS));
    });
    // The modulus is subtracted until that would leave less than nothing.
    f.loop((again) => {
      f.set(partial, 0);
      f.set(at, bytes);
      f.while(at, () => {
        f.set(at, at.sub(WORD));
        f.store(product.add(at), ArrayHeader.end, load(at, SCRATCH));
        f.set(partial, sumAt(at).sub(digit(modulus, at)).add(partial.shr(DIGIT_BITS)));
        f.store(at, SCRATCH, partial, "i64.store32");
      });
      f.set(top, top.add(partial.shr(DIGIT_BITS)));
      f.branchIf(top.ge(0), again);
    });
  },
);

export const BIG_INTEGER_HELPERS = [addRow, subtractRow, multiply, montgomery];

/** The library reads only the first `count` digits of the result. */
const montgomeryMultiply: IntrinsicMeaning = (b, left, right, modulus, count, inverse, product) => {
  deferIf(b, count.and(1).or(count.sub(1).above(MAX_MONTGOMERY_DIGITS - 1)));
  for (const array of [left, right, modulus, product]) deferIf(b, count.above(lengthOrZero(b, array)));
  b.call(montgomery, left, right, modulus, count, inverse.toInt(), product);
  return product;
};

/** In Java 17 the method itself makes the product's array, if the one that it is given is too short. */
const multiplyToLen: IntrinsicMeaning = (b, left, leftCount, right, rightCount, given) => {
  const isBad = (array: Value, count: Value): Value => count.isZero().or(count.above(lengthOrZero(b, array)));
  deferIf(b, isBad(left, leftCount).or(isBad(right, rightCount)));
  const count = leftCount.add(rightCount);
  const product = b.choose(
    count.above(lengthOrZero(b, given)),
    () => b.call(newArray, classOf(b, left), count, b.int(Kinds.I.shift)),
    () => given,
  );
  deferIf(b, product.isZero());
  b.call(multiply, left, leftCount, right, rightCount, product);
  return product;
};

export const BIG_INTEGER_INTRINSICS = [
  ...intrinsicsOf("java/math/BigInteger", {
    "static implMultiplyToLen([II[II[I)[I": multiplyToLen,
    "static implMontgomeryMultiply([I[I[IIJ[I)[I": montgomeryMultiply,
    "static implMontgomerySquare([I[IIJ[I)[I": (b, digits, ...rest) => montgomeryMultiply(b, digits, digits, ...rest),
    /** `offset` counts from the target's end. */
    "static implMulAdd([I[IIII)I"(b, target, source, offset, count, factor) {
      const length = lengthOrZero(b, target);
      deferIf(b, isOutside(offset, count, length).or(count.above(lengthOrZero(b, source))));
      return b.call(addRow, target, length.sub(offset), source, count, factor);
    },
  }),
  ...intrinsicsOf("java/math/MutableBigInteger", {
    /** The digits that change are those after `offset`. */
    "mulsub([I[IIII)I"(b, _, target, source, factor, count, offset) {
      const start = offset.add(1);
      deferIf(b, isOutside(start, count, lengthOrZero(b, target)).or(count.above(lengthOrZero(b, source))));
      return b.call(subtractRow, target, start.add(count), source, count, factor);
    },
  }),
];

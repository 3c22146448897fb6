/**
 * GHASH (NIST SP 800-38D §6.4) without a carry-less multiply, and in a time that depends on neither key nor data.
 * `swizzle` looks sixteen nibbles up at once in a table that is one vector, so no address depends on them.
 * An element of GF(2¹²⁸) starts with x⁰ in the top bit of its first byte. The library keeps it as two big-endian `long`s.
 */
import { SCRATCH, VECTOR } from "../../../memory/address-map.js";
import { ArrayHeader } from "../../../memory/object-layout.js";
import { constant, int, load, type Local } from "../../../wasm/expression.js";
import type { FunctionBuilder } from "../../../wasm/function-builder.js";
import { ValueType } from "../../../wasm/operators.js";
import type { Value } from "../../../wasm/value.js";
import { helper } from "../../stubs/helper.js";
import { deferIf, intrinsicsOf } from "../intrinsic.js";
import { elementAddress, isOutside, lengthOrZero } from "../ranges.js";
import { lane, loadVector, reverseBytes, shuffle, vectorOf } from "../simd.js";

const LONG = 8;
/** This many blocks are multiplied by as many powers of the key, and share one reduction. */
const STRIDE = 4;
/** Fewer blocks would not repay making the powers' tables. */
const STRIDE_MINIMUM = 32;

/** A factor's products with x⁰ to x⁷. */
const MULTIPLES = SCRATCH;
/** For each power of the key, each byte of a product and each half of a byte: that byte of its product with every nibble. */
const TABLES = MULTIPLES + 8 * VECTOR;
const TABLE_BYTES = VECTOR * 2 * VECTOR;

const zero = (): Value => int(0).apply("i32x4.splat");

/** Takes the factor as the library's two `long`s. */
const tabulate = helper("tabulateGhash", "IJJ>", "writes", (f, table, first, second) => {
  f.for(0, 8 * VECTOR, VECTOR, (at) => {
    f.store(at, MULTIPLES, first);
    f.store(at, MULTIPLES + LONG, second);
    const reduction = f.let(
      second
        .shl(63)
        .shr(63)
        .and(constant(ValueType.i64, -0x1fn << 56n)),
    );
    f.set(second, second.ushr(1).or(first.shl(63)));
    f.set(first, first.ushr(1).xor(reduction));
  });
  f.for(0, VECTOR, 1, (byte) => {
    for (const half of [0, 1]) {
      const terms = [0, 1, 2, 3].map((bit) => {
        const hasBit = vectorOf(Int8Array.from({ length: VECTOR }, (_, nibble) => -((nibble >> (3 - bit)) & 1)));
        return load(byte.xor(LONG - 1), MULTIPLES + (4 * half + bit) * VECTOR, "v128.load8_splat").and(hasBit);
      });
      f.store(
        table.add(byte.mul(2 * VECTOR)),
        half * VECTOR,
        terms.reduce((sum, term) => sum.xor(term)),
      );
    }
  });
});

/** Sets `result` to the sum of the factors' products with falling powers of the key, the last with the key itself. */
function multiply(f: FunctionBuilder, result: Local, factors: readonly Value[]): void {
  const nibbles = factors.flatMap((factor) => {
    const kept = f.let(factor);
    return [f.let(kept.apply("i8x16.shr_u", int(4))), f.let(kept.and(int(0x0f).apply("i8x16.splat")))];
  });
  const none = f.let(zero());
  const [low, high] = [f.let(none), f.let(none)];
  const movedUp = (vector: Value, below: Value): Value => shuffle(below, vector, (at) => at + VECTOR - 1);
  // Horner's rule in x⁸. It stays a loop because V8 would do all of an unrolled one's loads first, and spill them.
  const row = f.let(TABLE_BYTES);
  f.loop((again) => {
    f.set(row, row.sub(2 * VECTOR));
    const terms = nibbles.map((indices, index) => {
      const table = TABLES + (factors.length - 1 - (index >> 1)) * TABLE_BYTES + (index & 1) * VECTOR;
      return loadVector(row, table).apply("i8x16.swizzle", indices);
    });
    f.set(high, movedUp(high, low));
    f.set(low, terms.reduce((sum, term) => sum.xor(term)).xor(movedUp(low, none)));
    f.branchIf(row, again);
  });
  // x¹²⁸ is 1 + x + x² + x⁷. The last byte of `high` is empty, and takes what spills from the one before.
  const shifted = (name: string, distances: number[]): Value =>
    distances.map((distance) => high.apply(`i8x16.${name}`, int(distance))).reduce((sum, term) => sum.xor(term));
  const spilled = movedUp(shifted("shl", [7, 6, 1]), none);
  f.set(result, low.xor(high).xor(shifted("shr_u", [1, 2, 7]).xor(spilled)));
}

const ghash = helper("ghash", "AIIAA>", "writes", (f, data, start, blocks, state, key) => {
  const at = f.let(elementAddress(data, start, 0));
  const element = (array: Value): Local => f.let(reverseBytes(f.let(loadVector(array, ArrayHeader.end)), LONG));
  const tabulatePower = (table: Value, power: Value): void => {
    const longs = f.let(reverseBytes(power, LONG));
    f.run(f.call(tabulate, table, lane(longs, "i64x2", 0), lane(longs, "i64x2", 1)));
  };
  const [hash, power] = [element(state), element(key)];
  const absorb = (count: number): void =>
    f.while(blocks.ge(count), () => {
      const [first, ...rest] = Array.from({ length: count }, (_, block) => loadVector(at, block * VECTOR));
      multiply(f, hash, [first.xor(hash), ...rest]);
      f.set(at, at.add(count * VECTOR));
      f.set(blocks, blocks.sub(count));
    });

  tabulatePower(int(TABLES), power);
  f.if(blocks.ge(STRIDE_MINIMUM), () => {
    f.for(TABLES + TABLE_BYTES, TABLES + STRIDE * TABLE_BYTES, TABLE_BYTES, (table) => {
      multiply(f, power, [power]);
      tabulatePower(table, power);
    });
    absorb(STRIDE);
  });
  absorb(1);
  f.store(state, ArrayHeader.end, reverseBytes(hash, LONG));
});

export const GHASH_HELPERS = [tabulate, ghash];

export const GHASH_INTRINSICS = intrinsicsOf("com/sun/crypto/provider/GHASH", {
  "static processBlocks([BII[J[J)V"(b, data, start, blocks, state, key) {
    const length = lengthOrZero(b, data);
    deferIf(b, blocks.above(length.ushr(Math.log2(VECTOR))).or(isOutside(start, blocks.mul(VECTOR), length)));
    deferIf(b, lengthOrZero(b, state).below(2).or(lengthOrZero(b, key).below(2)));
    b.call(ghash, data, start, blocks, state, key);
  },
});

/** FIPS 197, by tables that join SubBytes and MixColumns. As in the library, a column is a big-endian word. */
import { AES_TABLES, VECTOR } from "../../../memory/address-map.js";
import { ArrayHeader } from "../../../memory/object-layout.js";
import { WORD } from "../../../memory/record.js";
import { int, load } from "../../../wasm/expression.js";
import type { FunctionBuilder } from "../../../wasm/function-builder.js";
import type { Value } from "../../../wasm/value.js";
import { helper } from "../../stubs/helper.js";
import { lane, loadVector, reverseBytes } from "../simd.js";

export const BLOCK = VECTOR;

const ROWS = [0, 1, 2, 3];
const TABLE_BYTES = 256 * WORD;

export interface Direction {
  /** A table for each row, then the S-box in words. */
  readonly tables: number;
  /** The first column of MixColumns' matrix. */
  readonly factors: readonly number[];
  /** How far to the right the column is that ShiftRows takes row 1 from. */
  readonly rowShift: number;
  /** The library's schedule for decryption has its last round key first. */
  readonly keysSkipped: number;
}

export const ENCRYPTION: Direction = { tables: AES_TABLES, factors: [2, 1, 1, 3], rowShift: 1, keysSkipped: 0 };
export const DECRYPTION: Direction = {
  tables: AES_TABLES + (ROWS.length + 1) * TABLE_BYTES,
  factors: [14, 9, 13, 11],
  rowShift: 3,
  keysSkipped: 1,
};

const sBoxOf = ({ tables }: Direction): number => tables + ROWS.length * TABLE_BYTES;

/** §4.2: the product in GF(2⁸). */
const multiplyBytes = helper("multiplyBytes", "II>I", "pure", (f, left, right) => {
  const product = f.let(0);
  f.while(right, () => {
    f.set(product, product.xor(right.and(1).select(left, 0)));
    f.set(left, left.shl(1).xor(left.and(0x80).select(0x11b, 0)));
    f.set(right, right.ushr(1));
  });
  f.return(product);
});

/** §5.1.1. The powers of 3 are all the field's units, and those of 0xf6 are their inverses. */
const fillAesTables = helper("fillAesTables", ">", "writes", (f) => {
  const enter = (direction: Direction, byte: Value, substitute: Value): void => {
    f.store(byte.shl(2), sBoxOf(direction), substitute);
    const products = direction.factors.map((factor) => f.call(multiplyBytes, substitute, factor));
    const column = f.let(products.reduce((word, product) => word.shl(8).or(product)));
    for (const row of ROWS) f.store(byte.shl(2), direction.tables + row * TABLE_BYTES, column.binary("rotr", 8 * row));
  };
  const [byte, inverse] = [f.let(0), f.let(0)];
  f.for(0, 256, 1, () => {
    const spread = f.let([1, 2, 3, 4].reduce((sum: Value, distance) => sum.xor(inverse.shl(distance)), inverse));
    const substitute = f.let(spread.xor(spread.ushr(8)).xor(0x63).and(0xff));
    enter(ENCRYPTION, byte, substitute);
    enter(DECRYPTION, substitute, byte);
    f.set(inverse, byte.select(f.call(multiplyBytes, inverse, 0xf6), 1));
    f.set(byte, byte.select(f.call(multiplyBytes, byte, 3), 1));
  });
});

export const AES_HELPERS = [multiplyBytes, fillAesTables];

/** Must come before `cipherBlock`. */
export function prepareAes(f: FunctionBuilder): void {
  f.ifRare(load(sBoxOf(ENCRYPTION)).isZero(), () => f.run(f.call(fillAesTables)));
}

/** §5.1 and §5.3.5. `roundKeys` is the library's `int[]`. */
export function cipherBlock(f: FunctionBuilder, direction: Direction, roundKeys: Value, block: Value): Value {
  const start = roundKeys.add(ArrayHeader.end);
  const key = f.let(start.add(direction.keysSkipped * BLOCK));
  const end = f.let(key.add(load(roundKeys, ArrayHeader.length).shl(2)).sub(2 * BLOCK));
  const first = f.let(reverseBytes(f.let(block), WORD).xor(loadVector(key)));
  const state = ROWS.map((column) => f.let(lane(first, "i32x4", column)));
  const lookUp = (column: number, row: number, table: number): Value => {
    const source = state[(column + row * direction.rowShift) % ROWS.length];
    return load((row === 3 ? source.shl(2) : source.ushr(22 - 8 * row)).and(0xff << 2), table);
  };
  f.loop((again) => {
    f.set(key, key.add(BLOCK));
    const next = ROWS.map((column) => {
      const [a, b, c, d] = ROWS.map((row) => lookUp(column, row, direction.tables + row * TABLE_BYTES));
      return f.let(
        load(key, column * WORD)
          .xor(a)
          .xor(b)
          .xor(c.xor(d)),
      );
    });
    next.forEach((word, column) => f.set(state[column], word));
    f.branchIf(key.below(end), again);
  });
  const last = ROWS.reduce((vector, column) => {
    const bytes = ROWS.map((row) => lookUp(column, row, sBoxOf(direction)).shl(8 * row));
    return vector.apply(
      `i32x4.replace_lane ${column}`,
      bytes.reduce((word, byte) => word.or(byte)),
    );
  }, int(0).apply("i32x4.splat"));
  const lastKey = f.let(direction.keysSkipped ? loadVector(start) : loadVector(key, BLOCK));
  return f.let(last.xor(reverseBytes(lastKey, WORD)));
}

import { CRC_TABLES } from "../../memory/address-map.js";
import { ArrayHeader } from "../../memory/object-layout.js";
import { WORD } from "../../memory/record.js";
import { int, load } from "../../wasm/expression.js";
import type { FunctionBuilder } from "../../wasm/function-builder.js";
import type { Operand, Value } from "../../wasm/value.js";
import type { Helper } from "../instructions/builder.js";
import { helper } from "../stubs/helper.js";
import { type IntrinsicMeaning, intrinsicsOf } from "./intrinsic.js";
import { lesser } from "./ranges.js";
import { sumOfLanes, vectorOf } from "./simd.js";

/** The bytes that one step of either checksum takes in. */
const STEP = 8;

const CRC_POLYNOMIAL = 0xedb88320 | 0;
const TABLE_BYTES = 256 * WORD;

/** Table `k` gives the effect of a byte that `k` more follow. */
const effectOf = (byte: Value, table: number): Value => load(byte.and(0xff).shl(2), CRC_TABLES + table * TABLE_BYTES);
const crcStep = (crc: Value, byte: Operand): Value => crc.ushr(8).xor(effectOf(crc.xor(byte), 0));

function fillCrcTables(f: FunctionBuilder): void {
  f.if(load(CRC_TABLES, WORD).isZero(), () => {
    f.for(0, 256, 1, (byte) => {
      const crc = f.let(byte);
      f.for(0, 8, 1, () => f.set(crc, crc.ushr(1).xor(crc.and(1).select(CRC_POLYNOMIAL, 0))));
      f.store(byte.shl(2), CRC_TABLES, crc);
    });
    f.for(0, (STEP - 1) * TABLE_BYTES, WORD, (entry) =>
      f.store(entry, CRC_TABLES + TABLE_BYTES, crcStep(load(entry, CRC_TABLES), 0)),
    );
  });
}

/** RFC 1952 §8. */
const crcOfByte = helper("crcOfByte", "II>I", "pure", (f, checksum, byte) => {
  fillCrcTables(f);
  f.return(crcStep(checksum.xor(-1), byte).xor(-1));
});

const crcOfBlock = helper("crcOfBlock", "IAII>I", "reads", (f, checksum, base, offset, count) => {
  fillCrcTables(f);
  const crc = f.let(checksum.xor(-1));
  const at = f.let(base.add(offset));
  const end = f.let(at.add(count));
  f.while(end.sub(at).ge(STEP), () => {
    const words = [f.let(load(at).xor(crc)), f.let(load(at, WORD))];
    const effects = Array.from({ length: STEP }, (_, i) => effectOf(words[i >> 2].ushr(8 * (i % WORD)), STEP - 1 - i));
    f.set(
      crc,
      effects.reduceRight((sum, effect) => sum.xor(effect)),
    );
    f.set(at, at.add(STEP));
  });
  f.for(at, end, 1, (rest) => f.set(crc, crcStep(crc, load(rest, 0, "i32.load8_u"))));
  f.return(crc.xor(-1));
});

const ADLER_MODULUS = 65521;
/** The sums stay below 2³² for this many bytes. */
const ADLER_RUN = 5552;

const reduced = (sum: Value): Value => sum.binary("rem_u", ADLER_MODULUS);

/** RFC 1950 §8.2. */
const adlerOfByte: IntrinsicMeaning = (_, checksum, byte) => {
  const low = reduced(checksum.and(0xffff).add(byte.and(0xff)));
  return reduced(checksum.ushr(16).add(low)).shl(16).or(low);
};

const adlerOfBlock = helper("adlerOfBlock", "IAII>I", "reads", (f, checksum, base, offset, count) => {
  const [low, high] = [f.let(checksum.and(0xffff)), f.let(checksum.ushr(16))];
  const at = f.let(base.add(offset));
  f.while(count, () => {
    const run = f.let(lesser(count, int(ADLER_RUN)));
    const end = f.let(at.add(run));
    // The bytes' sum, the sum of its values before each step, and what each byte adds to `high` within its own step.
    const [sums, earlier, weighted] = [0, 0, 0].map((zero) => f.let(int(zero).apply("i32x4.splat")));
    f.while(end.sub(at).ge(STEP), () => {
      const bytes = f.let(load(at, 0, "v128.load8x8_u"));
      const dot = (weight: (index: number) => number): Value =>
        bytes.apply("i32x4.dot_i16x8_s", vectorOf(Int16Array.from({ length: STEP }, (_, index) => weight(index))));
      f.set(earlier, earlier.apply("i32x4.add", sums));
      f.set(
        sums,
        sums.apply(
          "i32x4.add",
          dot(() => 1),
        ),
      );
      f.set(
        weighted,
        weighted.apply(
          "i32x4.add",
          dot((index) => STEP - index),
        ),
      );
      f.set(at, at.add(STEP));
    });
    f.set(
      high,
      high
        .add(low.mul(run.and(-STEP)))
        .add(sumOfLanes(f, earlier).mul(STEP))
        .add(sumOfLanes(f, weighted)),
    );
    f.set(low, low.add(sumOfLanes(f, sums)));
    f.for(at, end, 1, (rest) => {
      f.set(low, low.add(load(rest, 0, "i32.load8_u")));
      f.set(high, high.add(low));
    });
    f.set(low, reduced(low));
    f.set(high, reduced(high));
    f.set(at, end);
    f.set(count, count.sub(run));
  });
  f.return(high.shl(16).or(low));
});

export const CHECKSUM_HELPERS = [crcOfByte, crcOfBlock, adlerOfBlock];

/** These methods are private, and their callers have checked the range. */
const ofArray =
  (ofBlock: Helper): IntrinsicMeaning =>
  (b, checksum, bytes, start, count) =>
    b.call(ofBlock, checksum, bytes, start.add(ArrayHeader.end), count);
const ofBuffer =
  (ofBlock: Helper): IntrinsicMeaning =>
  (b, checksum, address, start, count) =>
    b.call(ofBlock, checksum, b.null(), address.toInt().add(start), count);

export const CHECKSUM_INTRINSICS = [
  ...intrinsicsOf("java/util/zip/CRC32", {
    "static update(II)I": (b, checksum, byte) => b.call(crcOfByte, checksum, byte),
    "static updateBytes0(I[BII)I": ofArray(crcOfBlock),
    "static updateByteBuffer0(IJII)I": ofBuffer(crcOfBlock),
  }),
  ...intrinsicsOf("java/util/zip/Adler32", {
    "static update(II)I": adlerOfByte,
    "static updateBytes(I[BII)I": ofArray(adlerOfBlock),
    "static updateByteBuffer(IJII)I": ofBuffer(adlerOfBlock),
  }),
];

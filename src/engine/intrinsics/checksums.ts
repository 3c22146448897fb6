import { FETCHED, FETCHED_BYTES } from "../../memory/address-map.js";
import { ArrayHeader } from "../../memory/object-layout.js";
import { int, load } from "../../wasm/expression.js";
import type { Value } from "../../wasm/value.js";
import type { Helper } from "../instructions/builder.js";
import { helper } from "../stubs/helper.js";
import { asDouble, fetch, isForeign, offsetOf } from "./addresses.js";
import { CRC32, CRC32C } from "./crc.js";
import { type IntrinsicMeaning, intrinsicsOf } from "./intrinsic.js";
import { lesser } from "./ranges.js";
import { sumOfLanes, vectorOf } from "./simd.js";

/** The bytes that one step of Adler-32 takes in. */
const STEP = 8;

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

/** The same as `ofBlock` for bytes at an address, which may be foreign. */
function atAddress(ofBlock: Helper): Helper {
  return helper(`${ofBlock.name}At`, "IJI>I", "reads", (f, checksum, address, count) => {
    f.if(isForeign(int(0), address, count.toLong()).isZero(), () =>
      f.tailCall(ofBlock, checksum, 0, offsetOf(int(0), address), count),
    );
    f.while(count, () => {
      const piece = f.let(lesser(count, int(FETCHED_BYTES)));
      fetch(f, FETCHED[0], asDouble(address), piece);
      f.set(checksum, f.call(ofBlock, checksum, 0, FETCHED[0], piece));
      f.set(address, address.add(piece.toLong()));
      f.set(count, count.sub(piece));
    });
    f.return(checksum);
  });
}

const AT_ADDRESS = new Map([CRC32.ofBlock, CRC32C.ofBlock, adlerOfBlock].map((each) => [each, atAddress(each)]));

export const CHECKSUM_HELPERS = [CRC32.ofByte, ...AT_ADDRESS.keys(), ...AT_ADDRESS.values()];

/** These methods are private, and their callers have checked the range. */
const ofArray =
  (ofBlock: Helper): IntrinsicMeaning =>
  (b, checksum, bytes, start, count) =>
    b.call(ofBlock, checksum, bytes, start.add(ArrayHeader.end), count);
const ofBuffer =
  (ofBlock: Helper): IntrinsicMeaning =>
  (b, checksum, address, start, count) =>
    b.call(AT_ADDRESS.get(ofBlock)!, checksum, address.add(start.toLong()), count);

/** `CRC32` keeps the checksum, where `CRC32C` keeps the register. */
const complemented =
  (ofRegister: IntrinsicMeaning): IntrinsicMeaning =>
  (b, checksum, ...rest) =>
    ofRegister(b, checksum.xor(-1), ...rest)!.xor(-1);
const upTo =
  (ofCount: IntrinsicMeaning): IntrinsicMeaning =>
  (b, register, source, start, end) =>
    ofCount(b, register, source, start, end.sub(start));

export const CHECKSUM_INTRINSICS = [
  ...intrinsicsOf("java/util/zip/CRC32", {
    "static update(II)I": complemented((b, register, byte) => b.call(CRC32.ofByte, register, byte)),
    "static updateBytes0(I[BII)I": complemented(ofArray(CRC32.ofBlock)),
    "static updateByteBuffer0(IJII)I": complemented(ofBuffer(CRC32.ofBlock)),
  }),
  ...intrinsicsOf("java/util/zip/CRC32C", {
    "static updateBytes(I[BII)I": upTo(ofArray(CRC32C.ofBlock)),
    "static updateDirectByteBuffer(IJII)I": upTo(ofBuffer(CRC32C.ofBlock)),
  }),
  ...intrinsicsOf("java/util/zip/Adler32", {
    "static update(II)I": adlerOfByte,
    "static updateBytes(I[BII)I": ofArray(adlerOfBlock),
    "static updateByteBuffer(IJII)I": ofBuffer(adlerOfBlock),
  }),
];

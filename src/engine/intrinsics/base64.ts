/** RFC 4648. Each lane of 32 bits holds a group: three bytes, or the four characters for them. */
import { SCRATCH, VECTOR } from "../../memory/address-map.js";
import { WORD } from "../../memory/record.js";
import { int } from "../../wasm/expression.js";
import type { FunctionBuilder } from "../../wasm/function-builder.js";
import type { Value } from "../../wasm/value.js";
import { helper } from "../stubs/helper.js";
import { moveBytes } from "./array-copy.js";
import { deferIf, intrinsicsOf } from "./intrinsic.js";
import { elementAddress, isOutside, lengthOrZero, lesser } from "./ranges.js";
import { lane, loadVector, shuffle } from "./simd.js";

const GROUP_BYTES = 3;
const GROUPS = VECTOR / WORD;
/** How far each digit moves to the left, from its place in a big-endian group of bytes to a byte of its own. */
const DIGIT_MOVES = [-18, -4, 10, 24];

const code = (character: string): number => character.charCodeAt(0);
const everyByte = (f: FunctionBuilder, byte: Value | number): Value =>
  f.let((typeof byte === "number" ? int(byte) : byte).apply("i8x16.splat"));
const moved = (lanes: Value, distance: number): Value =>
  lanes.apply(distance < 0 ? "i32x4.shr_u" : "i32x4.shl", int(Math.abs(distance)));
const digitMask = (place: number): Value => int(0x3f << (8 * place)).apply("i32x4.splat");

/** The alphabet's runs of consecutive characters. */
function runsOf(isUrl: Value): { digit: number; count: number; first: Value }[] {
  return [
    { digit: 0, count: 26, first: int(code("A")) },
    { digit: 26, count: 26, first: int(code("a")) },
    { digit: 52, count: 10, first: int(code("0")) },
    { digit: 62, count: 1, first: isUrl.select(code("-"), code("+")) },
    { digit: 63, count: 1, first: isUrl.select(code("_"), code("/")) },
  ];
}

/** Stores the first bytes of a vector and no more. */
function storeFirst(f: FunctionBuilder, to: Value, vector: Value, bytes: Value): void {
  f.store(SCRATCH, 0, vector);
  moveBytes(f, to, int(SCRATCH), f.let(bytes));
}

const encode = helper(
  "encodeBase64",
  "AIAIII>",
  "writes",
  (f, source, sourceStart, target, targetStart, groups, isUrl) => {
    const [from, to] = [f.let(elementAddress(source, sourceStart, 0)), f.let(elementAddress(target, targetStart, 0))];
    // What is added to a digit changes at the start of each run.
    const steps = runsOf(isUrl).map(({ digit, first }, index, runs) => {
      const previous = index === 0 ? 0 : runs[index - 1].first.sub(runs[index - 1].digit);
      return { before: everyByte(f, digit - 1), change: everyByte(f, first.sub(digit).sub(previous)) };
    });
    f.loop((again) => {
      const bytes = f.let(loadVector(from));
      const lanes = f.let(shuffle(bytes, bytes, (byte) => GROUP_BYTES * (byte >> 2) + Math.max(2 - (byte & 3), 0)));
      const parts = DIGIT_MOVES.map((distance, place) => moved(lanes, distance).and(digitMask(place)));
      const digits = f.let(parts.reduce((all, part) => all.or(part)));
      const changes = steps.map(({ before, change }) => before.apply("i8x16.lt_s", digits).and(change));
      const characters = f.let(changes.reduce((sum, change) => sum.apply("i8x16.add", change), digits));
      f.if(groups.le(GROUPS), () => {
        storeFirst(f, to, characters, groups.mul(WORD));
        f.return();
      });
      f.store(to, 0, characters);
      f.set(from, from.add(GROUPS * GROUP_BYTES));
      f.set(to, to.add(VECTOR));
      f.set(groups, groups.sub(GROUPS));
      f.branch(again);
    });
  },
);

/** Stops before the first group that has a character outside the alphabet. Gives the number of bytes. */
const decode = helper(
  "decodeBase64",
  "AIAIII>I",
  "writes",
  (f, source, sourceStart, target, targetStart, groups, isUrl) => {
    const [from, to] = [f.let(elementAddress(source, sourceStart, 0)), f.let(elementAddress(target, targetStart, 0))];
    // A run is moved to the bottom of the signed range, where one comparison finds it.
    const runs = runsOf(isUrl).map(({ digit, count, first }) => ({
      toBottom: everyByte(f, int(0x80).sub(first)),
      end: everyByte(f, 0x80 + count),
      toDigit: everyByte(f, int(digit).sub(first)),
    }));
    f.loop((again) => {
      const characters = f.let(loadVector(from));
      const isIn = runs.map(({ toBottom, end }) =>
        f.let(characters.apply("i8x16.add", toBottom).apply("i8x16.lt_s", end)),
      );
      const change = runs.map(({ toDigit }, index) => toDigit.and(isIn[index])).reduce((all, part) => all.or(part));
      const digits = f.let(characters.apply("i8x16.add", change));
      const parts = DIGIT_MOVES.map((distance, place) => moved(digits.and(digitMask(place)), -distance));
      const lanes = f.let(parts.reduce((all, part) => all.or(part)));
      const bytes = f.let(
        shuffle(lanes, lanes, (byte) => WORD * Math.floor(byte / GROUP_BYTES) + 2 - (byte % GROUP_BYTES)),
      );
      const invalid = f.let(
        isIn
          .slice(1)
          .reduce((all: Value, part) => all.or(part), isIn[0])
          .apply("i8x16.bitmask")
          .xor(0xffff),
      );
      f.if(invalid.or(groups.le(GROUPS)), () => {
        const count = f.let(lesser(groups, invalid.unary("ctz").ushr(2)).mul(GROUP_BYTES));
        storeFirst(f, to, bytes, count);
        f.return(to.add(count).sub(elementAddress(target, targetStart, 0)));
      });
      f.store(to, 0, lane(bytes, "i64x2", 0));
      f.store(to, 2 * WORD, lane(bytes, "i32x4", 2));
      f.set(from, from.add(VECTOR));
      f.set(to, to.add(GROUPS * GROUP_BYTES));
      f.set(groups, groups.sub(GROUPS));
      f.branch(again);
    });
  },
);

export const BASE64_HELPERS = [encode, decode];

export const BASE64_INTRINSICS = [
  ...intrinsicsOf("java/util/Base64$Encoder", {
    "encodeBlock([BII[BIZ)V"(b, _, source, start, end, target, targetStart, isUrl) {
      const count = end.sub(start);
      const groups = count.binary("div_u", GROUP_BYTES);
      deferIf(b, isOutside(start, count, lengthOrZero(b, source)).or(groups.mul(GROUP_BYTES).ne(count)));
      deferIf(b, isOutside(targetStart, groups.mul(WORD), lengthOrZero(b, target)));
      b.call(encode, source, start, target, targetStart, groups, isUrl);
    },
  }),
  ...intrinsicsOf("java/util/Base64$Decoder", {
    /** It may stop early, and the library then goes on by itself. */
    "decodeBlock([BII[BIZZ)I"(b, _, source, start, end, target, targetStart, isUrl) {
      const room = lengthOrZero(b, target);
      deferIf(b, isOutside(start, end.sub(start), lengthOrZero(b, source)).or(targetStart.above(room)));
      const groups = lesser(end.sub(start).ushr(2), room.sub(targetStart).binary("div_u", GROUP_BYTES));
      return b.call(decode, source, start, target, targetStart, groups, isUrl);
    },
  }),
];

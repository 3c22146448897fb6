import { load } from "../../wasm/expression.js";
import type { Value } from "../../wasm/value.js";
import { type Builder, elementAt } from "../instructions/builder.js";
import { Kinds } from "../kinds.js";
import { helper } from "../stubs/helper.js";
import { copyElements } from "./array-copy.js";
import { deferIf, type IntrinsicMeaning, intrinsicsOf } from "./intrinsic.js";
import { charactersIn, elementAddress, isOutside, lengthOrZero } from "./ranges.js";
import { firstMarked, lane, loadVector } from "./simd.js";

/** The characters in a vector. */
const STEP = 8;
/** The bits that no character of the set has. */
const NOT_LATIN1 = 0xff00;
const NOT_ASCII = 0xff80;

const countAscii = helper("countAscii", "AII>I", "reads", (f, bytes, start, count) => {
  const first = f.let(elementAddress(bytes, start, 0));
  f.return(firstMarked(f, count, (offset) => loadVector(first.add(offset))));
});

const inflate = helper("inflate", "AIAII>", "writes elements", (f, source, sourceStart, target, targetStart, count) => {
  const from = f.let(elementAddress(source, sourceStart, 0));
  const to = f.let(elementAddress(target, targetStart, 1));
  const widen = (index: Value, access: string, store: string): void =>
    f.store(to.add(index.shl(1)), 0, load(from.add(index), 0, access), store);
  f.if(count.below(STEP), () => {
    f.for(0, count, 1, (index) => widen(index, "i32.load8_u", "i32.store16"));
    f.return();
  });
  const last = f.let(count.sub(STEP));
  f.for(0, last, STEP, (index) => widen(index, "v128.load8x8_u", "v128.store"));
  widen(last, "v128.load8x8_u", "v128.store");
});

/** Narrows characters to bytes until one has a forbidden bit, and returns how many it did. */
const compress = helper(
  "compress",
  "AIAIII>I",
  "writes elements",
  (f, source, sourceStart, target, targetStart, count, forbidden) => {
    const from = f.let(elementAddress(source, sourceStart, 1));
    const to = f.let(elementAddress(target, targetStart, 0));
    const mask = f.let(forbidden.apply("i16x8.splat"));
    const done = f.let(0);
    f.while(count.sub(done).ge(STEP), (end) => {
      const characters = f.let(loadVector(from.add(done.shl(1))));
      f.branchIf(characters.and(mask).apply("v128.any_true"), end);
      f.store(to.add(done), 0, lane(characters.apply("i8x16.narrow_i16x8_u", characters), "i64x2", 0));
      f.set(done, done.add(STEP));
    });
    f.for(done, count, 1, (index) => {
      const character = f.let(load(from.add(index.shl(1)), 0, "i32.load16_u"));
      f.returnIf(character.and(forbidden), index);
      f.store(to.add(index), 0, character, "i32.store8");
    });
    f.return(count);
  },
);

export const STRING_CODING_HELPERS = [countAscii, inflate, compress];

/** How many of an array's elements make one character, as a shift. */
const Packing = { onePerElement: 0, utf16InBytes: 1 } as const;
const { onePerElement, utf16InBytes } = Packing;

/** Leaves a copy to the method's own code unless both ranges are inside their arrays. */
function checkCopy(b: Builder, sourcePacking: number, targetPacking: number, args: Value[]): Value[] {
  const [source, sourceStart, target, targetStart, count] = args;
  const isBadSource = isOutside(sourceStart, count, charactersIn(b, source, sourcePacking));
  deferIf(b, isBadSource.or(isOutside(targetStart, count, charactersIn(b, target, targetPacking))));
  return args;
}

const inflating =
  (packing: number): IntrinsicMeaning =>
  (b, ...args) =>
    b.call(inflate, ...checkCopy(b, onePerElement, packing, args));

const compressing =
  (packing: number, forbidden: number): IntrinsicMeaning =>
  (b, ...args) =>
    b.call(compress, ...checkCopy(b, packing, onePerElement, args), b.int(forbidden));

function countPositives(b: Builder, bytes: Value, start: Value, count: Value): Value {
  deferIf(b, isOutside(start, count, lengthOrZero(b, bytes)));
  return b.call(countAscii, bytes, start, count);
}

function checkedIndex(b: Builder, bytes: Value, index: Value): Value {
  deferIf(b, index.below(charactersIn(b, bytes, utf16InBytes)).isZero());
  return index;
}

export const STRING_CODING_INTRINSICS = [
  ...intrinsicsOf("java/lang/StringLatin1", {
    "static inflate([BI[CII)V": inflating(onePerElement),
    "static inflate([BI[BII)V": inflating(utf16InBytes),
  }),
  ...intrinsicsOf("java/lang/StringUTF16", {
    // Java 17's own code gives 0 where this gives the index of the wide character. Its callers only compare that with the count.
    "static compress([CI[BII)I": compressing(onePerElement, NOT_LATIN1),
    "static compress([BI[BII)I": compressing(utf16InBytes, NOT_LATIN1),
    "static getChars([BII[CI)V": (b, source, start, end, target, targetStart) => {
      const count = end.sub(start);
      checkCopy(b, utf16InBytes, onePerElement, [source, start, target, targetStart, count]);
      b.call(copyElements, source, start.shl(1), target, targetStart.shl(1), count.shl(1));
    },
    "static getChar([BI)C": (b, bytes, index) =>
      b.load({ ...elementAt(Kinds.C, bytes, checkedIndex(b, bytes, index)), region: "anywhere" }),
    /** Stores bytes, so that the JIT need forget only what it knows of bytes. */
    "static putChar([BII)V"(b, bytes, index, character) {
      const low = checkedIndex(b, bytes, index).shl(1);
      b.store(elementAt(Kinds.B, bytes, low), character.unary("extend8_s"));
      b.store(elementAt(Kinds.B, bytes, low.add(1)), character.shr(8).unary("extend8_s"));
    },
  }),
  ...intrinsicsOf("java/lang/StringCoding", {
    "static countPositives([BII)I": countPositives,
    "static hasNegatives([BII)Z": (b, bytes, start, count) => countPositives(b, bytes, start, count).ne(count),
    "static implEncodeISOArray([BI[BII)I": compressing(utf16InBytes, NOT_LATIN1),
    "static implEncodeAsciiArray([CI[BII)I": compressing(onePerElement, NOT_ASCII),
  }),
  ...intrinsicsOf("sun/nio/cs/ISO_8859_1$Encoder", {
    "static implEncodeISOArray([CI[BII)I": compressing(onePerElement, NOT_LATIN1),
  }),
];

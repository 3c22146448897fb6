import { ClassRecord } from "../../memory/metadata-layout.js";
import { load } from "../../wasm/expression.js";
import type { Value } from "../../wasm/value.js";
import { classOf, fixedWord, type Helper } from "../instructions/builder.js";
import { type Kind, Kinds } from "../kinds.js";
import { helper } from "../stubs/helper.js";
import { deferIf, type IntrinsicMeaning, intrinsicsOf } from "./intrinsic.js";
import { charactersIn, elementAddress, isOutside, lengthOrZero } from "./ranges.js";
import { loadVector, sumOfLanes, vectorOf } from "./simd.js";

const MULTIPLIER = 31;
/** The elements that one step takes in. */
const STEP = 8;
/** The types that `vectorizedHashCode` takes, by their codes in `newarray`. `boolean` stands for unsigned bytes. */
const TYPE_CODES = { Z: 4, C: 5, B: 8, S: 9, I: 10 } as const;
type Letter = keyof typeof TYPE_CODES;
/** A code's low bits are the log2 of its type's size. */
const SHIFT_BITS = 3;

const power = (exponent: number): number => (exponent === 0 ? 1 : Math.imul(MULTIPLIER, power(exponent - 1)));

/** Eight elements, as two vectors of `int`s. */
function widened(kind: Kind, at: Value): Value[] {
  if (kind === Kinds.I) return [loadVector(at), loadVector(at, 16)];
  const sign = kind.load.name.at(-1)!;
  const shorts = kind.shift === 0 ? load(at, 0, `v128.load8x8_${sign}`) : loadVector(at);
  return ["low", "high"].map((half) => shorts.apply(`i32x4.extend_${half}_i16x8_${sign}`));
}

/** Continues the polynomial of `String.hashCode` and `Arrays.hashCode` over a range. */
function hashHelper(kind: Kind): Helper {
  return helper(`hash${kind.letter}`, "AIII>I", "reads", (f, array, start, count, hash) => {
    const at = f.let(elementAddress(array, start, kind.shift));
    const end = f.let(at.add(count.shl(kind.shift)));
    f.while(end.sub(at).above((STEP << kind.shift) - 1), () => {
      const [low, high] = widened(kind, at).map((ints, half) =>
        ints.apply("i32x4.mul", vectorOf(Int32Array.of(7, 6, 5, 4).map((exponent) => power(exponent - 4 * half)))),
      );
      f.set(hash, hash.mul(power(STEP)).add(sumOfLanes(f, low.apply("i32x4.add", high))));
      f.set(at, at.add(STEP << kind.shift));
    });
    f.for(at, end, 1 << kind.shift, (rest) => f.set(hash, hash.mul(MULTIPLIER).add(load(rest, 0, kind.load))));
    f.return(hash);
  });
}

const LETTERS = Object.keys(TYPE_CODES) as Letter[];
const HASHES = Object.fromEntries(LETTERS.map((letter) => [letter, hashHelper(Kinds[letter])]));

const hashByType = helper("hashByType", "AIIII>I", "reads", (f, array, start, count, hash, code) => {
  for (const letter of LETTERS)
    f.if(code.eq(TYPE_CODES[letter]), () => f.tailCall(HASHES[letter], array, start, count, hash));
});

export const HASH_CODE_HELPERS = [...Object.values(HASHES), hashByType];

const ofString =
  (letter: Letter): IntrinsicMeaning =>
  (b, bytes) =>
    b.call(HASHES[letter], bytes, b.int(0), charactersIn(b, bytes, Kinds[letter].shift), b.int(0));

/** The polynomial starts at 1, but null's hash is 0. */
const ofArray =
  (letter: Letter): IntrinsicMeaning =>
  (b, array) =>
    b.call(HASHES[letter], array, b.int(0), lengthOrZero(b, array), array.ne(0));

const ofRange: IntrinsicMeaning = (b, array, start, count, hash, code) => {
  const isValid = LETTERS.map((letter) => code.eq(TYPE_CODES[letter])).reduce((any, each) => any.or(each));
  const type = classOf(b, array);
  deferIf(b, isValid.isZero().or(fixedWord(b, type, ClassRecord.component).isZero()));
  // Characters may be in a `byte[]`.
  const bytes = lengthOrZero(b, array).shl(fixedWord(b, type, ClassRecord.elementShift));
  deferIf(b, isOutside(start, count, bytes.ushr(code.and(SHIFT_BITS))));
  return b.call(hashByType, array, start, count, hash, code);
};

export const HASH_CODE_INTRINSICS = [
  ...intrinsicsOf("java/lang/StringLatin1", { "static hashCode([B)I": ofString("Z") }),
  ...intrinsicsOf("java/lang/StringUTF16", { "static hashCode([B)I": ofString("C") }),
  ...intrinsicsOf("java/util/Arrays", {
    "static hashCode([B)I": ofArray("B"),
    "static hashCode([C)I": ofArray("C"),
    "static hashCode([S)I": ofArray("S"),
    "static hashCode([I)I": ofArray("I"),
  }),
  ...intrinsicsOf("jdk/internal/util/ArraysSupport", { "static vectorizedHashCode(Ljava/lang/Object;IIII)I": ofRange }),
];

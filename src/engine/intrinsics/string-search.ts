import { VECTOR } from "../../memory/address-map.js";
import { ArrayHeader } from "../../memory/object-layout.js";
import { load } from "../../wasm/expression.js";
import type { Value } from "../../wasm/value.js";
import type { Helper } from "../instructions/builder.js";
import { type Kind, Kinds } from "../kinds.js";
import { helper } from "../stubs/helper.js";
import { deferIf, type IntrinsicMeaning, intrinsicsOf } from "./intrinsic.js";
import { charactersIn, elementAddress, lengthOrZero, lesser } from "./ranges.js";
import { firstDifference, firstMarked, loadVector } from "./simd.js";

const startOf = (array: Value): Value => array.add(ArrayHeader.end);

/** For arrays of the same length. */
const equalBytes = helper("equalBytes", "AA>I", "reads", (f, left, right) => {
  const bytes = f.let(load(left, ArrayHeader.length));
  f.return(firstDifference(f, startOf(left), startOf(right), bytes).eq(bytes));
});

const equals: IntrinsicMeaning = (b, left, right) =>
  b.choose(
    lengthOrZero(b, left).eq(lengthOrZero(b, right)),
    () => b.call(equalBytes, left, right),
    () => b.int(0),
  );

/** The searches in the strings of one coder, whose characters are of this kind and fill vectors of this shape. */
function searchesOf(coder: string, { shift, load: loadCharacter }: Kind, shape: string) {
  const characterAt = (address: Value): Value => load(address, 0, loadCharacter);
  const splat = (character: Value): Value => character.apply(`${shape}.splat`);
  const matches = (address: Value, wanted: Value): Value => loadVector(address).apply(`${shape}.eq`, wanted);

  const compare = helper(`compare${coder}`, "AAII>I", "reads", (f, left, right, leftCount, rightCount) => {
    const bytes = f.let(lesser(leftCount, rightCount).shl(shift));
    const offset = f.let(firstDifference(f, startOf(left), startOf(right), bytes).and(-1 << shift));
    f.returnIf(offset.eq(bytes), leftCount.sub(rightCount));
    f.return(characterAt(startOf(left).add(offset)).sub(characterAt(startOf(right).add(offset))));
  });

  const findCharacter = helper(`findCharacter${coder}`, "AIII>I", "reads", (f, text, character, start, end) => {
    f.returnIf(start.ge(end), -1);
    const first = f.let(elementAddress(text, start, shift));
    const bytes = f.let(end.sub(start).shl(shift));
    const wanted = f.let(splat(character));
    const offset = firstMarked(f, bytes, (each) => matches(first.add(each), wanted));
    f.return(offset.eq(bytes).select(-1, start.add(offset.ushr(shift))));
  });

  /** Compares the whole pattern only where its first and last characters both match. */
  const findText = helper(`findText${coder}`, "AIAII>I", "reads", (f, text, textCount, pattern, count, start) => {
    f.returnIf(start.gt(textCount.sub(count)), -1);
    const bytes = f.let(count.shl(shift));
    const lastOffset = f.let(bytes.sub(1 << shift));
    const first = f.let(splat(characterAt(startOf(pattern))));
    const last = f.let(splat(characterAt(startOf(pattern).add(lastOffset))));
    const end = f.let(elementAddress(text, textCount, shift).sub(lastOffset));
    f.for(elementAddress(text, start, shift), end, VECTOR, (at) => {
      const candidates = f.let(
        matches(at, first)
          .and(matches(at.add(lastOffset), last))
          .apply(`${shape}.bitmask`),
      );
      f.while(candidates, () => {
        const candidate = f.let(at.add(candidates.unary("ctz").shl(shift)));
        f.returnIf(candidate.below(end).isZero(), -1);
        f.returnIf(
          firstDifference(f, candidate, startOf(pattern), bytes).eq(bytes),
          candidate.sub(startOf(text)).ushr(shift),
        );
        f.set(candidates, candidates.and(candidates.sub(1)));
      });
    });
    f.return(-1);
  });

  const meanings = {
    compareAll: (b, left, right) =>
      b.call(compare, left, right, charactersIn(b, left, shift), charactersIn(b, right, shift)),
    compare(b, left, right, leftCount, rightCount) {
      deferIf(b, leftCount.above(charactersIn(b, left, shift)).or(rightCount.above(charactersIn(b, right, shift))));
      return b.call(compare, left, right, leftCount, rightCount);
    },
    findCharacter(b, text, character, start, end) {
      deferIf(b, start.lt(0).or(end.gt(charactersIn(b, text, shift))));
      // A negative number is searched for in UTF-16, and is no character.
      return b.call(findCharacter, text, character, start, character.ushr(8 << shift).select(0, end));
    },
    findText(b, text, textCount, pattern, count, start) {
      const isBadPattern = count.isZero().or(count.above(charactersIn(b, pattern, shift)));
      deferIf(b, isBadPattern.or(start.lt(0)).or(textCount.above(charactersIn(b, text, shift))));
      return b.call(findText, text, textCount, pattern, count, start);
    },
  } satisfies Record<string, IntrinsicMeaning>;
  return { ...meanings, helpers: [compare, findCharacter, findText] };
}

const LATIN1 = searchesOf("Latin1", Kinds.Z, "i8x16");
const UTF16 = searchesOf("Utf16", Kinds.C, "i16x8");

export const STRING_SEARCH_HELPERS: readonly Helper[] = [equalBytes, ...LATIN1.helpers, ...UTF16.helpers];

export const STRING_SEARCH_INTRINSICS = [
  ...intrinsicsOf("java/lang/StringLatin1", {
    "static equals([B[B)Z": equals,
    "static compareTo([B[B)I": LATIN1.compareAll,
    "static compareTo([B[BII)I": LATIN1.compare,
    "static indexOfChar([BIII)I": LATIN1.findCharacter,
    "static indexOf([BI[BII)I": LATIN1.findText,
  }),
  ...intrinsicsOf("java/lang/StringUTF16", {
    "static equals([B[B)Z": equals,
    "static compareValues([B[BII)I": UTF16.compare,
    "static indexOfChar([BIII)I": UTF16.findCharacter,
    "static indexOfUnsafe([BI[BII)I": UTF16.findText,
  }),
];

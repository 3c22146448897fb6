import { FETCHED, FETCHED_BYTES, VECTOR } from "../../memory/address-map.js";
import { ClassRecord } from "../../memory/metadata-layout.js";
import { REFERENCE_SHIFT } from "../../memory/object-layout.js";
import { int } from "../../wasm/expression.js";
import { ValueType } from "../../wasm/operators.js";
import type { Value } from "../../wasm/value.js";
import { isNeitherNullNorSubtype } from "../instructions/arrays.js";
import { type Builder, classOf, fixedWord } from "../instructions/builder.js";
import { type Kind, kindOf, toResult } from "../kinds.js";
import { helper } from "../stubs/helper.js";
import { addressOf, fetch, isForeign, offsetOf } from "./addresses.js";
import { markCards } from "./array-copy.js";
import { deferIf, type IntrinsicMeaning, intrinsicsOf } from "./intrinsic.js";
import { elementAddress, isOutside, lengthOrZero, lesser } from "./ranges.js";
import { firstDifference } from "./simd.js";

const OBJECT = "Ljava/lang/Object;";

/** The index of the first element that differs, or -1. */
const mismatch = helper("mismatch", "AJAJII>I", "reads", (f, left, leftOffset, right, rightOffset, count, shift) => {
  f.returnIf(count.le(0), -1);
  const bytes = f.let(count.shl(shift));
  const length = bytes.toUnsignedLong();
  f.ifRare(isForeign(left, leftOffset, length).or(isForeign(right, rightOffset, length)), () => {
    // The pieces grow, since most blocks differ early.
    const [done, piece] = [f.let(0), f.let(4 * VECTOR)];
    f.while(done.below(bytes), () => {
      f.set(piece, bytes.sub(done).below(piece).select(bytes.sub(done), piece));
      fetch(f, FETCHED[0], addressOf(left, leftOffset.add(done.toUnsignedLong())), piece);
      fetch(f, FETCHED[1], addressOf(right, rightOffset.add(done.toUnsignedLong())), piece);
      const same = f.let(firstDifference(f, int(FETCHED[0]), int(FETCHED[1]), piece));
      f.returnIf(same.ne(piece), done.add(same).ushr(shift));
      f.set(done, done.add(piece));
      f.set(piece, lesser(piece.shl(2), int(FETCHED_BYTES)));
    });
    f.return(-1);
  });
  const offset = firstDifference(f, offsetOf(left, leftOffset), offsetOf(right, rightOffset), bytes);
  f.return(offset.eq(bytes).select(-1, offset.ushr(shift)));
});

/** `pattern` is the element, repeated. Stores may overlap, as each starts at an element. */
const fillElements = helper("fillElements", "AIIIJ>", "writes elements", (f, array, start, count, shift, pattern) => {
  const first = f.let(elementAddress(array, start, shift));
  const bytes = f.let(count.shl(shift));
  const end = f.let(first.add(bytes));
  f.if(bytes.above(VECTOR), () => {
    const vector = f.let(pattern.apply("i64x2.splat"));
    const at = f.let(first);
    f.while(end.sub(at).above(4 * VECTOR), () => {
      for (let offset = 0; offset < 4 * VECTOR; offset += VECTOR) f.store(at, offset, vector);
      f.set(at, at.add(4 * VECTOR));
    });
    f.for(at, end.sub(VECTOR), VECTOR, (rest) => f.store(rest, 0, vector));
    f.store(end, -VECTOR, vector);
    f.return();
  });
  for (const { shift: sizeShift, store, type } of [..."JISB"].map(kindOf)) {
    f.if(bytes.ge(1 << sizeShift), () => {
      const piece = type === ValueType.i64 ? pattern : pattern.toInt();
      f.store(first, 0, piece, store);
      f.store(end, -(1 << sizeShift), piece, store);
      f.return();
    });
  }
});

const fillReferences = helper("fillReferences", "AIIA>", "writes", (f, array, start, count, value) => {
  const half = value.toUnsignedLong();
  f.run(f.call(fillElements, array, start, count, REFERENCE_SHIFT, half.shl(32).or(half)));
  f.if(value, () => markCards(f, elementAddress(array, start, REFERENCE_SHIFT), count.shl(REFERENCE_SHIFT)));
});

export const ARRAY_HELPERS = [mismatch, fillElements, fillReferences];

function repeated(b: Builder, value: Value, { shift }: Kind): Value {
  const mask = (1n << BigInt(8 << shift)) - 1n;
  const long = (bits: bigint): Value => b.constant(ValueType.i64, BigInt.asIntN(64, bits));
  return toResult(value)
    .and(long(mask))
    .mul(long(BigInt.asUintN(64, -1n) / mask));
}

function fill(b: Builder, kind: Kind, array: Value, start: Value, end: Value, value: Value): void {
  const count = end.sub(start);
  deferIf(b, array.isZero().or(isOutside(start, count, lengthOrZero(b, array))));
  if (kind.isReference) {
    const component = fixedWord(b, classOf(b, array), ClassRecord.component);
    deferIf(b, isNeitherNullNorSubtype(b, value, classOf(b, value), component));
    b.call(fillReferences, array, start, count, value);
  } else b.call(fillElements, array, start, count, b.int(kind.shift), repeated(b, value, kind));
}

function fills(type: string): [string, IntrinsicMeaning][] {
  const kind = kindOf(type);
  return [
    [
      `static fill([${type}${type})V`,
      (b, array, value) => fill(b, kind, array, b.int(0), lengthOrZero(b, array), value),
    ],
    [`static fill([${type}II${type})V`, (b, array, start, end, value) => fill(b, kind, array, start, end, value)],
  ];
}

export const ARRAY_INTRINSICS = [
  ...intrinsicsOf("java/util/Arrays", Object.fromEntries([..."ZBCSIJFD", OBJECT].flatMap(fills))),
  ...intrinsicsOf("jdk/internal/util/ArraysSupport", {
    /** A negative result is the complement of the number of elements left to compare, which is none here. */
    [`static vectorizedMismatch(${OBJECT}J${OBJECT}JII)I`]: (b, ...args) => b.call(mismatch, ...args),
  }),
];

import { CARD_DIRTY, CARD_SHIFT, CARD_TABLE, VECTOR } from "../../memory/address-map.js";
import { ClassRecord, ObjectKind } from "../../memory/metadata-layout.js";
import { ArrayHeader, ObjectHeader } from "../../memory/object-layout.js";
import { WORD } from "../../memory/record.js";
import { load } from "../../wasm/expression.js";
import type { FunctionBuilder } from "../../wasm/function-builder.js";
import type { Value } from "../../wasm/value.js";
import { classOf, fixedWord } from "../instructions/builder.js";
import { SHORT_BLOCK } from "../stubs/allocation.js";
import { helper } from "../stubs/helper.js";
import { isSubtype } from "../stubs/lookup.js";
import { deferIf, type IntrinsicMeaning, intrinsicsOf } from "./intrinsic.js";
import { elementAddress, isOutside, lengthOrZero } from "./ranges.js";

/** The first and the last piece may overlap, and both are read before either is written, so the ranges may overlap too. */
const PIECES = [
  [VECTOR, "v128.load", "v128.store"],
  [8, "i64.load", "i64.store"],
  [4, "i32.load", "i32.store"],
  [2, "i32.load16_u", "i32.store16"],
  [1, "i32.load8_u", "i32.store8"],
] as const;

/** `memmove`, quick for the short blocks that most copies are. */
export function moveBytes(f: FunctionBuilder, to: Value, from: Value, bytes: Value): void {
  f.block((done) => {
    f.if(bytes.above(2 * VECTOR), () => {
      f.if(bytes.above(SHORT_BLOCK).or(to.sub(from).below(bytes)), () => {
        f.copy(to, from, bytes);
        f.branch(done);
      });
      const lastOffset = f.let(bytes.sub(VECTOR));
      const last = f.let(load(from.add(lastOffset), 0, "v128.load"));
      f.for(0, lastOffset, VECTOR, (offset) => f.store(to.add(offset), 0, load(from.add(offset), 0, "v128.load")));
      f.store(to.add(lastOffset), 0, last);
      f.branch(done);
    });
    for (const [size, loadName, storeName] of PIECES) {
      f.if(bytes.ge(size), () => {
        const last = f.let(load(from.add(bytes).sub(size), 0, loadName));
        f.store(to, 0, load(from, 0, loadName), storeName);
        f.store(to.add(bytes).sub(size), 0, last, storeName);
        f.branch(done);
      });
    }
  });
}

/** The write barrier for a run of references. */
export function markCards(f: FunctionBuilder, start: Value, bytes: Value): void {
  f.for(start.ushr(CARD_SHIFT), start.add(bytes).ushr(CARD_SHIFT).add(1), 1, (card) =>
    f.store(card, CARD_TABLE, CARD_DIRTY, "i32.store8"),
  );
}

/** Does the whole of `System.arraycopy` and returns 1, or changes nothing and returns 0 if an exception is due. */
const arrayCopy = helper("arrayCopy", "AIAII>I", "writes", (f, source, sourceStart, target, targetStart, count) => {
  f.returnIf(source.isZero().or(target.isZero()), 0);
  const [sourceType, targetType] = [source, target].map((array) => f.let(load(array, ObjectHeader.class)));
  const component = f.let(load(targetType, ClassRecord.component));
  f.returnIf(component.isZero(), 0);
  const holdsReferences = (type: Value): Value => load(type, ClassRecord.kind).eq(ObjectKind.referenceArray);
  f.if(sourceType.ne(targetType), () =>
    f.returnIf(holdsReferences(sourceType).and(holdsReferences(targetType)).isZero(), 0),
  );
  f.returnIf(sourceStart.or(targetStart).or(count).lt(0), 0);
  f.returnIf(sourceStart.add(count).above(load(source, ArrayHeader.length)), 0);
  f.returnIf(targetStart.add(count).above(load(target, ArrayHeader.length)), 0);

  const shift = f.let(load(targetType, ClassRecord.elementShift));
  const from = f.let(elementAddress(source, sourceStart, shift));
  const to = f.let(elementAddress(target, targetStart, shift));
  const bytes = f.let(count.shl(shift));
  f.if(sourceType.ne(targetType), () =>
    f.if(f.call(isSubtype, sourceType, targetType).isZero(), () =>
      f.for(from, from.add(bytes), WORD, (slot) =>
        f.if(load(slot), () =>
          f.returnIf(f.call(isSubtype, load(load(slot), ObjectHeader.class), component).isZero(), 0),
        ),
      ),
    ),
  );
  moveBytes(f, to, from, bytes);
  f.if(holdsReferences(targetType), () => markCards(f, to, bytes));
  f.return(1);
});

/** The offsets count from the arrays' first elements. */
export const copyElements = helper("copyElements", "AIAII>", "writes elements", (f, source, from, target, to, bytes) =>
  moveBytes(f, f.let(elementAddress(target, to, 0)), f.let(elementAddress(source, from, 0)), bytes),
);

export const ARRAY_COPY_HELPERS = [arrayCopy, copyElements];

/** Where the JIT knows that the elements are primitives, the checks are its own to optimise. */
const copy: IntrinsicMeaning = (b, source, sourceStart, target, targetStart, count) => {
  for (const array of [source, target]) deferIf(b, array.isZero());
  const types = [source, target].map((array) => classOf(b, array));
  const type = types.find((each) => b.isKnown(fixedWord(b, each, ClassRecord.kind).eq(ObjectKind.primitiveArray)));
  if (!type) return deferIf(b, b.call(arrayCopy, source, sourceStart, target, targetStart, count).isZero());
  deferIf(b, types[0].ne(types[1]));
  deferIf(b, isOutside(sourceStart, count, lengthOrZero(b, source)));
  deferIf(b, isOutside(targetStart, count, lengthOrZero(b, target)));
  const shift = fixedWord(b, type, ClassRecord.elementShift);
  b.call(copyElements, source, sourceStart.shl(shift), target, targetStart.shl(shift), count.shl(shift));
};

export const ARRAY_COPY_INTRINSICS = intrinsicsOf("java/lang/System", {
  "static arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V": copy,
});

import type { Mnemonic } from "../../classfile/opcodes.js";
import { ClassRecord } from "../../memory/metadata-layout.js";
import type { Value } from "../../wasm/value.js";
import { type Kind, Kinds } from "../kinds.js";
import { Service } from "../linkage.js";
import { newArray } from "../stubs/allocation.js";
import { type Builder, classOf, elementAt, fixedWord, lengthOf, type Meaning, type Place } from "./builder.js";

/** One unsigned comparison rejects negative indices too. */
function checkedElement(b: Builder, kind: Kind, array: Value, index: Value): Place {
  const length = lengthOf(b, array);
  b.slowIf(index.below(length).isZero(), Service.indexOutOfBounds, index, length);
  return elementAt(kind, array, index);
}

const loadElement =
  (kind: Kind): Meaning =>
  (b, array, index) =>
    b.load(checkedElement(b, kind, array, index));
const storeElement =
  (kind: Kind): Meaning =>
  (b, array, index, value) =>
    b.store(checkedElement(b, kind, array, index), value);

export const ARRAYS: Partial<Record<Mnemonic, Meaning>> = {
  iaload: loadElement(Kinds.I),
  laload: loadElement(Kinds.J),
  faload: loadElement(Kinds.F),
  daload: loadElement(Kinds.D),
  aaload: loadElement(Kinds.A),
  baload: loadElement(Kinds.B),
  caload: loadElement(Kinds.C),
  saload: loadElement(Kinds.S),
  iastore: storeElement(Kinds.I),
  lastore: storeElement(Kinds.J),
  fastore: storeElement(Kinds.F),
  dastore: storeElement(Kinds.D),
  castore: storeElement(Kinds.C),
  sastore: storeElement(Kinds.S),

  /** It serves `boolean[]` too, which keeps only the lowest bit. */
  bastore(b, array, index, value) {
    const place = checkedElement(b, Kinds.B, array, index);
    b.store(place, value.and(fixedWord(b, classOf(b, array), ClassRecord.elementMask)));
  },

  aastore(b, array, index, value) {
    const place = checkedElement(b, Kinds.A, array, index);
    const component = fixedWord(b, b.profiledClassOf(array), ClassRecord.component);
    b.slowIf(isNeitherNullNorSubtype(b, value, classOf(b, value), component), Service.arrayStore, value);
    b.store(place, value);
  },

  arraylength: (b, array) => lengthOf(b, array),
};

export function isNeitherNullNorSubtype(b: Builder, object: Value, objectClass: Value, type: Value): Value {
  return b.isSubtype(objectClass, type).isZero().and(object.ne(0));
}

/** `newarray` and `anewarray`, once the array's class is resolved. The runtime also deals with a negative length. */
export const allocateArray: Meaning = (b, length) => {
  const type = b.resolved();
  const array = b.call(newArray, type, length, fixedWord(b, type, ClassRecord.elementShift));
  b.slowIf(array.isZero(), Service.newArray, type, b.int(1));
  return array;
};

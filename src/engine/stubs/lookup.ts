import { ClassRecord, LOOKUP_MULTIPLIER, LOOKUP_SHIFT, LookupEntry } from "../../memory/metadata-layout.js";
import { load, type Local } from "../../wasm/expression.js";
import type { FunctionBuilder } from "../../wasm/function-builder.js";
import type { Value } from "../../wasm/value.js";
import type { Shortcut } from "../instructions/builder.js";
import { Imports } from "../linkage.js";
import { helper } from "./helper.js";

/** Where a probe for a key with this hash starts. */
export function firstLookupEntry(type: Value, hash: Value): Value {
  return load(type, ClassRecord.lookupMask).and(hash).add(load(type, ClassRecord.lookup));
}

/** Puts what a class's lookup table holds for `key` into `result`. `ifMissing` must leave. */
export function probeLookup(f: FunctionBuilder, result: Local, type: Value, key: Value, ifMissing: () => void): void {
  const entry = result.and(load(type, ClassRecord.lookupMask)).add(load(type, ClassRecord.lookup));
  f.set(result, key.mul(LOOKUP_MULTIPLIER).ushr(LOOKUP_SHIFT));
  const isOther = load(entry, LookupEntry.key).ne(key);
  f.ifRare(isOther, () =>
    f.while(isOther, () => {
      f.if(load(entry, LookupEntry.key).isZero(), ifMissing);
      f.set(result, result.add(LookupEntry.end));
    }),
  );
  f.set(result, load(entry, LookupEntry.value));
}

/** Puts `Builder.isSubtype`'s answer into `result`. */
export function testSubtype(
  f: FunctionBuilder,
  result: Local,
  subtype: Value,
  supertype: Value,
  ifMissing: () => void,
): void {
  f.block((done) => {
    const displayOffset = load(supertype, ClassRecord.displayOffset);
    f.set(result, load(subtype.add(displayOffset)).eq(supertype));
    f.branchIf(displayOffset.or(subtype.isZero()), done);
    probeLookup(f, result, subtype, supertype, ifMissing);
  });
}

const isInDisplay: Shortcut = (f, giveUp, [offset], subtype, supertype) => {
  f.set(offset, load(supertype, ClassRecord.displayOffset));
  f.branchIf(offset.isZero(), giveUp);
  return load(subtype.add(offset)).eq(supertype);
};

export const isSubtype = helper(
  "isSubtype",
  "II>I",
  "pure",
  (f, subtype, supertype) => {
    const result = f.local();
    f.loop((retry) =>
      testSubtype(f, result, subtype, supertype, () => {
        f.run(f.call(Imports.learnSubtype, subtype, supertype));
        f.branch(retry);
      }),
    );
    f.return(result);
  },
  isInDisplay,
);

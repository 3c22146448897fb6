// How generated code reaches the memory that Java names by a base and an offset. With a null base, the offset is an address.
import { OWN_MEMORY_END } from "../../memory/address-map.js";
import { AddressGlobals } from "../../memory/globals.js";
import { UNSAFE_ABSOLUTE_BIT } from "../../memory/object-layout.js";
import { constant, load } from "../../wasm/expression.js";
import type { FunctionBuilder } from "../../wasm/function-builder.js";
import { ValueType } from "../../wasm/operators.js";
import type { Value } from "../../wasm/value.js";
import { type Builder, fixedWord, type Place } from "../instructions/builder.js";
import { type Kind, Kinds } from "../kinds.js";
import { importedHelper } from "../stubs/helper.js";

/** A double holds any address, and reaches TypeScript without a BigInt. */
export const asDouble = (long: Value): Value => long.apply("f64.convert_i64_u");

/** A class variable's offset is its place in the memory, marked so that the base, its class's mirror, is left out. */
export function placeInObject(b: Builder, kind: Kind, base: Value, offset: Value): Place {
  const isAbsolute = offset.ushr(UNSAFE_ABSOLUTE_BIT).toInt();
  return { kind, region: "anywhere", base: isAbsolute.select(b.null(), base), index: offset.toInt() };
}

/** An address less that of the linear memory, which differs between runs and so is never a constant. */
export function relativeAddress(b: Builder, address: Value): Value {
  return address.sub(b.load({ kind: Kinds.J, region: "anywhere", base: b.int(AddressGlobals.memoryBase) }));
}

export const isOwn = (relative: Value): Value => relative.below(OWN_MEMORY_END);

/** Until the host has first been asked for an access, compiled code has no path to it, and so no call in its loops. */
export function countsOnOwnMemory(b: Builder): boolean {
  return b.isKnown(fixedWord(b, b.int(AddressGlobals.hasForeignAccess), 0).isZero());
}

// The rest is for helpers, during which no object moves.

const memoryBase = (): Value => load(AddressGlobals.memoryBase, 0, "i64.load");

/** The place in the linear memory, unless the block is foreign. */
export function offsetOf(base: Value, offset: Value): Value {
  const inObject = offset.ushr(UNSAFE_ABSOLUTE_BIT).toInt().select(0, base).add(offset.toInt());
  return base.select(inObject, offset.sub(memoryBase()).toInt());
}

/** `bytes` is a `long` that is not negative. */
export function isForeign(base: Value, offset: Value, bytes: Value): Value {
  const start = offset.sub(memoryBase());
  return base.isZero().and(
    isOwn(start)
      .and(isOwn(start.add(bytes)))
      .isZero(),
  );
}

/** The address, as the imports take it. */
export function addressOf(base: Value, offset: Value): Value {
  return asDouble(base.select(memoryBase().add(offsetOf(base, offset).toUnsignedLong()), offset));
}

/** `(to, from, bytes)` */
export const copyForeign = importedHelper("copyForeign", "DDD>", "writes");

/** For a helper that only reads: copies a piece of a block that may be foreign to one of the places in `FETCHED`. */
export function fetch(f: FunctionBuilder, place: number, from: Value, bytes: Value): void {
  const to = asDouble(memoryBase().add(constant(ValueType.i64, place)));
  f.run(f.call(copyForeign, to, from, bytes.apply("f64.convert_i32_s")));
}

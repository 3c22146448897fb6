import { ValueType } from "../../../wasm/operators.js";
import type { Value } from "../../../wasm/value.js";
import type { Builder } from "../../instructions/builder.js";
import { Kinds } from "../../kinds.js";
import { shuffle } from "../simd.js";
import { constantVector, Lanes, type Parts, zeroVector } from "./lanes.js";
import type { Species } from "./species.js";

/** A `long` with a bit set for each lane. */
export function allLanes(b: Builder, { length }: Species): Value {
  return b.constant(ValueType.i64, BigInt.asIntN(64, (1n << BigInt(length)) - 1n));
}

/** Lane 0 is the lowest bit of the `long`. */
export function bitsOfMask(b: Builder, species: Species, mask: Parts): Value {
  const lanes = new Lanes(b, species.kind).bits;
  const bits = mask
    .map((part, index) =>
      lanes
        .apply("bitmask", part)
        .toUnsignedLong()
        .shl(index * lanes.perPart),
    )
    .reduce((all, some) => all.or(some));
  return species.length < lanes.perPart ? bits.and(allLanes(b, species)) : bits;
}

export function maskOfBits(b: Builder, { kind, partCount }: Species, bits: Value): Parts {
  const { perPart } = new Lanes(b, kind);
  const laneBits = constantVector(b, (byte) => 1 << ((byte >> kind.shift) & 7));
  return Array.from({ length: partCount }, (_, index) => {
    const own = bits.ushr(index * perPart).toInt();
    const spread = kind.shift === 0 ? own.apply("i16x8.splat") : own.apply("i8x16.splat");
    const bytes = kind.shift === 0 ? shuffle(spread, spread, (byte) => byte >> 3) : spread;
    return bytes.and(laneBits).apply("i8x16.eq", laneBits);
  });
}

/** `booleansAt` gives a vector whose first bytes are the `boolean`s from an index on. */
export function maskOfBooleans(b: Builder, { kind, partCount }: Species, booleansAt: (index: number) => Value): Parts {
  return Array.from({ length: partCount }, (_, index) => {
    const booleans = booleansAt(index * new Lanes(b, kind).perPart);
    return shuffle(booleans, booleans, (byte) => byte >> kind.shift).apply("i8x16.ne", zeroVector(b));
  });
}

/** Sixteen `boolean`s to a vector, and zeros after the last. */
export function booleansOfMask(b: Builder, species: Species, mask: Parts): Parts {
  const bytes = new Lanes(b, Kinds.B);
  const asBytes = { ...species, kind: Kinds.B, partCount: Math.ceil(species.length / bytes.perPart) };
  return maskOfBits(b, asBytes, bitsOfMask(b, species, mask)).map((part) => bytes.apply("neg", part));
}

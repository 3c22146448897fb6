import { VECTOR } from "../../../memory/address-map.js";
import type { Value } from "../../../wasm/value.js";
import type { Builder } from "../../instructions/builder.js";
import { shuffle } from "../simd.js";
import { blend, Lanes, type Parts } from "./lanes.js";
import { Code, lanewise } from "./lanewise.js";
import type { Species } from "./species.js";

/** For floating-point lanes: the scalar operator, and the value that changes nothing. */
const OF_FLOATS: Readonly<Partial<Record<number, [string, number]>>> = {
  [Code.add]: ["add", 0],
  [Code.multiply]: ["mul", 1],
  [Code.min]: ["min", Infinity],
  [Code.max]: ["max", -Infinity],
};

function integerIdentity({ b, kind, size }: Lanes, code: number): Value | null {
  const lowest = -1n << BigInt(8 * size - 1);
  const identities: Partial<Record<number, bigint>> = {
    [Code.add]: 0n,
    [Code.multiply]: 1n,
    [Code.min]: ~lowest,
    [Code.max]: lowest,
    [Code.and]: -1n,
    [Code.or]: 0n,
    [Code.xor]: 0n,
  };
  return identities[code] === undefined ? null : b.constant(kind.type, identities[code]);
}

/** Gives the result as the library's `long`, or null for an operation that is left to the library. */
export function reduce(
  b: Builder,
  code: number,
  { kind, length }: Species,
  parts: Parts,
  mask: Parts | null,
): Value | null {
  const lanes = new Lanes(b, kind);
  const ofFloats = OF_FLOATS[code];
  const identity = lanes.isFloat ? ofFloats && b.constant(kind.type, ofFloats[1]) : integerIdentity(lanes, code);
  if (!identity) return null;
  const terms = mask
    ? blend(
        mask,
        parts,
        parts.map(() => lanes.splat(identity)),
      )
    : parts;
  if (lanes.isFloat) {
    // Any order is allowed. This is the library's, so a sum does not change when its method is compiled.
    const scalars = Array.from({ length }, (_, lane) => lanes.extract(terms, lane));
    return lanes.toLong(scalars.reduce((total, scalar) => total.binary(ofFloats![0], scalar), identity));
  }
  const combine = lanewise(lanes, code)!;
  let total = terms.reduce((left, right) => combine(left, right));
  for (let distance = Math.min(length * lanes.size, VECTOR) / 2; distance >= lanes.size; distance /= 2)
    total = combine(
      total,
      shuffle(total, total, (byte) => byte ^ distance),
    );
  return lanes.toLong(lanes.extract([total], 0));
}

/** What `VectorSupport`'s operation codes do to one Wasm vector. Null means that the library's own code must run. */
import type { Value } from "../../../wasm/value.js";
import { Kinds } from "../../kinds.js";
import { reverseBytes } from "../simd.js";
import { fuseDoubles, fuseFloats } from "./fused-lanes.js";
import { Lanes } from "./lanes.js";

/** The values of `VECTOR_OP_…`. */
export const Code = {
  abs: 0,
  negate: 1,
  sqrt: 2,
  bitCount: 3,
  add: 4,
  subtract: 5,
  multiply: 6,
  divide: 7,
  min: 8,
  max: 9,
  and: 10,
  or: 11,
  xor: 12,
  fma: 13,
  shiftLeft: 14,
  shiftRight: 15,
  shiftRightUnsigned: 16,
  cast: 17,
  castUnsigned: 18,
  reinterpret: 19,
  trueCount: 20,
  firstTrue: 21,
  lastTrue: 22,
  toLong: 23,
  rotateLeft: 24,
  rotateRight: 25,
  trailingZeros: 29,
  leadingZeros: 30,
  reverseBytes: 32,
  addSaturating: 119,
  subtractSaturating: 120,
  addSaturatingUnsigned: 121,
  subtractSaturatingUnsigned: 122,
  minUnsigned: 123,
  maxUnsigned: 124,
} as const;

export type Operation = (...parts: Value[]) => Value;

type Names = Readonly<Partial<Record<number, string>>>;
const COMMON: Names = {
  [Code.abs]: "abs",
  [Code.negate]: "neg",
  [Code.add]: "add",
  [Code.subtract]: "sub",
  [Code.multiply]: "mul",
};
const OF_FLOATS: Names = { [Code.sqrt]: "sqrt", [Code.divide]: "div", [Code.min]: "min", [Code.max]: "max" };
const BITWISE: Names = { [Code.and]: "and", [Code.or]: "or", [Code.xor]: "xor" };
const EXTREMES: Names = {
  [Code.min]: "min_s",
  [Code.max]: "max_s",
  [Code.minUnsigned]: "min_u",
  [Code.maxUnsigned]: "max_u",
};
const SHIFTS: Names = { [Code.shiftLeft]: "shl", [Code.shiftRight]: "shr_s", [Code.shiftRightUnsigned]: "shr_u" };
const ROTATIONS: Names = { [Code.rotateLeft]: "rotl", [Code.rotateRight]: "rotr" };
const COUNTS: Names = { [Code.bitCount]: "popcnt", [Code.trailingZeros]: "ctz", [Code.leadingZeros]: "clz" };
const SATURATING: Names = {
  [Code.addSaturating]: "add_sat_s",
  [Code.subtractSaturating]: "sub_sat_s",
  [Code.addSaturatingUnsigned]: "add_sat_u",
  [Code.subtractSaturatingUnsigned]: "sub_sat_u",
};

/** By the values of `BT_…`, to which `UNSIGNED` may be added. */
const COMPARISONS: Names = { 0: "eq", 1: "gt", 3: "lt", 4: "ne", 5: "le", 7: "ge" };
const UNSIGNED = 16;

const direct =
  (lanes: Lanes, name: string): Operation =>
  (first, ...others) =>
    lanes.apply(name, first, ...others);

const laneByLane =
  (lanes: Lanes, compute: (...scalars: Value[]) => Value): Operation =>
  (...parts) =>
    lanes.build(lanes.perPart, (lane) => compute(...parts.map((part) => lanes.extract([part], lane))))[0];

/** The operations whose operands are all vectors. */
export function lanewise(lanes: Lanes, code: number): Operation | null {
  const { size } = lanes;
  if (code === Code.multiply && size === 1)
    return (left, right) => multiplyBytes(new Lanes(lanes.b, Kinds.S), left, right);
  if (code === Code.fma) return (...parts) => (size === 4 ? fuseFloats : fuseDoubles)(lanes.b, parts);
  if (BITWISE[code]) return (left, right) => left.binary(BITWISE[code]!, right);
  const name = COMMON[code] ?? (lanes.isFloat ? OF_FLOATS[code] : size < 4 ? SATURATING[code] : undefined);
  if (name) return direct(lanes, name);
  return lanes.isFloat ? null : ofIntegers(lanes, code);
}

function ofIntegers(lanes: Lanes, code: number): Operation | null {
  const { size } = lanes;
  const [extreme, shift, count] = [EXTREMES[code], SHIFTS[code] ?? (size >= 4 && ROTATIONS[code]), COUNTS[code]];
  if (code === Code.reverseBytes) return (part) => reverseBytes(part, size);
  if (extreme && size < 8) return direct(lanes, extreme);
  if (extreme) {
    const prefersLeft = comparison(
      lanes,
      (extreme.startsWith("min") ? 3 : 1) + (extreme.endsWith("u") ? UNSIGNED : 0),
    )!;
    return (left, right) => left.apply("v128.bitselect", right, prefersLeft(left, right));
  }
  if (shift) {
    const bits = (scalar: Value): Value => (size < 4 && shift === "shr_u" ? scalar.and(2 ** (8 * size) - 1) : scalar);
    return laneByLane(lanes, (scalar, distance) => bits(scalar).binary(shift, distance));
  }
  if (code === Code.bitCount && size < 8) {
    const sums = ["i8x16.popcnt", "i16x8.extadd_pairwise_i8x16_u", "i32x4.extadd_pairwise_i16x8_u"];
    return (part) => sums.slice(0, lanes.kind.shift + 1).reduce((counts, name) => counts.apply(name), part);
  }
  return count && size >= 4 ? laneByLane(lanes, (scalar) => scalar.unary(count)) : null;
}

/** The operations whose second operand is an `int`. Wasm takes it modulo the width of a lane. */
export function shifting(lanes: Lanes, code: number): Operation | null {
  if (SHIFTS[code]) return direct(lanes, SHIFTS[code]);
  if (!ROTATIONS[code]) return null;
  const [ahead, round] = code === Code.rotateLeft ? ["shl", "shr_u"] : ["shr_u", "shl"];
  return (part, distance) =>
    lanes.apply(ahead, part, distance).or(lanes.apply(round, part, lanes.b.int(0).sub(distance)));
}

export function comparison(lanes: Lanes, code: number): Operation | null {
  const name = COMPARISONS[code & ~UNSIGNED];
  if (!name) return null;
  if (lanes.isFloat || name === "eq" || name === "ne") return direct(lanes, name);
  if (code < UNSIGNED || lanes.size < 8) return direct(lanes, `${name}_${code < UNSIGNED ? "s" : "u"}`);
  return (...parts) => direct(lanes, `${name}_s`)(...parts.map((part) => part.xor(lanes.splat(-(2 ** 63)))));
}

/** The even bytes' products, and then the odd ones'. */
function multiplyBytes(shorts: Lanes, left: Value, right: Value): Value {
  const low = shorts.splat(0xff);
  const odd = shorts.apply("mul", shorts.apply("shr_u", left, shorts.b.int(8)), right.apply("v128.andnot", low));
  return shorts.apply("mul", left, right).and(low).or(odd);
}

import { deferIf, type IntrinsicMeaning, intrinsicsOf } from "./intrinsic.js";

const apply =
  (name: string): IntrinsicMeaning =>
  (_, first, ...others) =>
    first.apply(name, ...others);
const count =
  (name: string): IntrinsicMeaning =>
  (_, value) =>
    value.unary(name).toInt();
const min: IntrinsicMeaning = (_, a, b) => a.lt(b).select(a, b);
const max: IntrinsicMeaning = (_, a, b) => a.gt(b).select(a, b);
const abs: IntrinsicMeaning = (_, value) => value.xor(value.shr(-1)).sub(value.shr(-1));

const unsigned =
  (name: string): IntrinsicMeaning =>
  (b, dividend, divisor) => {
    deferIf(b, divisor.isZero());
    return dividend.binary(name, divisor);
  };

/** Wasm's rounding, `min` and `max` treat NaN and -0.0 as Java's do. */
const MATH = {
  "static sqrt(D)D": apply("f64.sqrt"),
  "static floor(D)D": apply("f64.floor"),
  "static ceil(D)D": apply("f64.ceil"),
  "static rint(D)D": apply("f64.nearest"),
  "static abs(D)D": apply("f64.abs"),
  "static abs(F)F": apply("f32.abs"),
  "static abs(I)I": abs,
  "static abs(J)J": abs,
  "static min(II)I": min,
  "static min(JJ)J": min,
  "static max(II)I": max,
  "static max(JJ)J": max,
};

export const NUMBER_INTRINSICS = [
  ...intrinsicsOf("java/lang/Math", MATH),
  ...intrinsicsOf("java/lang/StrictMath", MATH),
  ...intrinsicsOf("java/lang/Float", {
    "static floatToRawIntBits(F)I": apply("i32.reinterpret_f32"),
    "static intBitsToFloat(I)F": apply("f32.reinterpret_i32"),
  }),
  ...intrinsicsOf("java/lang/Double", {
    "static doubleToRawLongBits(D)J": apply("i64.reinterpret_f64"),
    "static longBitsToDouble(J)D": apply("f64.reinterpret_i64"),
  }),
  ...intrinsicsOf("java/lang/Integer", {
    "static divideUnsigned(II)I": unsigned("div_u"),
    "static remainderUnsigned(II)I": unsigned("rem_u"),
    "static bitCount(I)I": apply("i32.popcnt"),
    "static numberOfLeadingZeros(I)I": apply("i32.clz"),
    "static numberOfTrailingZeros(I)I": apply("i32.ctz"),
    "static rotateLeft(II)I": apply("i32.rotl"),
    "static rotateRight(II)I": apply("i32.rotr"),
  }),
  ...intrinsicsOf("java/lang/Long", {
    "static divideUnsigned(JJ)J": unsigned("div_u"),
    "static remainderUnsigned(JJ)J": unsigned("rem_u"),
    "static bitCount(J)I": count("popcnt"),
    "static numberOfLeadingZeros(J)I": count("clz"),
    "static numberOfTrailingZeros(J)I": count("ctz"),
    "static rotateLeft(JI)J": (_, value, distance) => value.binary("rotl", distance.toLong()),
    "static rotateRight(JI)J": (_, value, distance) => value.binary("rotr", distance.toLong()),
  }),
];

/** Wasm's value types, by their encodings. `none` is the type of what gives no value. */
export const ValueType = { i32: 0x7f, i64: 0x7e, f32: 0x7d, f64: 0x7c, v128: 0x7b, none: 0x40 } as const;
export type ValueType = (typeof ValueType)[keyof typeof ValueType];

/** A numeric or memory instruction, under its name in the Wasm specification. */
export interface Operator {
  readonly name: string;
  /** 0 for a one-byte opcode. */
  readonly prefix: number;
  readonly code: number;
  readonly result: ValueType;
  /** It gives 0 or 1. */
  readonly isTest: boolean;
  /** The bytes that follow its opcode, such as the number of a lane. */
  readonly immediates?: readonly number[];
}

const INT_TESTS = "eqz eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u";
const FLOAT_TESTS = "eq ne lt gt le ge";
const INT_ARITHMETIC = "clz ctz popcnt add sub mul div_s div_u rem_s rem_u and or xor shl shr_s shr_u rotl rotr";
const FLOAT_ARITHMETIC = "abs neg ceil floor trunc nearest sqrt add sub mul div min max copysign";
const SATURATING = "trunc_sat_f32_s trunc_sat_f32_u trunc_sat_f64_s trunc_sat_f64_u";
const FROM_INT = "convert_i32_s convert_i32_u convert_i64_s convert_i64_u";
const { i32, i64, f32, f64, v128, none } = ValueType;

/** Runs of consecutive opcodes: prefix, first opcode, the type in their names, their result, and their names. */
const RUNS: readonly (readonly [number, number, string, ValueType, string])[] = [
  [0, 0x28, "i32", i32, "load"],
  [0, 0x29, "i64", i64, "load"],
  [0, 0x2a, "f32", f32, "load"],
  [0, 0x2b, "f64", f64, "load"],
  [0, 0x2c, "i32", i32, "load8_s load8_u load16_s load16_u"],
  [0, 0x35, "i64", i64, "load32_u"],
  [0, 0x36, "i32", none, "store"],
  [0, 0x37, "i64", none, "store"],
  [0, 0x38, "f32", none, "store"],
  [0, 0x39, "f64", none, "store"],
  [0, 0x3a, "i32", none, "store8 store16"],
  [0, 0x3e, "i64", none, "store32"],
  [0, 0x45, "i32", i32, INT_TESTS],
  [0, 0x50, "i64", i32, INT_TESTS],
  [0, 0x5b, "f32", i32, FLOAT_TESTS],
  [0, 0x61, "f64", i32, FLOAT_TESTS],
  [0, 0x67, "i32", i32, INT_ARITHMETIC],
  [0, 0x79, "i64", i64, INT_ARITHMETIC],
  [0, 0x8b, "f32", f32, FLOAT_ARITHMETIC],
  [0, 0x99, "f64", f64, FLOAT_ARITHMETIC],
  [0, 0xa7, "i32", i32, "wrap_i64"],
  [0, 0xac, "i64", i64, "extend_i32_s extend_i32_u"],
  [0, 0xb2, "f32", f32, `${FROM_INT} demote_f64`],
  [0, 0xb7, "f64", f64, `${FROM_INT} promote_f32`],
  [0, 0xbc, "i32", i32, "reinterpret_f32"],
  [0, 0xbd, "i64", i64, "reinterpret_f64"],
  [0, 0xbe, "f32", f32, "reinterpret_i32"],
  [0, 0xbf, "f64", f64, "reinterpret_i64"],
  [0, 0xc0, "i32", i32, "extend8_s extend16_s"],
  [0xfc, 0, "i32", i32, SATURATING],
  [0xfc, 4, "i64", i64, SATURATING],
  [0xfd, 0, "v128", v128, "load load8x8_s load8x8_u"],
  [0xfd, 7, "v128", v128, "load8_splat"],
  [0xfd, 11, "v128", none, "store"],
  [0xfd, 12, "v128", v128, "const"],
  [0xfd, 13, "i8x16", v128, "shuffle swizzle splat"],
  [0xfd, 16, "i16x8", v128, "splat"],
  [0xfd, 17, "i32x4", v128, "splat"],
  [0xfd, 18, "i64x2", v128, "splat"],
  [0xfd, 27, "i32x4", i32, "extract_lane"],
  [0xfd, 28, "i32x4", v128, "replace_lane"],
  [0xfd, 29, "i64x2", i64, "extract_lane"],
  [0xfd, 30, "i64x2", v128, "replace_lane"],
  [0xfd, 35, "i8x16", v128, "eq ne lt_s"],
  [0xfd, 45, "i16x8", v128, "eq ne"],
  [0xfd, 77, "v128", v128, "not and andnot or xor"],
  [0xfd, 83, "v128", i32, "any_true"],
  [0xfd, 100, "i8x16", i32, "bitmask"],
  [0xfd, 102, "i8x16", v128, "narrow_i16x8_u"],
  [0xfd, 107, "i8x16", v128, "shl shr_s shr_u add add_sat_s add_sat_u sub sub_sat_s sub_sat_u"],
  [0xfd, 132, "i16x8", i32, "bitmask"],
  [0xfd, 167, "i32x4", v128, "extend_low_i16x8_s extend_high_i16x8_s extend_low_i16x8_u extend_high_i16x8_u"],
  [0xfd, 171, "i32x4", v128, "shl shr_s shr_u add"],
  [0xfd, 181, "i32x4", v128, "mul"],
  [0xfd, 186, "i32x4", v128, "dot_i16x8_s"],
];

const OPERATORS = new Map<string, Operator>();
/** For each value type, its operators by the part of their name after the dot. */
const FAMILIES: Map<string, Operator>[] = [];
for (const [prefix, first, family, result, names] of RUNS) {
  const type = (ValueType as Record<string, number>)[family] ?? v128;
  names.split(" ").forEach((name, index) => {
    const operator = {
      name: `${family}.${name}`,
      prefix,
      code: first + index,
      result,
      isTest: names === INT_TESTS || names === FLOAT_TESTS,
    };
    OPERATORS.set(operator.name, operator);
    // Floats have one comparison and one division where integers have a signed one.
    const isFloat = type === f32 || type === f64;
    (FAMILIES[i32 - type] ??= new Map()).set(
      isFloat && /^(lt|gt|le|ge|div)$/.test(name) ? `${name}_s` : name,
      operator,
    );
  });
}

/** Immediates follow the name, as in Wasm's text format: `i32x4.extract_lane 2`. */
export function operator(name: string): Operator {
  const found = OPERATORS.get(name);
  if (found) return found;
  const [bare, ...immediates] = name.split(" ");
  if (immediates.length === 0) throw new Error(`no Wasm operator ${name}`);
  // Operators are compared by identity.
  OPERATORS.set(name, { ...operator(bare), name, immediates: immediates.map(Number) });
  return operator(name);
}

export function operatorFor(type: ValueType, name: string): Operator {
  const found = FAMILIES[i32 - type].get(name);
  if (!found) throw new Error(`no Wasm operator ${name} for type ${type}`);
  return found;
}

/** Chooses its first or second operand by its third. Its result has their type. */
export const SELECT: Operator = { name: "select", prefix: 0, code: 0x1b, result: none, isTest: false };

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

/** Consecutive opcodes: their prefix, the first of them, the type in their names, their result, and their names. */
type Run = readonly [number, number, string, ValueType, string];

const RUNS: readonly Run[] = [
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
  [0xfd, 77, "v128", v128, "not and andnot or xor bitselect"],
  [0xfd, 83, "v128", i32, "any_true"],
];

const LANE_TESTS = "eq ne lt_s lt_u gt_s gt_u le_s le_u ge_s ge_u";
const SMALL_LANE_ARITHMETIC = "shl shr_s shr_u add add_sat_s add_sat_u sub sub_sat_s sub_sat_u";
const FLOAT_LANE_ARITHMETIC = "sqrt add sub mul div min max";
const EXTREMES = "min_s min_u max_s max_u";

/** For each shape of vector, the runs of its operators by their first opcodes. Each is looked up at its first use. */
const LANE_RUNS: Readonly<Record<string, Readonly<Record<number, string>>>> = {
  i8x16: {
    13: "shuffle swizzle splat",
    21: "extract_lane_s extract_lane_u replace_lane",
    35: LANE_TESTS,
    96: "abs neg popcnt all_true bitmask narrow_i16x8_s narrow_i16x8_u",
    107: SMALL_LANE_ARITHMETIC,
    118: EXTREMES,
  },
  i16x8: {
    16: "splat",
    24: "extract_lane_s extract_lane_u replace_lane",
    45: LANE_TESTS,
    125: "extadd_pairwise_i8x16_u",
    128: "abs neg",
    132: "bitmask",
    135: "extend_low_i8x16_s extend_high_i8x16_s extend_low_i8x16_u extend_high_i8x16_u",
    139: SMALL_LANE_ARITHMETIC,
    149: `mul ${EXTREMES}`,
  },
  i32x4: {
    17: "splat",
    27: "extract_lane replace_lane",
    55: LANE_TESTS,
    127: "extadd_pairwise_i16x8_u",
    160: "abs neg",
    164: "bitmask",
    167: "extend_low_i16x8_s extend_high_i16x8_s extend_low_i16x8_u extend_high_i16x8_u shl shr_s shr_u add",
    177: "sub",
    181: `mul ${EXTREMES} dot_i16x8_s`,
    248: "trunc_sat_f32x4_s",
  },
  i64x2: {
    18: "splat",
    29: "extract_lane replace_lane",
    192: "abs neg",
    196: "bitmask",
    199: "extend_low_i32x4_s extend_high_i32x4_s extend_low_i32x4_u extend_high_i32x4_u shl shr_s shr_u add",
    209: "sub",
    213: "mul eq ne lt_s gt_s le_s ge_s",
  },
  f32x4: {
    19: "splat",
    31: "extract_lane replace_lane",
    65: FLOAT_TESTS,
    94: "demote_f64x2_zero",
    224: "abs neg",
    227: FLOAT_LANE_ARITHMETIC,
    250: "convert_i32x4_s",
  },
  f64x2: {
    20: "splat",
    33: "extract_lane replace_lane",
    71: FLOAT_TESTS,
    95: "promote_low_f32x4",
    236: "abs neg",
    239: FLOAT_LANE_ARITHMETIC,
  },
};

const OPERATORS = new Map<string, Operator>();
/** For each value type, its operators by the part of their name after the dot. */
const FAMILIES: Map<string, Operator>[] = [];
for (const [prefix, first, family, result, names] of RUNS) {
  const type = (ValueType as Record<string, number>)[family];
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

function laneOperator(name: string): Operator {
  const [bare, ...immediates] = name.split(" ");
  const [shape, action] = bare.split(".");
  const laneType = (ValueType as Partial<Record<string, ValueType>>)[shape.slice(0, 3)] ?? i32;
  const result = action.startsWith("extract") ? laneType : /^(bitmask|all_true)$/.test(action) ? i32 : v128;
  for (const [first, names] of Object.entries(LANE_RUNS[shape] ?? {})) {
    const index = names.split(" ").indexOf(action);
    if (index < 0) continue;
    return {
      name,
      prefix: 0xfd,
      code: Number(first) + index,
      result,
      isTest: false,
      immediates: immediates.map(Number),
    };
  }
  throw new Error(`no Wasm operator ${name}`);
}

/** Immediates follow the name, as in Wasm's text format: `i32x4.extract_lane 2`. */
export function operator(name: string): Operator {
  // Operators are compared by identity.
  return OPERATORS.get(name) ?? OPERATORS.set(name, laneOperator(name)).get(name)!;
}

export function operatorFor(type: ValueType, name: string): Operator {
  const found = FAMILIES[i32 - type].get(name);
  if (!found) throw new Error(`no Wasm operator ${name} for type ${type}`);
  return found;
}

/** `(place, expected, value) → old`. Its immediates are the alignment, which must be the value's size, and an offset. */
export function atomicCompareExchange(type: ValueType): Operator {
  const [family, code, alignment] = type === i32 ? ["i32", 0x48, 2] : ["i64", 0x49, 3];
  return {
    name: `${family}.atomic.rmw.cmpxchg`,
    prefix: 0xfe,
    code,
    result: type,
    isTest: false,
    immediates: [alignment, 0],
  };
}

/** Chooses its first or second operand by its third. Its result has their type. */
export const SELECT: Operator = { name: "select", prefix: 0, code: 0x1b, result: none, isTest: false };

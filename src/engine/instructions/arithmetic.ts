import type { Mnemonic } from "../../classfile/opcodes.js";
import { ValueType } from "../../wasm/operators.js";
import type { Value } from "../../wasm/value.js";
import { Kinds, narrow } from "../kinds.js";
import { Service } from "../linkage.js";
import { floatRemainder } from "../stubs/float-remainder.js";
import { like, type Meaning } from "./builder.js";

const { i32, i64, f32, f64 } = ValueType;

const constant =
  (type: ValueType, value: number): Meaning =>
  (b) =>
    b.constant(type, value);
const binary =
  (name: string): Meaning =>
  (_, left, right) =>
    left.binary(name, right);
const convert =
  (name: string): Meaning =>
  (_, value) =>
    value.apply(name);

/** Wasm, like Java, uses only the low bits of a shift's distance. */
const longShift =
  (name: string): Meaning =>
  (_, value, distance) =>
    value.binary(name, distance.toUnsignedLong());

const negate: Meaning = (b, value) => like(b, value, 0).sub(value);

/** Wasm traps on MIN_VALUE / -1 where Java wraps, so dividing by -1 is dividing the negated value by 1. */
const divide: Meaning = (b, dividend, divisor) => {
  b.slowIf(divisor.isZero(), Service.divisionByZero);
  const isMinusOne = divisor.eq(-1);
  return isMinusOne.select(like(b, dividend, 0).sub(dividend), dividend).binary("div_s", isMinusOne.select(1, divisor));
};

const remainder: Meaning = (b, dividend, divisor) => {
  b.slowIf(divisor.isZero(), Service.divisionByZero);
  return dividend.binary("rem_s", divisor);
};

/** The two forms differ in what NaN gives. */
const compareNanLess: Meaning = (b, left, right) => b.sign(left.gt(right), left.ge(right).isZero());
const compareNanGreater: Meaning = (b, left, right) => b.sign(left.le(right).isZero(), left.lt(right));

const toDouble = (value: Value): Value => value.apply("f64.promote_f32");

/** Constants, arithmetic, conversions and comparisons (JVMS §2.11.3, §2.11.4). */
export const ARITHMETIC: Partial<Record<Mnemonic, Meaning>> = {
  nop: () => undefined,
  aconst_null: (b) => b.null(),
  iconst_m1: constant(i32, -1),
  iconst_0: constant(i32, 0),
  iconst_1: constant(i32, 1),
  iconst_2: constant(i32, 2),
  iconst_3: constant(i32, 3),
  iconst_4: constant(i32, 4),
  iconst_5: constant(i32, 5),
  lconst_0: constant(i64, 0),
  lconst_1: constant(i64, 1),
  fconst_0: constant(f32, 0),
  fconst_1: constant(f32, 1),
  fconst_2: constant(f32, 2),
  dconst_0: constant(f64, 0),
  dconst_1: constant(f64, 1),
  bipush: (b) => b.immediate(1, "s1"),
  sipush: (b) => b.immediate(1, "s2"),

  iadd: binary("add"),
  ladd: binary("add"),
  fadd: binary("add"),
  dadd: binary("add"),
  isub: binary("sub"),
  lsub: binary("sub"),
  fsub: binary("sub"),
  dsub: binary("sub"),
  imul: binary("mul"),
  lmul: binary("mul"),
  fmul: binary("mul"),
  dmul: binary("mul"),
  idiv: divide,
  ldiv: divide,
  fdiv: binary("div_s"),
  ddiv: binary("div_s"),
  irem: remainder,
  lrem: remainder,
  frem: (b, left, right) => b.call(floatRemainder, toDouble(left), toDouble(right)).apply("f32.demote_f64"),
  drem: (b, left, right) => b.call(floatRemainder, left, right),
  ineg: negate,
  lneg: negate,
  fneg: convert("f32.neg"),
  dneg: convert("f64.neg"),

  ishl: binary("shl"),
  lshl: longShift("shl"),
  ishr: binary("shr_s"),
  lshr: longShift("shr_s"),
  iushr: binary("shr_u"),
  lushr: longShift("shr_u"),
  iand: binary("and"),
  land: binary("and"),
  ior: binary("or"),
  lor: binary("or"),
  ixor: binary("xor"),
  lxor: binary("xor"),

  i2l: convert("i64.extend_i32_s"),
  i2f: convert("f32.convert_i32_s"),
  i2d: convert("f64.convert_i32_s"),
  l2i: convert("i32.wrap_i64"),
  l2f: convert("f32.convert_i64_s"),
  l2d: convert("f64.convert_i64_s"),
  f2i: convert("i32.trunc_sat_f32_s"),
  f2l: convert("i64.trunc_sat_f32_s"),
  f2d: convert("f64.promote_f32"),
  d2i: convert("i32.trunc_sat_f64_s"),
  d2l: convert("i64.trunc_sat_f64_s"),
  d2f: convert("f32.demote_f64"),
  i2b: (_, value) => narrow(value, Kinds.B),
  i2c: (_, value) => narrow(value, Kinds.C),
  i2s: (_, value) => narrow(value, Kinds.S),

  lcmp: (b, left, right) => b.sign(left.gt(right), left.lt(right)),
  fcmpl: compareNanLess,
  fcmpg: compareNanGreater,
  dcmpl: compareNanLess,
  dcmpg: compareNanGreater,
};

const against0 =
  (name: string): Meaning =>
  (_, value) =>
    value.binary(name, 0);

/** The conditional branches: each gives whether the branch is taken. */
export const CONDITIONS: Partial<Record<Mnemonic, Meaning>> = {
  ifeq: against0("eq"),
  ifne: against0("ne"),
  iflt: against0("lt_s"),
  ifge: against0("ge_s"),
  ifgt: against0("gt_s"),
  ifle: against0("le_s"),
  if_icmpeq: binary("eq"),
  if_icmpne: binary("ne"),
  if_icmplt: binary("lt_s"),
  if_icmpge: binary("ge_s"),
  if_icmpgt: binary("gt_s"),
  if_icmple: binary("le_s"),
  if_acmpeq: binary("eq"),
  if_acmpne: binary("ne"),
  ifnull: against0("eq"),
  ifnonnull: against0("ne"),
};

import { type Operator, operator, operatorFor, SELECT, ValueType } from "./operators.js";

/** A number stands for a constant of the other operand's type. */
export type Operand = Value | number;

/**
 * A value that generated code will compute, with Wasm's pure operators as methods.
 * Code written against this class can be turned straight into Wasm or into the JIT's graph.
 */
export abstract class Value {
  abstract readonly type: ValueType;

  protected abstract combine(operation: Operator, operands: readonly Value[]): Value;
  protected abstract literal(type: ValueType, value: number): Value;

  /** Any operator by its full name, such as `f64.sqrt`. */
  apply(name: string, ...others: Value[]): Value {
    return this.combine(operator(name), [this, ...others]);
  }

  /** An operator of this value's type, by the rest of its name. */
  unary(name: string): Value {
    return this.combine(operatorFor(this.type, name), [this]);
  }

  binary(name: string, other: Operand): Value {
    return this.combine(operatorFor(this.type, name), [
      this,
      typeof other === "number" ? this.literal(this.type, other) : other,
    ]);
  }

  add(other: Operand): Value {
    return this.binary("add", other);
  }
  sub(other: Operand): Value {
    return this.binary("sub", other);
  }
  mul(other: Operand): Value {
    return this.binary("mul", other);
  }
  and(other: Operand): Value {
    return this.binary("and", other);
  }
  or(other: Operand): Value {
    return this.binary("or", other);
  }
  xor(other: Operand): Value {
    return this.binary("xor", other);
  }
  shl(other: Operand): Value {
    return this.binary("shl", other);
  }
  shr(other: Operand): Value {
    return this.binary("shr_s", other);
  }
  ushr(other: Operand): Value {
    return this.binary("shr_u", other);
  }
  eq(other: Operand): Value {
    return this.binary("eq", other);
  }
  ne(other: Operand): Value {
    return this.binary("ne", other);
  }
  lt(other: Operand): Value {
    return this.binary("lt_s", other);
  }
  le(other: Operand): Value {
    return this.binary("le_s", other);
  }
  gt(other: Operand): Value {
    return this.binary("gt_s", other);
  }
  ge(other: Operand): Value {
    return this.binary("ge_s", other);
  }

  /** Unsigned comparisons, for addresses and indices. */
  below(other: Operand): Value {
    return this.binary("lt_u", other);
  }
  above(other: Operand): Value {
    return this.binary("gt_u", other);
  }

  /** Also the negation of a condition. */
  isZero(): Value {
    return this.unary("eqz");
  }
  toLong(): Value {
    return this.apply("i64.extend_i32_s");
  }
  toUnsignedLong(): Value {
    return this.apply("i64.extend_i32_u");
  }
  toInt(): Value {
    return this.apply("i32.wrap_i64");
  }

  /** With this value as the condition. Both operands are computed. */
  select(ifTrue: Operand, ifFalse: Operand): Value {
    const type = [ifTrue, ifFalse].find((operand) => typeof operand !== "number")?.type ?? ValueType.i32;
    const lift = (operand: Operand): Value => (typeof operand === "number" ? this.literal(type, operand) : operand);
    return this.combine(SELECT, [lift(ifTrue), lift(ifFalse), this]);
  }
}

import type { FunctionBuilder } from "./function-builder.js";
import { type Operator, operator, SELECT, ValueType } from "./operators.js";
import { type Operand, Value } from "./value.js";

/** A tree of Wasm instructions. It is computed anew wherever it is used, so `FunctionBuilder.let` keeps what must not be. */
export class Expression extends Value {
  constructor(
    readonly type: ValueType,
    readonly write: (f: FunctionBuilder) => void,
  ) {
    super();
  }

  protected combine(operation: Operator, operands: readonly Value[]): Value {
    return new Expression(operation === SELECT ? operands[0].type : operation.result, (f) => {
      for (const operand of operands) f.push(operand);
      f.operator(operation);
    });
  }

  protected literal(type: ValueType, value: number): Value {
    return constant(type, value);
  }
}

export class Local extends Expression {
  constructor(
    type: ValueType,
    readonly index: number,
  ) {
    super(type, (f) => f.getLocal(index));
  }
}

export function constant(type: ValueType, value: number | bigint): Value {
  return new Expression(type, (f) => f.constant(type, value));
}

export function int(value: number): Value {
  return constant(ValueType.i32, value);
}

const WORD_LOAD = operator("i32.load");

/** Reads memory at `base + offset`. */
export function load(base: Operand, offset = 0, access: Operator | string = WORD_LOAD): Value {
  const operation = typeof access === "string" ? operator(access) : access;
  return new Expression(operation.result, (f) => f.memoryAccess(operation, f.pushAddress(base, offset)));
}

import { ByteWriter } from "../../../wasm/byte-writer.js";
import { Expression } from "../../../wasm/expression.js";
import { type Callee, FunctionBuilder } from "../../../wasm/function-builder.js";
import { ValueType } from "../../../wasm/operators.js";
import type { Value } from "../../../wasm/value.js";
import { methodCode } from "../../linkage.js";
import { Relocation } from "../compiled-code.js";

/** Writes a function that belongs to no module yet. Whatever depends on the module or on the run is left to a relocation. */
export class CodeWriter extends FunctionBuilder {
  readonly relocations = new ByteWriter(256);
  readonly callees: Callee[] = [];
  private lastRelocation = 0;

  constructor() {
    super(null, methodCode(""));
  }

  relocate(kind: Relocation, operand = 0): void {
    const { relocations, code } = this;
    relocations.unsigned(code.length - this.lastRelocation);
    relocations.byte(kind);
    relocations.unsigned(operand);
    this.lastRelocation = code.length;
  }

  /** The `int` that a relocation will push. */
  relocated(kind: Relocation, operand: number): Value {
    return new Expression(ValueType.i32, () => this.relocate(kind, operand));
  }

  override hint(isLikely: boolean): void {
    this.relocate(Relocation.hint, Number(isLikely));
  }

  override calleeIndex(callee: Callee): void {
    const index = this.callees.indexOf(callee);
    this.relocate(Relocation.callee, index >= 0 ? index : this.callees.push(callee) - 1);
  }
}

import { Expression, int } from "../../../wasm/expression.js";
import type { Label } from "../../../wasm/function-builder.js";
import { operator, ValueType } from "../../../wasm/operators.js";
import type { Value } from "../../../wasm/value.js";
import { Kinds } from "../../kinds.js";
import { Relocation } from "../compiled-code.js";
import { AND, BELOW, IS_ZERO } from "../ir/folding.js";
import type { Node, NodeOf } from "../ir/node.js";
import type { Locations } from "./allocation.js";
import type { CodeWriter } from "./code-writer.js";
import type { Schedule } from "./schedule.js";

const RARE = 0.02;

const OPPOSITES = new Map(
  Object.entries({ "i32.eq": "i32.sub", "i32.lt_s": "i32.ge_s", "i32.lt_u": "i32.ge_u", "i64.lt_s": "i64.ge_s" }).map(
    ([name, opposite]) => [operator(name), operator(opposite)],
  ),
);

/** Writes the Wasm that computes values and moves them between locals. */
export class ValueEmitter {
  constructor(
    readonly f: CodeWriter,
    readonly schedule: Schedule,
    readonly locations: Locations,
  ) {}

  expression(node: Node): Value {
    return new Expression(node.type, () => this.push(node));
  }

  push(node: Node): void {
    const { f } = this;
    switch (node.kind) {
      case "constant":
        return node.type === ValueType.v128 ? f.push(int(0).apply("i32x4.splat")) : f.constant(node.type, node.data);
      case "record":
        return f.relocate(Relocation.address, node.data);
      case "datum":
        return f.relocate(node.type === ValueType.i64 ? Relocation.datum64 : Relocation.address, node.data);
      case "object":
        f.relocate(Relocation.address, node.data);
        return f.memoryAccess(Kinds.A.load, 0);
      default:
        return this.schedule.isFused(node) ? this.compute(node) : f.getLocal(this.locations.localOf(node));
    }
  }

  /** For a load, a helper or a pure node. */
  compute(node: Node): void {
    const { f } = this;
    if (node.kind === "load") {
      this.pushAddress(node, 0);
      f.memoryAccess(node.data.storage.load, node.data.offset);
    } else if (node.kind === "helper") f.push(f.call(node.data, ...node.inputs.map((input) => this.expression(input))));
    else if (node.kind === "pure") {
      for (const input of node.inputs) this.push(input);
      f.operator(node.data);
    }
  }

  /** Takes the node's value off Wasm's stack. */
  keep(node: Node): void {
    const local = this.locations.localOf(node);
    if (local >= 0) this.f.setLocal(local);
    else if (node.type !== ValueType.none) this.f.drop();
  }

  /** Pushes `base + (index << shift)`, from the inputs at `first` on. */
  pushAddress({ inputs, data }: NodeOf<"load"> | NodeOf<"store">, first: number): void {
    if (inputs.length === first + 1) return this.push(inputs[first]);
    const index = this.expression(inputs[first + 1]);
    this.f.push(this.expression(inputs[first]).add(data.shift === 0 ? index : index.shl(data.shift)));
  }

  /** Branches if the condition is, or is not, true, which happens with this probability. */
  branchIf(condition: Node, isTrue: boolean, label: Label, probability: number): void {
    const { f } = this;
    const isFused = this.schedule.isFused(condition);
    if (isFused && condition.is(IS_ZERO)) return this.branchIf(condition.inputs[0], !isTrue, label, probability);
    if (isTrue && isFused && condition.is(AND) && condition.inputs.every((input) => input.is(IS_ZERO))) {
      const then = (): void => this.branchIf(condition.inputs[1], true, label, 0.5);
      return probability < RARE
        ? f.ifRare(this.expression(condition.inputs[0]), then)
        : f.if(this.expression(condition.inputs[0]), then);
    }
    if (isTrue) this.push(condition);
    else this.pushNegation(condition);
    if (probability < RARE || probability > 1 - RARE) f.hint(probability > RARE);
    f.branchIf(null, label);
  }

  /**
   * Without branch hints, V8 puts the code for a true condition last, once it has taken out every `eqz` and `ne`.
   * So a branch that is seldom taken stays out of the way only if its condition has neither.
   */
  private pushNegation(condition: Node): void {
    const opposite = condition.kind === "pure" && this.schedule.isFused(condition) && OPPOSITES.get(condition.data);
    for (const operand of opposite ? condition.inputs : [condition, null]) {
      if (operand) this.push(operand);
      else this.f.push(1);
    }
    this.f.operator(opposite || BELOW);
  }

  /** All are read before any is written. */
  assignPhis(phis: readonly Node[], inputs: readonly Node[]): void {
    const { localOf } = this.locations;
    const targets: number[] = [];
    inputs.forEach((input, index) => {
      if (localOf(input) === localOf(phis[index])) return;
      this.push(input);
      targets.push(localOf(phis[index]));
    });
    for (const local of targets.reverse()) this.f.setLocal(local);
  }
}

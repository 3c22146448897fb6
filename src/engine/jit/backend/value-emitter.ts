import { Expression, int } from "../../../wasm/expression.js";
import type { Label } from "../../../wasm/function-builder.js";
import { ValueType } from "../../../wasm/operators.js";
import type { Value } from "../../../wasm/value.js";
import { Kinds } from "../../kinds.js";
import { Relocation } from "../compiled-code.js";
import { AND, IS_ZERO } from "../ir/folding.js";
import type { Node, NodeOf } from "../ir/node.js";
import type { Locations } from "./allocation.js";
import type { CodeWriter } from "./code-writer.js";
import type { Schedule } from "./schedule.js";

const RARE = 0.02;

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
    this.push(condition);
    if (!isTrue) f.operator(IS_ZERO);
    if (probability < RARE || probability > 1 - RARE) f.hint(probability > RARE);
    f.branchIf(null, label);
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

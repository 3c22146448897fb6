import type { Field } from "../../../classes/field.js";
import type { JavaClass } from "../../../classes/java-class.js";
import type { Method } from "../../../classes/method.js";
import { Access } from "../../../classfile/access-flags.js";
import { ClassRecord } from "../../../memory/metadata-layout.js";
import type { Block } from "../ir/graph.js";
import type { NodeBuilder } from "../ir/node-builder.js";
import type { Node } from "../ir/node.js";
import type { VmInterface } from "../vm-interface/question-log.js";

/** Why a reference is null or an instance of some type. */
type Evidence =
  | { readonly declaredIn: Method | Field; readonly descriptor: string }
  | { readonly receiverOf: Method }
  | { readonly elementOf: Node }
  /** A test that has passed in the blocks where it is known not to be zero, or a cast in this block. */
  | { readonly type: JavaClass; readonly shownBy: Node | Block };

/** The types that references are known to have. They are looked up only when they would be of use. */
export class TypeBounds {
  private readonly evidence = new Map<Node, Evidence[]>();

  constructor(
    private readonly b: NodeBuilder,
    private readonly vm: VmInterface,
  ) {}

  note(value: Node, evidence: Evidence): void {
    if ("descriptor" in evidence && evidence.descriptor === "Ljava/lang/Object;") return;
    const known = this.evidence.get(value);
    if (known) known.push(evidence);
    else this.evidence.set(value, [evidence]);
  }

  /** The types that the value has here, unless it is null. */
  of(value: Node): JavaClass[] {
    const types: JavaClass[] = [];
    for (const evidence of this.evidence.get(value) ?? []) {
      if ("receiverOf" in evidence) types.push(this.vm.ask("holder", evidence.receiverOf));
      else if ("elementOf" in evidence) {
        for (const array of this.of(evidence.elementOf))
          if (array.isReferenceArray) types.push(this.vm.ask("word", array, ClassRecord.component) as JavaClass);
      } else if ("shownBy" in evidence) {
        const { type, shownBy } = evidence;
        if ("kind" in shownBy ? this.b.isNonZero(this.b.known(shownBy)) : this.b.isOnEveryPath(shownBy))
          types.push(type);
      } else {
        const { declaredIn, descriptor } = evidence;
        const type = this.vm.ask(
          "classNamed",
          declaredIn,
          descriptor[0] === "L" ? descriptor.slice(1, -1) : descriptor,
        );
        // The verifier lets any object pass for an interface.
        if (type && !type.elementType.isInterface) types.push(type);
      }
    }
    return types;
  }

  /** The value's class, unless it is null. */
  exactClassOf(value: Node): JavaClass | undefined {
    return this.of(value).find(hasNoSubtypes);
  }
}

export function hasNoSubtypes(type: JavaClass): boolean {
  return type.elementType.is(Access.final);
}

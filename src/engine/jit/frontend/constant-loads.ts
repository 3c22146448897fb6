import type { Field } from "../../../classes/field.js";
import { JavaClass } from "../../../classes/java-class.js";
import { GLOBALS_START } from "../../../memory/address-map.js";
import { ArrayHeader, ObjectHeader } from "../../../memory/object-layout.js";
import { ValueType } from "../../../wasm/operators.js";
import type { Place } from "../../instructions/builder.js";
import { type Kind, Kinds, narrow } from "../../kinds.js";
import type { NodeBuilder } from "../ir/node-builder.js";
import { intValue, type Node } from "../ir/node.js";
import type { VmInterface } from "../vm-interface/question-log.js";
import { Datum, type Entity, HeapConstant } from "../vm-interface/symbols.js";
import { constancyOf, holdsOnlyShapes, isTrustedFinal } from "./constancy.js";

/** Turns the loads whose result can never change into constants. */
export class ConstantLoads {
  /** The arrays in `@Stable` fields, and whether the compiler may look at their numbers. */
  private readonly stableArrays = new Map<Entity, boolean>();

  constructor(
    private readonly b: NodeBuilder,
    private readonly vm: VmInterface,
  ) {}

  /** The node for an answer that is a word. */
  nodeOf(answer: Entity | number): Node {
    if (typeof answer === "number") return this.b.int(answer);
    const kind = answer instanceof HeapConstant ? "object" : answer instanceof Datum ? "datum" : "record";
    return this.b.symbol(kind, this.vm.symbolOf(answer));
  }

  entityOf(node: Node): Entity | null {
    return node.kind === "record" || node.kind === "datum" || node.kind === "object"
      ? this.vm.entities[node.data]
      : null;
  }

  /** The class whose record the node is the address of. */
  classAt(node: Node): JavaClass | null {
    const entity = node.kind === "record" && this.vm.entities[node.data];
    return entity instanceof JavaClass ? entity : null;
  }

  /** `field` is the one that the instruction names. A place in the region of fields has none if it is an `ldc`'s. */
  load(base: Node, offset: number, { kind, region }: Place, field: Field | null): Node | null {
    const entity = this.entityOf(base);
    if (region === "anywhere" || kind.type === ValueType.v128) return null;
    if (!entity) return region === "fixed" && kind === Kinds.I ? this.global(intValue(base), offset) : null;
    if (region === "fixed") return this.fixed(entity, offset, kind);
    if (region === "element") return this.element(entity, offset, kind);
    return field ? this.field(entity, offset, kind, field) : this.value(entity, offset, kind, false, false);
  }

  /** The class of null is read from the lowest addresses, which are never written. */
  private global(base: number | null, offset: number): Node | null {
    if (base === null) return null;
    return this.nodeOf(base + offset < GLOBALS_START ? 0 : this.vm.ask("globalWord", this.vm.method, base + offset));
  }

  private fixed(base: Entity, offset: number, kind: Kind): Node | null {
    if (kind.isReference) return this.value(base, offset, kind, false, false);
    if (kind !== Kinds.I) return null;
    // The length of an array of primitives may be that of a secret.
    const isLength = base instanceof HeapConstant && offset === ArrayHeader.length && this.classOf(base).isArray;
    if (isLength && !this.classOf(base).isReferenceArray && !this.stableArrays.get(base))
      return this.value(base, offset, kind, false, false);
    return this.nodeOf(this.vm.ask("word", base, offset));
  }

  private element(array: Entity, offset: number, kind: Kind): Node | null {
    const isShape = this.stableArrays.get(array);
    if (
      isShape === undefined ||
      kind.isReference !== this.classOf(array).isReferenceArray ||
      !(isShape || kind.isReference)
    )
      return null;
    // The bounds check before this load may be one that always fails.
    const length = this.vm.ask("word", array, ArrayHeader.length);
    if (typeof length !== "number" || offset >= ArrayHeader.end + length * 2 ** kind.shift) return null;
    return this.stable(array, offset, kind, true, isShape);
  }

  private field(base: Entity, offset: number, kind: Kind, field: Field): Node | null {
    const { vm } = this;
    const constancy = constancyOf(field);
    if (constancy === "variable") return null;
    const holder = vm.ask("holder", field);
    // Past a cast that always fails, the object need not have the field.
    if (!field.isStatic && !(base instanceof HeapConstant && vm.ask("isSubtype", this.classOf(base), holder)))
      return null;
    const isShape = holdsOnlyShapes(holder);
    // An instance's constructor may not have set the field yet. The library's let no object be seen before they have.
    const mayBeUnset = !(holder.loader.isBootstrap && isTrustedFinal(field));
    if (constancy === "stable") return this.stable(base, offset, kind, mayBeUnset, isShape);
    if (constancy === "call site") {
      const target = vm.ask("callSiteTarget", base as HeapConstant, offset);
      return target && this.nodeOf(target);
    }
    if (field.isStatic && !vm.ask("isInitialized", holder)) return null;
    return this.value(base, offset, kind, mayBeUnset && !field.isStatic, isShape || field.descriptor === "Z");
  }

  private stable(base: Entity, offset: number, kind: Kind, mayBeUnset: boolean, isShape: boolean): Node | null {
    const node = this.value(base, offset, kind, mayBeUnset, isShape);
    const object = node?.kind === "object" && this.entityOf(node);
    if (object && this.classOf(object).isArray) this.stableArrays.set(object, isShape);
    return node;
  }

  /** Unless a number `isShape`, it stays out of the compiled value, and only V8 folds it. */
  private value(base: Entity, offset: number, kind: Kind, mayBeUnset: boolean, isShape: boolean): Node | null {
    const { b, vm } = this;
    if (kind.isReference) {
      const object = vm.ask("reference", base, offset, Number(mayBeUnset));
      return object === null ? null : object === 0 ? b.null() : this.nodeOf(object);
    }
    const datum = vm.ask("primitive", base, offset, kind.shift, Number(mayBeUnset));
    if (!datum) return null;
    const type = kind.shift === 3 ? ValueType.i64 : ValueType.i32;
    if (!isShape) return fromBits(b.symbol("datum", vm.symbolOf(datum), type), kind);
    const low = vm.ask("lowBits", datum);
    return fromBits(
      b.constant(type, kind.shift === 3 ? (BigInt(vm.ask("highBits", datum)) << 32n) | BigInt(low >>> 0) : low),
      kind,
    );
  }

  private classOf(object: Entity): JavaClass {
    return this.vm.ask("word", object, ObjectHeader.class) as JavaClass;
  }
}

/** Floating-point constants stay as bits, which keeps a NaN's payload. */
export function fromBits(bits: Node, kind: Kind): Node {
  if (kind === Kinds.F) return bits.apply("f32.reinterpret_i32") as Node;
  return (kind === Kinds.D ? bits.apply("f64.reinterpret_i64") : narrow(bits, kind)) as Node;
}

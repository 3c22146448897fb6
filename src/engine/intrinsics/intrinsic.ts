import { parseMethodDescriptor } from "../../classfile/descriptors.js";
import type { Value } from "../../wasm/value.js";
import type { Builder } from "../instructions/builder.js";
import { type Kind, Kinds, slotKindOf } from "../kinds.js";
import { Service } from "../linkage.js";

export type IntrinsicMeaning = (b: Builder, ...args: Value[]) => Value | void;

/** A field of an intrinsic's class. Its offset is put in a global when the method is first called, and is 0 until then. */
interface NeededField {
  readonly name: string;
  readonly offsetGlobal: number;
}

/** A method of the library whose meaning is written here once. It becomes the method's entry, and the JIT inlines it. */
export interface Intrinsic {
  /** Such as `java/lang/Math.sqrt(D)D`. */
  readonly name: string;
  readonly parameters: readonly Kind[];
  readonly meaning: IntrinsicMeaning;
  readonly field?: NeededField;
}

class LazyIntrinsic implements Intrinsic {
  readonly name: string;

  constructor(
    className: string,
    private readonly key: string,
    readonly meaning: IntrinsicMeaning,
    readonly field?: NeededField,
  ) {
    this.name = `${className}.${key.replace("static ", "")}`;
  }

  get parameters(): Kind[] {
    const declared = parseMethodDescriptor(this.key.slice(this.key.indexOf("("))).parameters.map(slotKindOf);
    return this.key.startsWith("static ") ? declared : [Kinds.A, ...declared];
  }
}

/** A key is a method's name and descriptor, after `static ` if it is static. A receiver is never null. */
export function intrinsicsOf(
  className: string,
  methods: Readonly<Record<string, IntrinsicMeaning>>,
  field?: NeededField,
): Intrinsic[] {
  return Object.entries(methods).map(([key, meaning]) => new LazyIntrinsic(className, key, meaning, field));
}

/** Runs the method's own code, native or not, if the condition holds. That is slow from compiled code, so keep it for errors. */
export function deferIf(b: Builder, condition: Value): void {
  b.slowIf(condition, Service.resolve);
}

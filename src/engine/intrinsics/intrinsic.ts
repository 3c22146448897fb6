import { parseMethodDescriptor } from "../../classfile/descriptors.js";
import type { Value } from "../../wasm/value.js";
import type { Builder } from "../instructions/builder.js";
import { type Kind, Kinds, slotKindOf } from "../kinds.js";
import { Service } from "../linkage.js";

export type IntrinsicMeaning = (b: Builder, ...args: Value[]) => Value | void;

interface Needs {
  /** The keys in `library-fields.ts` of the fields that it uses. */
  readonly fields?: readonly string[];
  /** Where this does not hold, the method's bytecode runs. Unlike with `deferIf`, that is compiled too. */
  readonly condition?: (b: Builder, ...args: Value[]) => Value;
}

/** A method of the library whose meaning is written here once. It becomes the method's entry, and the JIT inlines it. */
export interface Intrinsic {
  /** Such as `java/lang/Math.sqrt(D)D`. */
  readonly name: string;
  readonly parameters: readonly Kind[];
  readonly meaning: IntrinsicMeaning;
  /** It stands in only for a native method, since it relies on what that does when it defers. */
  readonly needsNative: boolean;
  readonly needs: Needs;
}

class LazyIntrinsic implements Intrinsic {
  readonly name: string;
  readonly needsNative: boolean;

  constructor(
    className: string,
    private readonly key: string,
    readonly meaning: IntrinsicMeaning,
    readonly needs: Needs,
  ) {
    this.name = `${className}.${key.slice(key.lastIndexOf(" ") + 1)}`;
    this.needsNative = key.includes("native ");
  }

  get parameters(): Kind[] {
    const declared = parseMethodDescriptor(this.key.slice(this.key.indexOf("("))).parameters.map(slotKindOf);
    return this.key.startsWith("static ") ? declared : [Kinds.A, ...declared];
  }
}

/** A key is a method's name and descriptor, after `static ` if it is static, and `native ` if it must be. A receiver is never null. */
export function intrinsicsOf(
  className: string,
  methods: Readonly<Record<string, IntrinsicMeaning>>,
  needs: Needs = {},
): Intrinsic[] {
  return Object.entries(methods).map(([key, meaning]) => new LazyIntrinsic(className, key, meaning, needs));
}

/** Runs the method's own code, native or not, if the condition holds. That is slow from compiled code, so keep it for errors. */
export function deferIf(b: Builder, condition: Value): void {
  b.slowIf(condition, Service.resolve);
}

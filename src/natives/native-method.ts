import type { Handle } from "../classes/objects/handle.js";
import type { ValueOf } from "../classes/objects/values.js";
import type { Routine } from "../control/routine.js";
import type { NativeEnv } from "./env.js";

/** The values for a list of field descriptors. */
type Values<List> = List extends `[${infer Rest}`
  ? Values<Rest> extends [unknown, ...infer Others]
    ? [Handle, ...Others]
    : never
  : List extends `L${string};${infer Rest}`
    ? [Handle, ...Values<Rest>]
    : List extends `${infer Type}${infer Rest}`
      ? [ValueOf<Type>, ...Values<Rest>]
      : [];

/** A text may stand for a new `String`. */
type Result<Type> = Type extends "Ljava/lang/String;"
  ? Handle | string | null
  : Type extends `L${string}` | `[${string}`
    ? Handle | null
    : ValueOf<Type>;

/** One that calls Java or blocks is a generator, or returns one. */
type Native<Key> = Key extends `${infer Name}(${infer List})${infer Type}`
  ? (
      env: NativeEnv,
      ...args: Name extends `static ${string}` ? Values<List> : [Handle, ...Values<List>]
    ) => Result<Type> | Routine<Result<Type>>
  : never;

/** The native methods of one of the library's classes. */
export interface NativeClass {
  readonly className: string;
  readonly methods: Readonly<Record<string, (env: NativeEnv, ...args: never[]) => unknown>>;
}

/**
 * Declares native methods. A key is a method's name and descriptor, after `static ` if it is static, and gives the function its types:
 * an instance method gets its receiver first, and references arrive as handles, null ones too.
 * To throw, throw a `JavaError` or a `Thrown`.
 */
export function nativesOf<Key extends string>(
  className: string,
  methods: { [Each in Key]: Native<Each> },
): NativeClass {
  return { className, methods };
}

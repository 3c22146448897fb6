import type { Local } from "../../wasm/expression.js";
import type { FunctionBuilder } from "../../wasm/function-builder.js";
import { ValueType } from "../../wasm/operators.js";
import type { Helper, Shortcut } from "../instructions/builder.js";
import { slotKindOf } from "../kinds.js";

/** Declares a helper. `type` is written like a stack effect: `AI>I`. */
export function helper(
  name: string,
  type: string,
  effect: Helper["effect"],
  body: (f: FunctionBuilder, ...parameters: Local[]) => void,
  shortcut?: Shortcut,
): Helper {
  return { ...importedHelper(name, type, effect), body: (f) => body(f, ...f.parameters), shortcut };
}

/** A helper that is written in TypeScript. */
export function importedHelper(name: string, type: string, effect: Helper["effect"]): Helper {
  const [parameters, result] = type.split(">");
  return {
    name,
    parameters: [...parameters].map((letter) => slotKindOf(letter).type),
    result: result ? slotKindOf(result).type : ValueType.none,
    effect,
    body: null,
  };
}

import type { Method } from "../classes/method.js";
import type { NativeFunction } from "../engine/runtime/native-calls.js";
import type { NativeEnv } from "./env.js";
import { langNatives } from "./lang-natives.js";
import { osNatives } from "./os-natives.js";
import { reflectNatives } from "./reflect-natives.js";

export const NATIVE_CLASSES = [...langNatives, ...reflectNatives, ...osNatives];

/** The code of one of the library's native methods, if it has been written. */
export function findNative(env: NativeEnv, method: Method): NativeFunction | undefined {
  if (!method.holder.loader.isPrivileged) return undefined;
  const key = method.isStatic ? `static ${method.signature}` : method.signature;
  const owner = NATIVE_CLASSES.find(({ className, methods }) => className === method.holder.name && key in methods);
  return owner?.methods[key].bind(null, env) as NativeFunction | undefined;
}

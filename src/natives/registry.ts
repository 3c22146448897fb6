import type { Method } from "../classes/method.js";
import type { NativeFunction } from "../engine/runtime/native-calls.js";
import { desktopNative } from "./desktop-natives.js";
import type { NativeEnv } from "./env.js";
import { formerName } from "./former-names.js";
import { langNatives } from "./lang-natives.js";
import type { NativeClass } from "./native-method.js";
import { osNatives } from "./os-natives.js";
import { reflectNatives } from "./reflect-natives.js";
import { windowsNative } from "./windows/windows-natives.js";

const NATIVE_CLASSES: Partial<Record<string, NativeClass[]>> = Object.create(null) as Record<string, NativeClass[]>;
for (const natives of [...langNatives, ...reflectNatives, ...osNatives])
  (NATIVE_CLASSES[natives.className] ??= []).push(natives);

/** The code of one of the library's native methods, if it has been written. */
export function findNative(env: NativeEnv, method: Method): NativeFunction | undefined {
  const key = method.isStatic ? `static ${method.signature}` : method.signature;
  return nativeCodeOf(method.holder.name, key, env.image.isWindows)?.bind(null, env) as NativeFunction | undefined;
}

/** `key` is as `nativesOf` takes it. */
export function nativeCodeOf(
  className: string,
  key: string,
  isWindows = false,
): NativeClass["methods"][string] | undefined {
  const find = (name: string, key: string) => NATIVE_CLASSES[name]?.find(({ methods }) => key in methods)?.methods[key];
  const findCommon = (name: string, key: string) => find(name, key) ?? find(...formerName(name, key));
  return (
    (isWindows ? windowsNative(className, key, findCommon) : undefined) ??
    findCommon(className, key) ??
    desktopNative(className, key)
  );
}

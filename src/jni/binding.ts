// Finds the C function of a native method (JVMS §5.6).
import type { Method } from "../classes/method.js";
import type { MethodArea } from "../classes/method-area.js";
import { callStatic } from "../classes/static-calls.js";
import { javaLang } from "../control/java-error.js";
import type { Routine } from "../control/routine.js";
import { CFunction } from "./c-function.js";
import type { JniEnv } from "./jni-env.js";
import { typeOf } from "./types.js";

const ESCAPES: Readonly<Record<string, string>> = { "/": "_", _: "_1", ";": "_2", "[": "_3" };

function mangle(name: string): string {
  return name.replace(
    /[^A-Za-z0-9]/g,
    (unit) => ESCAPES[unit] ?? `_0${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Asks the libraries of the method's class loader for its short name, then its long one. */
export function* findFunction(method: Method): Routine<number> {
  const shortName = `Java_${mangle(method.holder.name)}_${mangle(method.name)}`;
  for (const name of [shortName, `${shortName}__${mangle(method.parameterTypes.join(""))}`]) {
    const address = yield* findSymbol(method.holder.area, method, name);
    if (address !== 0n) return Number(address);
  }
  throw javaLang("UnsatisfiedLinkError", `'${method.toString()}'`);
}

/** Later libraries take the method too, to check that its module may use native code. */
function findSymbol(area: MethodArea, { holder, name }: Method, symbol: string): Routine<bigint> {
  const type = area.bootClass("java/lang/ClassLoader");
  const loader = area.loaderObject(holder.loader);
  const checking = "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J";
  return type.declaredMethod("findNative", checking)
    ? callStatic(type, `findNative${checking}`, loader, holder.mirror, symbol, name)
    : callStatic(type, "findNative(Ljava/lang/ClassLoader;Ljava/lang/String;)J", loader, symbol);
}

export function bind(env: JniEnv, method: Method, address: number): void {
  const parameters = ["pointer", "pointer", ...method.parameterTypes.map((type) => typeOf(type).c)] as const;
  env.bound.set(method, new CFunction(env.code, address, { result: typeOf(method.resultType).c, parameters }));
}

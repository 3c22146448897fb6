import type { ClassLoader } from "../classes/class-loader.js";
import type { Method } from "../classes/method.js";
import type { Value } from "../classes/objects/values.js";
import { javaLang } from "../control/java-error.js";
import type { Routine } from "../control/routine.js";
import type { NativeFunction } from "../engine/runtime/native-calls.js";
import type { Forward } from "../heap/roots.js";
import { bind, findFunction } from "./binding.js";
import { publishTables } from "./function-tables.js";
import { JniEnv, type JniVm } from "./jni-env.js";
import { type Conversion, jint, typeOf } from "./types.js";

/** What a library without `JNI_OnLoad` asks for. */
const JNI_VERSION_1_1 = 0x10001;

/** The Java Native Interface. It costs nothing until a C library is loaded. */
export class Jni {
  private env: JniEnv | null = null;

  constructor(private readonly vm: JniVm) {}

  /** Gives the library's handle, or the reason why it cannot be opened. */
  open(path: string): number | string {
    const library = this.vm.host.foreignCode.open(path);
    if (typeof library === "number" && !this.env) {
      this.env = new JniEnv(this.vm);
      this.env.pointers = publishTables(this.env);
    }
    return library;
  }

  /** Runs `JNI_OnLoad` and gives the version that it asks for. If that fails, the library is closed. */
  *start(library: number, path: string, loader: ClassLoader): Routine<number> {
    const env = this.env!;
    try {
      const version = (yield* this.callHook(library, "JNI_OnLoad", loader)) ?? JNI_VERSION_1_1;
      if (env.versions.includes(version)) return version;
      const hex = (version >>> 0).toString(16).toUpperCase().padStart(8, "0");
      throw javaLang("UnsatisfiedLinkError", `unsupported JNI version 0x${hex} required by ${path}`);
    } catch (error) {
      env.code.close(library);
      throw error;
    }
  }

  /** Runs `JNI_OnUnload` and closes the library. */
  *unload(library: number): Routine {
    yield* this.callHook(library, "JNI_OnUnload", this.vm.area.bootLoader);
    this.env!.code.close(library);
  }

  /** The code of a native method. Its C function is looked for at each call until there is one. */
  nativeFunction(method: Method): NativeFunction {
    const types = ["L", ...method.parameterTypes].map(typeOf);
    const result = typeOf(method.resultType);
    return (...args) =>
      this.callNative(method, types, result, method.isStatic ? [method.holder.mirror, ...args] : args);
  }

  updateStrong(forward: Forward): void {
    this.env?.updateStrong(forward);
  }

  updateWeak(forward: Forward): void {
    this.env?.updateWeak(forward);
  }

  private *callNative(method: Method, types: Conversion[], result: Conversion, args: Value[]): Routine<unknown> {
    if (!this.env?.bound.has(method)) {
      const address = yield* findFunction(method);
      bind(this.env!, method, address);
    }
    const env = this.env!;
    const code = env.bound.get(method)!;
    return yield* env.callC(method.holder.loader, result, () =>
      code(env.pointers.env, ...args.map((value, index) => types[index].toC(env, value))),
    );
  }

  private *callHook(library: number, name: string, loader: ClassLoader): Routine<number | null> {
    const env = this.env!;
    const address = env.code.symbol(library, name);
    if (address === 0) return null;
    const hook = env.code.functionAt(address, { result: "int32", parameters: ["pointer", "pointer"] });
    return yield* env.callC(loader, jint, () => hook(env.pointers.vm, 0));
  }
}

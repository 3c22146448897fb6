import type { ClassLoader } from "../classes/class-loader.js";
import type { Method } from "../classes/method.js";
import type { Value } from "../classes/objects/values.js";
import { javaLang } from "../control/java-error.js";
import type { Routine } from "../control/routine.js";
import type { NativeFunction } from "../engine/runtime/native-calls.js";
import type { Forward } from "../heap/roots.js";
import { bind, findFunction } from "./binding.js";
import { CFunction } from "./c-function.js";
import { PublishedTables } from "./function-tables.js";
import { JniEnv } from "./jni-env.js";
import type { JniVm } from "./jni-vm.js";
import { provideJvmLibrary } from "./jvm-library.js";
import { ForeignLinker } from "./linker/foreign-linker.js";
import { type Conversion, jint, typeOf } from "./types.js";

/** What a library without `JNI_OnLoad` asks for. */
const JNI_VERSION_1_1 = 0x10001;

/** The Java Native Interface and the foreign linker. They cost nothing until a C library is loaded. */
export class Jni {
  private env: JniEnv | null = null;
  private knownLinker: ForeignLinker | null = null;

  constructor(private readonly vm: JniVm) {}

  /** Null, or the reason why there can be no C. */
  prepare(): string | null {
    const refusal = this.vm.host.foreignCode.prepare();
    if (refusal === null && !this.env)
      provideJvmLibrary((this.env = new JniEnv(this.vm, (env) => new PublishedTables(env))));
    return refusal;
  }

  get linker(): ForeignLinker {
    if (this.vm.image.isWindows)
      throw javaLang("UnsupportedOperationException", "Dalgona has no foreign linker on Windows");
    const refusal = this.env ? null : this.prepare();
    if (refusal !== null) throw javaLang("UnsupportedOperationException", refusal);
    return (this.knownLinker ??= new ForeignLinker(this.env!));
  }

  /** Gives the library's handle, or the reason why it cannot be opened. */
  open(path: string): number | string {
    const refusal = this.prepare();
    if (refusal !== null) return refusal;
    const env = this.env!;
    env.crossings.actAs(env.thread);
    return env.code.open(path);
  }

  close(library: number): void {
    this.vm.host.foreignCode.close(library);
    this.knownLinker?.libraryClosed();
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
      this.close(library);
      throw error;
    }
  }

  /** Runs `JNI_OnUnload` and closes the library. */
  *unload(library: number): Routine {
    yield* this.callHook(library, "JNI_OnUnload", this.vm.area.bootLoader);
    this.close(library);
  }

  /** The code of a native method. Its C function is looked for at each call until there is one. */
  nativeFunction(method: Method): NativeFunction {
    const types = ["L", ...method.parameterTypes].map(typeOf);
    const result = typeOf(method.resultType);
    return (...args) =>
      this.callNative(method, types, result, method.isStatic ? [method.holder.mirror, ...args] : args);
  }

  /** The same for a method of the bootstrap or the platform loader that the VM has no code for. The JDK's own have no C. */
  libraryFunction(method: Method): NativeFunction | undefined {
    if (method.isIntrinsic && method.name === "linkToNative") return (...args) => this.linker.linkToNative(args);
    return method.holder.source?.startsWith("jrt:") === false ? this.nativeFunction(method) : undefined;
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
    const toC = () => [env.thread.pointer, ...args.map((value, index) => types[index].toC(env, value))];
    return yield* env.callC(method.holder.loader, result, env.bound.get(method)!, toC);
  }

  private *callHook(library: number, name: string, loader: ClassLoader): Routine<number | null> {
    const env = this.env!;
    const address = env.code.symbol(library, name);
    if (address === 0) return null;
    const hook = new CFunction(env.code, address, { result: "int32", parameters: ["pointer", "pointer"] });
    return yield* env.callC(loader, jint, hook, () => [env.tables.vm, 0]);
  }
}

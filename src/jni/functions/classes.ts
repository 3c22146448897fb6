import { initialize } from "../../classes/initialization.js";
import type { JavaClass } from "../../classes/java-class.js";
import { defineClass, loadClass } from "../../classes/loading/loading.js";
import { describeMethod } from "../../classes/method.js";
import { javaLang } from "../../control/java-error.js";
import { bind } from "../binding.js";
import { pointerBytes, readBytes, readPointers, readText } from "../c-memory.js";
import type { JniEnv } from "../jni-env.js";
import { jboolean, jclass, jint, jniFunction, type JniFunctions, jobject, pointer, status, text } from "../types.js";

export function classFunctions(): JniFunctions {
  return {
    GetVersion: jniFunction(jint, [], (env) => env.versions.at(-1)!),
    GetJavaVM: jniFunction(status, [pointer], (env, out) => env.code.write(out, pointerBytes([env.tables.vm]))),

    DefineClass: jniFunction(jclass, [text, jobject, pointer, jint], (env, name, loader, bytes, length) =>
      defineClass(env.area, {
        name,
        loader: env.area.loaderOf(loader),
        bytes: readBytes(env.code, bytes, length),
        source: "__JNI_DefineClass__",
        protectionDomain: env.objects.null,
      }),
    ),

    /** Like HotSpot, it takes a descriptor in place of a name. */
    FindClass: jniFunction(jclass, [text], function* (env, name) {
      if (name === null) throw javaLang("NoClassDefFoundError", "No class name given");
      const type = yield* loadClass(env.area, env.frame.loader, name.replace(/^L(.*);$/, "$1"));
      if (!type.isArray && !type.isInitialized) yield* initialize(type);
      return type;
    }),

    GetSuperclass: jniFunction(jclass, [jclass], (_, type) => (type.isInterface ? null : type.superclass)),
    IsAssignableFrom: jniFunction(jboolean, [jclass, jclass], (_, subtype, type) => subtype.isSubtypeOf(type)),
    GetModule: jniFunction(jobject, [jclass], (_, type) => type.mirror.getObject("module")),

    /** A `JNINativeMethod` is three pointers. */
    RegisterNatives: jniFunction(status, [jclass, pointer, jint], (env, type, methods, count) => {
      const words = readPointers(env.code, methods, 3 * Math.max(count, 0));
      for (let at = 0; at < words.length; at += 3)
        register(env, type, readText(env.code, words[at]), readText(env.code, words[at + 1]), words[at + 2]);
    }),

    UnregisterNatives: jniFunction(status, [jclass], (env, type) => {
      for (const method of type.methods) env.bound.delete(method);
    }),
  };
}

function register(env: JniEnv, type: JavaClass, name: string, descriptor: string, address: number): void {
  const method = type.findMethod(name, descriptor);
  if (!method?.isNative) {
    const problem = method ? "is not declared as native" : "name or signature does not match";
    const isDescriptor = /^\((\[*([ZBCSIJFD]|L[^;]+;))*\)(V|\[*([ZBCSIJFD]|L[^;]+;))$/.test(descriptor);
    const described = isDescriptor
      ? describeMethod(type, name, descriptor)
      : `${type.externalName}.${name}${descriptor}`;
    throw javaLang("NoSuchMethodError", `Method '${described}' ${problem}`);
  }
  if (address === 0) env.bound.delete(method);
  else bind(env, method, address);
}

import { pointerBytes } from "../c-memory.js";
import type { JniEnv } from "../jni-env.js";
import { jint, jniFunction, type JniFunctions, pointer } from "../types.js";

const Code = { ok: 0, error: -1, detached: -2, badVersion: -3 } as const;

/** In the order of `JNIInvokeInterface`. A Java thread is always attached, and no other thread can be. */
export function invocationFunctions(): JniFunctions {
  const attach = jniFunction(jint, [pointer, pointer], (env, out) =>
    answer(env, out, env.isInNativeCall ? Code.ok : Code.error),
  );
  return {
    // Both of these fail in any VM while the thread has Java frames.
    DestroyJavaVM: jniFunction(jint, [], () => Code.error),
    AttachCurrentThread: attach,
    DetachCurrentThread: jniFunction(jint, [], (env) => (env.isInNativeCall ? Code.error : Code.ok)),
    GetEnv: jniFunction(jint, [pointer, jint], (env, out, version) => {
      if (!env.isInNativeCall) return answer(env, out, Code.detached);
      return answer(env, out, env.versions.includes(version) ? Code.ok : Code.badVersion);
    }),
    AttachCurrentThreadAsDaemon: attach,
  };
}

function answer(env: JniEnv, out: number, code: number): number {
  env.code.write(out, pointerBytes([code === Code.ok ? env.pointers.env : 0]));
  return code;
}

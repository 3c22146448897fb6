import { isJavaException } from "../../classes/objects/exceptions.js";
import type { VariadicArguments } from "../../host/foreign-code.js";
import { attach, type Caller, CLUE_WORDS, detach, findCaller } from "../attachment.js";
import { pointerBytes, readPointers, readText } from "../c-memory.js";
import type { JniEnv } from "../jni-env.js";
import type { NativeThread } from "../native-thread.js";

const Code = { ok: 0, error: -1, detached: -2, badVersion: -3 } as const;

/** It may be called on any thread. It gets the two parameters after the `JavaVM *`, whether or not it has them. */
type InvocationFunction = (env: JniEnv, first: number, second: number, rest: VariadicArguments) => number;

/** In the order of `JNIInvokeInterface`. */
export function invocationFunctions(): Readonly<Record<string, InvocationFunction>> {
  return {
    // This fails in any VM while the thread has Java frames.
    DestroyJavaVM: () => Code.error,
    AttachCurrentThread: attacher(false),

    DetachCurrentThread(env, _first, _second, rest) {
      const { thread } = callerOf(env, 0, rest);
      if (thread && (!thread.stack || thread.companionDepth > 1 || env.isCalledInPlace)) return Code.error;
      if (thread) detach(env, thread);
      return Code.ok;
    },

    GetEnv(env, out, version, rest) {
      const { thread } = callerOf(env, out, rest);
      if (!thread) return answer(env, out, Code.detached);
      return env.versions.includes(version % 2 ** 32)
        ? answer(env, out, Code.ok, thread)
        : answer(env, out, Code.badVersion);
    },

    AttachCurrentThreadAsDaemon: attacher(true),
  };
}

/** A `JavaVMAttachArgs` is a version, a name and a group. */
function attacher(isDaemon: boolean): InvocationFunction {
  return (env, out, settings, rest) => {
    const { thread, stack } = callerOf(env, out, rest);
    if (thread) return answer(env, out, Code.ok, thread);
    // That host cannot tell C's own threads apart.
    if (env.vm.image.isWindows) return answer(env, out, Code.error);
    const [, name, group] = settings === 0 ? [0, 0, 0] : readPointers(env.code, settings, 3);
    try {
      const attachment = { name: name === 0 ? null : readText(env.code, name), group, isDaemon };
      return answer(env, out, Code.ok, attach(env, stack, attachment));
    } catch (error) {
      if (!isJavaException(error)) throw error;
      return answer(env, out, Code.error);
    }
  };
}

function callerOf(env: JniEnv, out: number, rest: VariadicArguments): Caller {
  if (env.isCalledInPlace) return { thread: env.thread, stack: { start: 0, end: 0 } };
  const unusedRegisters = env.code.integerRegisters - 3;
  const words = Array.from({ length: unusedRegisters + CLUE_WORDS }, () => rest.integer());
  return findCaller(env, out, words.slice(unusedRegisters));
}

/** One of C's threads gets its proxy only once it asks for a `JNIEnv *`. */
function answer(env: JniEnv, out: number, code: number, thread?: NativeThread): number {
  if (thread?.stack && !thread.companion && !env.isCalledInPlace) {
    thread.companion = env.crossings.takeCompanion("proxy");
    thread.useTable(thread.companion.table);
  }
  env.code.write(out, pointerBytes([thread?.pointer ?? 0]));
  return code;
}

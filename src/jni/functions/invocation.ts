import { isJavaException } from "../../classes/objects/exceptions.js";
import type { CValue, OsThread } from "../../host/foreign-code.js";
import { attach } from "../attachment.js";
import { pointerBytes, readPointers, readText } from "../c-memory.js";
import type { JniEnv } from "../jni-env.js";
import type { NativeThread } from "../native-thread.js";

const Code = { ok: 0, error: -1, detached: -2, badVersion: -3 } as const;

/** Neither is there for one of C's threads on Windows, which the host cannot tell apart. */
interface Caller {
  readonly thread?: NativeThread;
  readonly stranger?: OsThread;
}

/** It gets the two parameters after the `JavaVM *`, whether or not it has them. Its result is as `Callback.greet`'s. */
type InvocationFunction = (env: JniEnv, caller: Caller, first: number, second: number) => number | null;

/** In the order of `JNIInvokeInterface`. */
const FUNCTIONS: Readonly<Record<string, InvocationFunction>> = {
  // This fails in any VM while the thread has Java frames.
  DestroyJavaVM: () => Code.error,
  AttachCurrentThread: attacher(false),

  DetachCurrentThread(env, { thread }) {
    if (!thread) return Code.ok;
    if (!thread.isAttached || thread.companionDepth > 1 || env.vm.scheduler.cFrames.owner === thread.java)
      return Code.error;
    thread.isDetached = true;
    return Code.ok;
  },

  GetEnv(env, { thread }, out, version) {
    if (!thread) return answer(env, out, Code.detached);
    return env.versions.includes(version % 2 ** 32)
      ? answer(env, out, Code.ok, thread)
      : answer(env, out, Code.badVersion);
  },

  AttachCurrentThreadAsDaemon: attacher(true),
};

/** Gives their addresses. They may be called on any thread. */
export function defineInvocationFunctions(env: JniEnv): number[] {
  const { code } = env;
  const low = (value: CValue) => Number(BigInt.asUintN(48, BigInt(value)));
  const parameters = code.onCall ? (["pointer", "pointer", "pointer"] as const) : code.argumentPlaces;
  return Object.entries(FUNCTIONS).map(([name, body]) => {
    const run = (caller: Caller, args: readonly CValue[]) => body(env, caller, low(args[1]), low(args[2]));
    const inPlace = (...args: CValue[]) => {
      try {
        return run({ thread: env.isCalledInPlace ? env.thread : findCaller(env, low(args[1]), args) }, args)!;
      } catch (error) {
        return env.abortFor(error);
      }
    };
    return env.define(
      { result: "int32", parameters },
      inPlace,
      {
        *serve(args) {
          return run({ thread: env.thread }, args)!;
        },
        greet: (stranger, args) => run({ stranger }, args),
      },
      name === "GetEnv" ? Code.detached : Code.error,
    );
  });
}

/** For a call that the event loop has delivered. */
function findCaller(env: JniEnv, out: number, places: readonly CValue[]): NativeThread | undefined {
  const words = places.slice(env.code.integerRegisters);
  return [...env.threads.values()].find(
    ({ companion, companionDepth }) => companionDepth > 0 && companion?.os.isCaller?.(out, words),
  );
}

/** A `JavaVMAttachArgs` is a version, a name and a group. */
function attacher(isDaemon: boolean): InvocationFunction {
  return (env, { thread, stranger }, out, settings) => {
    if (thread) return answer(env, out, Code.ok, thread);
    if (!stranger) return answer(env, out, Code.error);
    const [, name, group] = settings === 0 ? [0, 0, 0] : readPointers(env.code, settings, 3);
    try {
      attach(env, stranger, { name: name === 0 ? null : readText(env.code, name), group, isDaemon });
      return null;
    } catch (error) {
      if (!isJavaException(error)) throw error;
      return answer(env, out, Code.error);
    }
  };
}

function answer(env: JniEnv, out: number, code: number, thread?: NativeThread): number {
  env.code.write(out, pointerBytes([thread?.pointer ?? 0]));
  return code;
}

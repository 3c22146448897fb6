import { call, callVirtual } from "../../../classes/calls.js";
import { type Handle, Thrown } from "../../../classes/objects/handle.js";
import { throwableOf } from "../../../classes/static-calls.js";
import { externalName } from "../../../classfile/descriptors.js";
import { JavaError } from "../../../control/java-error.js";
import type { Routine } from "../../../control/routine.js";
import { KB } from "../../../memory/address-map.js";
import { platformFieldsOf } from "../../../threads/thread-object.js";
import type { NativeEnv } from "../../env.js";
import { ThreadStatus } from "../../../threads/java-thread.js";

/** A smaller request is rounded up to this. */
const MIN_STACK_BYTES = 64 * KB;

export function startThread(env: NativeEnv, object: Handle): void {
  const fields = platformFieldsOf(object);
  const requested = Number(fields.getLong("stackSize"));
  const stackBytes = requested > 0 ? Math.max(requested, MIN_STACK_BYTES) : env.options.stackSize;
  const thread = env.scheduler.start(object.address, fields.getBoolean("daemon"), stackBytes, () => runThread(env));
  object.setLong("eetop", BigInt(thread.id));
}

function* runThread(env: NativeEnv): Routine {
  const object = env.objects.handle(env.thread.object);
  try {
    if (env.scheduler.events.threadStarted) yield* env.scheduler.events.threadStarted();
    // Only Java 17 can stop a thread, and so stop one before it starts.
    const stillborn = env.area.bootClass("java/lang/Thread").findField("stillborn");
    if (!stillborn || !object.getBoolean(stillborn)) yield* callVirtual(object, "run()V");
  } catch (error) {
    yield* reportUncaught(env, error);
  }
  yield* exitThread(env);
}

/** Hands the running thread's uncaught exception to its handler (JLS §11.3). */
export function* reportUncaught(env: NativeEnv, error: unknown): Routine {
  const object = env.objects.handle(env.thread.object);
  const dispatch = env.area.bootClass("java/lang/Thread").method("dispatchUncaughtException(Ljava/lang/Throwable;)V");
  try {
    yield* call(dispatch, object, yield* throwableOf(env.area, error));
  } catch (second) {
    const thrown = `Exception: ${exceptionName(second)} thrown from the UncaughtExceptionHandler`;
    env.host.print(2, `\n${thrown} in thread "${object.getObject("name").text}"\n`);
  }
}

/** Ends the running thread as far as Java can see, and wakes those that have joined it. */
export function* exitThread(env: NativeEnv): Routine {
  const { thread, monitors } = env;
  const object = env.objects.handle(thread.object);
  try {
    yield* call(env.area.bootClass("java/lang/Thread").method("exit()V"), object);
  } catch (error) {
    if (!isJavaException(error)) throw error;
  }
  if (env.scheduler.events.threadEnding) yield* env.scheduler.events.threadEnding();
  monitors.exitAll();
  yield* monitors.enter(object);
  env.scheduler.setStatus(thread, ThreadStatus.terminated);
  object.setLong("eetop", 0n);
  monitors.notify(object, Infinity);
  monitors.exit(object.address);
}

function isJavaException(error: unknown): error is Thrown | JavaError {
  return error instanceof Thrown || error instanceof JavaError;
}

function exceptionName(error: unknown): string {
  if (!isJavaException(error)) throw error;
  return error instanceof Thrown ? error.throwable.class.externalName : externalName(error.className);
}

// C's own threads, and what becomes of a call from any thread but the VM's own.
import { callStatic } from "../classes/static-calls.js";
import type { Routine } from "../control/routine.js";
import type { CResult, CValue, OsThread } from "../host/foreign-code.js";
import type { JniEnv } from "./jni-env.js";
import type { NativeThread } from "./native-thread.js";

/** A C function that leads to the VM. */
export interface Callback {
  /** It runs on the caller's Java thread. */
  serve(args: readonly CValue[]): Routine<CResult>;
  /** For a caller that has no Java thread. Null if it has been attached, so that the call is served. */
  greet(caller: OsThread, args: readonly CValue[]): CResult | null;
}

export interface Attachment {
  readonly name: string | null;
  /** A global reference, or 0. */
  readonly group: number;
  readonly isDaemon: boolean;
}

/** Answers the calls of a thread for as long as it has no Java thread. */
export function greet(env: JniEnv, caller: OsThread): void {
  try {
    while (!env.crossings.companions.has(caller)) {
      const event = caller.next(0);
      if (event?.kind !== "callback") return;
      env.crossings.hasMetStrangers = true;
      const result = env.callbacks.get(event.address)!.greet(caller, event.args);
      if (result !== null) caller.answer(result);
    }
  } catch (error) {
    env.abortFor(error);
  }
}

/** Starts the Java thread that stands for one of C's, and has it as its companion until it is detached or ends. */
export function attach(env: JniEnv, os: OsThread, { name, group, isDaemon }: Attachment): void {
  const { vm, area, objects, crossings } = env;
  function* body(): Routine {
    const type = area.bootClass("java/lang/ClassLoader");
    thread.pushFrame(area.loaderOf(yield* callStatic(type, "getSystemClassLoader()Ljava/lang/ClassLoader;")));
    yield* crossings.serve(thread);
  }
  const java = vm.scheduler.start(0, isDaemon, vm.options.stackSize, function* () {
    yield* vm.runAttached(objects.handle(env.references.resolve(group)), name, body());
  });
  const thread = env.threadOf(java);
  thread.isAttached = true;
  thread.companion = { os, table: env.tables.inPlace };
  thread.companionDepth = 1;
  thread.useTable(env.tables.inPlace);
  crossings.companions.add(os);
}

/** An attached thread has ended. Only now does `DetachCurrentThread` return. */
export function finishDetaching(env: JniEnv, { companion, isDetached }: NativeThread): void {
  if (!isDetached) env.abort("a thread of C's could not be attached");
  env.crossings.companions.delete(companion!.os);
  companion!.os.answer(0);
  greet(env, companion!.os);
}

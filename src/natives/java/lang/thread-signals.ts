import { type Handle, Thrown } from "../../../classes/objects/handle.js";
import { javaLang } from "../../../control/java-error.js";
import type { NativeEnv } from "../../env.js";
import type { JavaThread } from "../../../threads/java-thread.js";

/** The thread behind a `Thread` object, if it is alive. `eetop` holds its id for exactly that long. */
export function liveThreadOf(env: NativeEnv, object: Handle): JavaThread | undefined {
  return env.scheduler.threads.get(object.getInt("eetop"));
}

/** The threads that Java knows to be alive, oldest first. */
export function liveThreads(env: NativeEnv): JavaThread[] {
  const eetop = env.scheduler.threadField("eetop");
  return [...env.scheduler.threads.values()].filter(
    ({ object }) => object !== 0 && env.memory.int(object + eetop) !== 0,
  );
}

export function isInterrupted(env: NativeEnv): boolean {
  return env.memory.u8[env.thread.object + env.scheduler.threadField("interrupted")] !== 0;
}

/** Clears the running thread's interrupt status. `Thread.stop` interrupts too, and then its exception comes first. */
export function throwIfInterrupted(env: NativeEnv, message: string | null = null): void {
  if (!isInterrupted(env)) return;
  const { thread, objects } = env;
  objects.handle(thread.object).setBoolean("interrupted", false);
  const stop = objects.handle(thread.asyncException);
  thread.asyncException = 0;
  throw stop.isNull ? javaLang("InterruptedException", message) : new Thrown(stop);
}

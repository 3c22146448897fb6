import { type Handle, Thrown } from "../../../classes/objects/handle.js";
import { javaLang } from "../../../control/java-error.js";
import type { Routine } from "../../../control/routine.js";
import { LibraryGlobals, Registers } from "../../../memory/globals.js";
import type { NativeEnv } from "../../env.js";
import { nativesOf } from "../../native-method.js";
import { maxTraceDepth, visibleFrames } from "../../../threads/backtrace.js";
import { ThreadStatus } from "../../../threads/java-thread.js";
import { newStackTrace, prepareStackTraces } from "./stack-trace-element.js";
import { startThread } from "./thread-lifecycle.js";
import { liveThreadOf, liveThreads, throwIfInterrupted } from "./thread-signals.js";

export const threadNatives = nativesOf("java/lang/Thread", {
  "static registerNatives()V"() {},
  "start0()V": startThread,
  "static yield()V": (env) => env.scheduler.yield(),
  "static holdsLock(Ljava/lang/Object;)Z": (env, object) => env.thread.locks.holds(object.target),

  "static sleep(J)V": (env, milliseconds) => sleep(env, Number(milliseconds)),
  "static sleep0(J)V": (env, nanoseconds) => sleep(env, Number(nanoseconds) / 1e6),
  "static sleepNanos0(J)V": (env, nanoseconds) => sleep(env, Number(nanoseconds) / 1e6),

  /** The receiver is the running platform thread. */
  "setCurrentThread(Ljava/lang/Thread;)V"({ thread, scheduler }, self, current) {
    thread.virtualThread = current.address === self.address ? 0 : current.address;
    thread.virtualFrames = 0;
    scheduler.publishCurrent();
  },

  "static setScopedValueCache([Ljava/lang/Object;)V"({ thread, scheduler }, cache) {
    thread.scopedValueCache = cache.address;
    scheduler.publishCurrent();
  },

  /** HotSpot drops the field's value when the stack overflows, and must then search the frames. This VM keeps it. */
  "static findScopedValueBindings()Ljava/lang/Object;": ({ objects }) =>
    objects.handleAt(Registers.currentThread).getObject("scopedValueBindings"),

  /** Asked once. The numbers up to the main thread's are taken. */
  "static getNextThreadIdOffset()J"({ area, memory }) {
    const primordial = area.bootClass("java/lang/Thread").findField("PRIMORDIAL_TID");
    memory.setWord(LibraryGlobals.nextThreadId, (primordial ? memory.int(primordial.offset) : 1) + 1);
    return BigInt(LibraryGlobals.nextThreadId);
  },

  "interrupt0()V": interrupt,

  "stop0(Ljava/lang/Object;)V"(env, self, throwable) {
    const thread = liveThreadOf(env, self);
    if (!thread) return self.setBoolean("stillborn", true);
    if (thread === env.thread) throw new Thrown(throwable);
    thread.asyncException = throwable.target;
    self.setBoolean("interrupted", true);
    interrupt(env, self);
  },

  *"suspend0()V"(env, self) {
    const thread = liveThreadOf(env, self);
    if (thread) yield* env.scheduler.suspend(thread);
  },

  "resume0()V"(env, self) {
    const thread = liveThreadOf(env, self);
    if (thread) env.scheduler.resume(thread);
  },

  "static getThreads()[Ljava/lang/Thread;"(env) {
    const threads = liveThreads(env).map((thread) => env.objects.handle(thread.object));
    return env.objects.arrayOf("java/lang/Thread", threads);
  },

  *"static dumpThreads([Ljava/lang/Thread;)[[Ljava/lang/StackTraceElement;"(env, threads) {
    yield* prepareStackTraces(env);
    const traces = threads.elements.map((object) => {
      const thread = liveThreadOf(env, object);
      return thread
        ? newStackTrace(env, visibleFrames(env.scheduler.carrierFramesOf(thread), maxTraceDepth(env.options.flags)))
        : null;
    });
    return env.objects.arrayOf("[Ljava/lang/StackTraceElement;", traces);
  },

  /** Null for a thread that is not alive, or is virtual and not mounted. */
  *"getStackTrace0()Ljava/lang/Object;"(env, self) {
    yield* prepareStackTraces(env);
    const { scheduler } = env;
    const platform = liveThreadOf(env, self);
    if (platform)
      return newStackTrace(env, visibleFrames(scheduler.carrierFramesOf(platform), maxTraceDepth(env.options.flags)));
    const carrier = [...scheduler.threads.values()].find(({ virtualThread }) => virtualThread === self.address);
    return carrier?.virtualFrames
      ? newStackTrace(env, visibleFrames(scheduler.framesOf(carrier), maxTraceDepth(env.options.flags)))
      : null;
  },

  // These three inform the operating system, which knows nothing of our threads. As on Linux, priorities do not count.
  "setPriority0(I)V"() {},
  "setNativeName(Ljava/lang/String;)V"() {},
  "static clearInterruptEvent()V"() {},
});

function* sleep(env: NativeEnv, milliseconds: number): Routine {
  if (milliseconds < 0) throw javaLang("IllegalArgumentException", "timeout value is negative");
  throwIfInterrupted(env, "sleep interrupted");
  if (milliseconds === 0) yield* env.scheduler.yield();
  else yield* env.scheduler.block(ThreadStatus.sleeping, true, milliseconds);
  throwIfInterrupted(env, "sleep interrupted");
}

/** The library has set the status already. An interrupt also leaves a permit for `park`. */
function interrupt(env: NativeEnv, object: Handle): void {
  const thread = liveThreadOf(env, object);
  if (!thread) return;
  thread.hasParkPermit = true;
  if (thread.isInterruptible) env.scheduler.wake(thread);
}

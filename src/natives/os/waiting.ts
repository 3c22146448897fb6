import { javaLang } from "../../control/java-error.js";
import type { Routine } from "../../control/routine.js";
import { type Descriptor, WOULD_BLOCK } from "../../host/descriptor.js";
import type { JavaThread } from "../../threads/java-thread.js";
import type { NativeEnv } from "../env.js";

/** What a wait gives when `NativeThread.signal` ends it. This and `WOULD_BLOCK` are also the library's `IOStatus` values. */
export const INTERRUPTED = -3;

/** The threads that are waiting for a descriptor and have not been interrupted. */
class Waiters extends Set<JavaThread> {
  constructor() {
    super();
  }
}

/** Ends a thread's wait as a signal ends a system call. */
export function interruptWait(env: NativeEnv, threadId: number): void {
  const thread = env.scheduler.threads.get(threadId);
  if (thread !== undefined && env.state(Waiters).delete(thread)) env.scheduler.wake(thread);
}

/** What the host has given at once, or else has promised. */
export function* settled<Result>(env: NativeEnv, result: Promise<Result> | Result): Routine<Result> {
  return result instanceof Promise ? yield* env.waitFor(result) : result;
}

/** Waits until one of the descriptors may have changed or the time is up. False if interrupted. */
export function* awaitChange(env: NativeEnv, watched: readonly Descriptor[], timeoutMs = Infinity): Routine<boolean> {
  const { scheduler, thread } = env;
  if (scheduler.cFrames.areWaitingFor(thread)) {
    if (needEventLoop(watched)) throw javaLang("InternalError", "Dalgona cannot wait for I/O in a call from C");
    // Not every change is announced where the event loop cannot run.
    timeoutMs = Math.min(timeoutMs, 1);
  }
  const wake = () => scheduler.wake(thread);
  const cancellations = watched.map((descriptor) => descriptor.watch(wake));
  const waiters = env.state(Waiters);
  waiters.add(thread);
  try {
    yield* scheduler.blockOnHost(timeoutMs);
    return waiters.has(thread);
  } finally {
    waiters.delete(thread);
    for (const cancel of cancellations) cancel();
  }
}

/** Whether the host learns of changes to any of them only when its event loop turns. */
function needEventLoop(descriptors: readonly Descriptor[]): boolean {
  return descriptors.some((descriptor) => !descriptor.worksWithoutEventLoop);
}

/** Lets the host notice what has already arrived. One turn may be the rest of the current one, so it takes two. */
export function catchUp(env: NativeEnv): Routine {
  const { host } = env;
  return env.waitFor(new Promise<void>((resolve) => host.setTimer(0, () => host.setTimer(0, resolve))));
}

/**
 * Makes an attempt, and while it would block, waits and repeats it; unless the descriptor is non-blocking.
 * The descriptor is looked up each time, as another thread may close or replace it.
 */
export function* retrying(
  env: NativeEnv,
  lookUp: () => Descriptor,
  attempt: (descriptor: Descriptor) => number,
): Routine<number> {
  for (;;) {
    const descriptor = lookUp();
    const result = attempt(descriptor);
    if (result !== WOULD_BLOCK || !descriptor.isBlocking) return result;
    if (!(yield* awaitChange(env, [descriptor]))) return INTERRUPTED;
  }
}

/** Like `poll`: waits until `test` is not 0, and gives its result, 0 or `INTERRUPTED`. A negative timeout has no end. */
export function* polling(
  env: NativeEnv,
  watched: readonly Descriptor[],
  timeoutMs: number,
  test: () => number,
): Routine<number> {
  const deadline = timeoutMs < 0 ? Infinity : env.host.monotonicMs() + timeoutMs;
  for (;;) {
    const result = test();
    if (result !== 0) return result;
    const left = deadline - env.host.monotonicMs();
    if (left <= 0) break;
    if (!(yield* awaitChange(env, watched, left))) return INTERRUPTED;
  }
  if (timeoutMs !== 0 || !needEventLoop(watched)) return 0;
  yield* catchUp(env);
  return test();
}

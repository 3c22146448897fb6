import type { Routine } from "../../control/routine.js";
import { type Descriptor, WOULD_BLOCK } from "../../host/descriptor.js";
import { ThreadStatus } from "../../threads/java-thread.js";
import type { NativeEnv } from "../env.js";

/** What a wait gives when `NativeThread.signal` ends it. This and `WOULD_BLOCK` are also the library's `IOStatus` values. */
const INTERRUPTED = -3;

/** The threads that are waiting for the host, by id, each with the way to interrupt it. */
class Waiters extends Map<number, () => void> {
  constructor() {
    super();
  }
}

/** Ends a thread's wait as a signal ends a system call. */
export function interruptWait(env: NativeEnv, threadId: number): void {
  env.state(Waiters).get(threadId)?.();
}

/** Waits until one of the descriptors may have changed or the time is up. False if interrupted. */
export function* awaitChange(env: NativeEnv, watched: readonly Descriptor[], timeoutMs = Infinity): Routine<boolean> {
  // No change is announced during a call from C, where the event loop cannot run. Trying again soon has to do.
  if (env.scheduler.threadInC === env.thread && watched.every((descriptor) => descriptor.worksWithoutEventLoop)) {
    yield* env.scheduler.block(ThreadStatus.runnable, false, Math.min(timeoutMs, 1));
    return true;
  }
  const waiters = env.state(Waiters);
  const { id } = env.thread;
  const cancellations: (() => void)[] = [];
  const change = new Promise<boolean>((resolve) => {
    waiters.set(id, () => resolve(false));
    for (const descriptor of watched) cancellations.push(descriptor.watch(() => resolve(true)));
    if (timeoutMs !== Infinity) cancellations.push(env.host.setTimer(Math.ceil(timeoutMs), () => resolve(true)));
  });
  try {
    return yield* env.waitFor(change);
  } finally {
    waiters.delete(id);
    for (const cancel of cancellations) cancel();
  }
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
  if (timeoutMs !== 0) return 0;
  yield* catchUp(env);
  return test();
}

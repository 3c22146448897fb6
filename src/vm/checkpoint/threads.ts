// A thread that waits is in the middle of a routine, which cannot be saved. So a checkpoint holds no stack: it takes
// only threads that can begin again from the top, or end.
import type { Method } from "../../classes/method.js";
import type { NativeEnv } from "../../natives/env.js";
import { exitThread, startThread } from "../../natives/java/lang/thread-lifecycle.js";

/** The library's own threads are loops that keep nothing in their frames. */
const SERVICE_LOOPS = [
  "java/lang/ref/Reference$ReferenceHandler.run",
  "java/lang/ref/Finalizer$FinalizerThread.run",
  "jdk/internal/ref/CleanerImpl.run",
];
const TAKES_WORK = /^java\/lang\/ref\/(Native)?ReferenceQueue\.remove$/;
const AWAITS_REFERENCES = "java/lang/ref/Reference.waitForReferencePendingList";

export interface SavedThread {
  /** Its `java.lang.Thread`. */
  readonly object: number;
  readonly restarts: boolean;
}

/** What a VM is doing that no checkpoint can hold. The message completes "The VM cannot be saved while…". */
export class Unsavable extends Error {}

/** All but the running one. One with no frames but native ones serves the VM or its embedder, who start another when they need it. */
export function saveThreads({ scheduler, objects, thread: running }: NativeEnv): SavedThread[] {
  const others = [...scheduler.threads.values()].filter((thread) => thread !== running && thread.object !== 0);
  return others.map((thread) => {
    const methods: Method[] = [];
    for (const frames = scheduler.carrierFramesOf(thread); frames.next();) methods.push(frames.method);
    const names = methods.map(({ holder, name }) => (holder.loader.isBootstrap ? `${holder.name}.${name}` : ""));
    const restarts = names.some(
      (name, depth) =>
        SERVICE_LOOPS.includes(name) && (names[0] === AWAITS_REFERENCES || TAKES_WORK.test(names[depth - 1])),
    );
    if (!restarts && !methods.every(({ isNative }) => isNative))
      throw new Unsavable(`the thread "${objects.handle(thread.object).getObject("name").text}" is alive`);
    return { object: thread.object, restarts };
  });
}

/** Before anything is allocated, as the objects are named by their addresses. */
export function restoreThreads(env: NativeEnv, threads: readonly SavedThread[]): void {
  for (const { object: address, restarts } of threads) {
    const object = env.objects.handle(address);
    // Java 21 waits on a `Condition`, in whose queue the thread must not stay.
    const blocker = object.getObject("parkBlocker");
    if (!blocker.isNull) for (const end of ["firstWaiter", "lastWaiter"]) blocker.setObject(end, null);
    if (restarts) startThread(env, object);
    else
      object.setLong(
        "eetop",
        BigInt(env.scheduler.start(address, true, env.options.stackSize, () => exitThread(env)).id),
      );
  }
}

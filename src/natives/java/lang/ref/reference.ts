import { HeapGlobals } from "../../../../memory/globals.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import { type JavaThread, ThreadStatus } from "../../../../threads/java-thread.js";

/** Wakes the reference handler when a collection has left it work. */
class ReferenceHandler {
  waiting: JavaThread | null = null;

  constructor(env: NativeEnv) {
    env.subscribe({
      collected: () => {
        if (this.waiting && hasPendingReferences(env)) env.scheduler.wake(this.waiting);
      },
    });
  }
}

export const referenceNatives = nativesOf("java/lang/ref/Reference", {
  "static hasReferencePendingList()Z": hasPendingReferences,

  "static getAndClearReferencePendingList()Ljava/lang/ref/Reference;"({ memory, objects }) {
    const first = objects.handleAt(HeapGlobals.pendingReferences);
    memory.setWord(HeapGlobals.pendingReferences, 0);
    return first;
  },

  *"static waitForReferencePendingList()V"(env) {
    const handler = env.state(ReferenceHandler);
    handler.waiting = env.thread;
    while (!hasPendingReferences(env)) yield* env.scheduler.block(ThreadStatus.runnable, false);
    handler.waiting = null;
  },
});

function hasPendingReferences(env: NativeEnv): boolean {
  return env.memory.word(HeapGlobals.pendingReferences) !== 0;
}

import { nativesOf } from "../../native-method.js";

export const runtimeNatives = nativesOf("java/lang/Runtime", {
  "availableProcessors()I": (env) => env.host.system.processorCount(),
  "freeMemory()J": ({ heap }) => BigInt(heap.capacity - heap.used),
  "totalMemory()J": ({ heap }) => BigInt(heap.capacity),
  "maxMemory()J": ({ heap }) => BigInt(heap.max),

  *"gc()V"(env) {
    if (env.options.disableExplicitGc) return;
    env.heap.collect("System.gc()", "shrinking");
    // On several processors, the reference handler would be at work by now.
    yield* env.scheduler.yield();
  },
});

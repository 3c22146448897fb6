import type { NativeEnv } from "../../env.js";
import { nativesOf } from "../../native-method.js";

export function availableProcessors({ options: { flags }, host }: NativeEnv): number {
  return flags.ActiveProcessorCount > 0 ? flags.ActiveProcessorCount : host.system.processorCount();
}

export const runtimeNatives = nativesOf("java/lang/Runtime", {
  "availableProcessors()I": (env) => availableProcessors(env),
  "freeMemory()J": ({ heap }) => BigInt(heap.capacity - heap.used),
  "totalMemory()J": ({ heap }) => BigInt(heap.capacity),
  "maxMemory()J": ({ heap }) => BigInt(heap.max),

  *"gc()V"(env) {
    if (env.options.flags.DisableExplicitGC) return;
    env.heap.collect("System.gc()", "shrinking");
    // On several processors, the reference handler would be at work by now.
    yield* env.scheduler.yield();
  },
});

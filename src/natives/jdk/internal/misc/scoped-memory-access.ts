import type { Routine } from "../../../../control/routine.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import type { FrameWalker } from "../../../../threads/frames.js";

/** An access is made within this many frames of the method that checked its scope. */
const MAX_ACCESS_DEPTH = 10;

export const scopedMemoryAccessNatives = nativesOf("jdk/internal/misc/ScopedMemoryAccess", {
  "static registerNatives()V"() {},

  "closeScope0(Ljdk/internal/misc/ScopedMemoryAccess$Scope;Ljdk/internal/misc/ScopedMemoryAccess$Scope$ScopedAccessError;)Z":
    closeScope,
  "closeScope0(Ljdk/internal/foreign/MemorySessionImpl;)Z": closeScope,
  *"closeScope0(Ljdk/internal/foreign/MemorySessionImpl;Ljdk/internal/misc/ScopedMemoryAccess$ScopedAccessError;)V"(
    env,
  ) {
    yield* closeScope(env);
  },
});

/** The scope is already marked as closing, so only accesses in progress matter. They are short: let them end. */
function* closeScope({ scheduler }: NativeEnv): Routine<boolean> {
  for (const thread of [...scheduler.threads.values()]) {
    while (scheduler.threads.has(thread.id) && isInScopedAccess(scheduler.framesOf(thread))) yield* scheduler.yield();
  }
  return true;
}

function isInScopedAccess(frames: FrameWalker): boolean {
  for (let depth = 0; depth < MAX_ACCESS_DEPTH && frames.next(); depth++) {
    if (frames.method.hasAnnotation("Ljdk/internal/misc/ScopedMemoryAccess$Scoped;")) return true;
  }
  return false;
}

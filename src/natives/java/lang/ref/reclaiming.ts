import type { Routine } from "../../../../control/routine.js";
import { ThreadStatus } from "../../../../threads/java-thread.js";
import type { NativeEnv } from "../../../env.js";

/** The waits for the cleaners double up to this. */
const LONGEST_WAIT_MS = 128;

/**
 * Allocates outside the heap. Dead objects may hold that memory, and give it back only once a collection has
 * found them and their cleaners have run. `attempt` gives 0 if there is no room, and so does this if none comes.
 */
export function withReclaiming(env: NativeEnv, attempt: () => bigint): bigint | Routine<bigint> {
  return attempt() || afterReclaiming(env, attempt);
}

/** For when the first attempt has failed. */
export function* afterReclaiming({ heap, scheduler }: NativeEnv, attempt: () => bigint): Routine<bigint> {
  heap.collect("Off-Heap Allocation Failure", "last-ditch");
  let result = 0n;
  for (let ms = 1; result === 0n && ms <= LONGEST_WAIT_MS; ms *= 2) {
    yield* scheduler.block(ThreadStatus.runnable, false, ms);
    result = attempt();
  }
  return result;
}

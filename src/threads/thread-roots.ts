import type { MethodArea } from "../classes/method-area.js";
import type { Forward } from "../heap/roots.js";
import { FrameWalker, updateFrameRoots } from "./frames.js";
import type { JavaThread } from "./java-thread.js";
import type { StackMaps } from "./stack-maps.js";

/** Presents every reference that a thread holds. */
export function updateThreadRoots(area: MethodArea, stackMaps: StackMaps, thread: JavaThread, forward: Forward): void {
  if (thread.object !== 0) thread.object = forward(thread.object);
  if (thread.virtualThread !== 0) thread.virtualThread = forward(thread.virtualThread);
  if (thread.scopedValueCache !== 0) thread.scopedValueCache = forward(thread.scopedValueCache);
  if (thread.asyncException !== 0) thread.asyncException = forward(thread.asyncException);
  for (const handle of thread.handles) handle.address = forward(handle.address);
  thread.locks.updateRoots(forward);
  updateFrameRoots(area, new FrameWalker(area, stackMaps, thread.stack.top), forward);
}

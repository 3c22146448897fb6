import type { Handle } from "../../../classes/objects/handle.js";
import type { NativeEnv } from "../../env.js";
import { type BacktraceFrame, visibleFrames } from "../../../threads/backtrace.js";
import { heldMonitors } from "../../../threads/held-monitors.js";
import type { JavaThread } from "../../../threads/java-thread.js";
import { type Obstacle, obstacleOf, synchronizerOwner } from "../../../threads/obstacles.js";

/** A thread at one moment. Taking one allocates nothing on the heap, so those of several threads agree with each other. */
export interface ThreadSnapshot {
  readonly thread: JavaThread;
  readonly object: Handle;
  readonly status: number;
  readonly obstacle: Obstacle<Handle> | null;
  readonly frames: readonly BacktraceFrame[];
  /** Those that it has entered, even one that it has given up to wait on. */
  readonly monitors: readonly { readonly object: Handle; readonly depth: number }[];
}

export function snapshotOf(env: NativeEnv, thread: JavaThread, maxDepth: number): ThreadSnapshot {
  const { objects, scheduler } = env;
  const frames = visibleFrames(scheduler.carrierFramesOf(thread), maxDepth);
  // The handles keep the frames' classes loaded.
  for (const { method } of frames) objects.handle(method.holder.arena.holder);
  // The monitors on a carrier's lock stack are those of its virtual thread.
  const held =
    thread.virtualFrames === 0
      ? heldMonitors(thread.locks.entries, thread.monitorObject?.address, scheduler.framesOf(thread))
      : [];
  const monitors = held.map(({ object, depth }) => ({
    object: objects.handle(object),
    depth,
  }));
  const obstacle = obstacleOf(env, thread);
  return {
    thread,
    object: objects.handle(thread.object),
    status: thread.status,
    obstacle: obstacle && { ...obstacle, object: objects.handle(obstacle.object) },
    frames,
    monitors,
  };
}

/** Nothing lists the locks of `java.util.concurrent` that a thread holds, so the heap is searched for them. */
export function ownedSynchronizers(env: NativeEnv): Map<JavaThread, Handle[]> {
  const { heap, objects } = env;
  const owned = new Map<JavaThread, Handle[]>();
  heap.forEachObject((address) => {
    const owner = synchronizerOwner(env, address);
    if (!owner) return;
    if (!owned.has(owner)) owned.set(owner, []);
    owned.get(owner)!.push(objects.handle(address));
  });
  return owned;
}

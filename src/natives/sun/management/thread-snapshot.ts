import { Handle } from "../../../classes/objects/handle.js";
import type { NativeEnv } from "../../env.js";
import { liveThreadOf, liveThreads } from "../../java/lang/thread-signals.js";
import { type BacktraceFrame, visibleFrames } from "../../../threads/backtrace.js";
import { heldMonitors } from "../../../threads/held-monitors.js";
import { type JavaThread, ThreadStatus } from "../../../threads/java-thread.js";

const OWNABLE_SYNCHRONIZER = "java/util/concurrent/locks/AbstractOwnableSynchronizer";

/** What a thread is blocked on, waiting on or parked for. */
export interface Obstacle {
  readonly object: Handle;
  readonly isMonitor: boolean;
  readonly owner: JavaThread | undefined;
}

/** A thread at one moment. Taking one allocates nothing on the heap, so those of several threads agree with each other. */
export interface ThreadSnapshot {
  readonly thread: JavaThread;
  readonly object: Handle;
  readonly status: number;
  readonly obstacle: Obstacle | null;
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
  return {
    thread,
    object: objects.handle(thread.object),
    status: thread.status,
    obstacle: obstacleOf(env, thread),
    frames,
    monitors,
  };
}

export function obstacleOf(env: NativeEnv, thread: JavaThread): Obstacle | null {
  const { objects, monitors, area } = env;
  if (thread.monitorObject) {
    const { address } = thread.monitorObject;
    const owner = monitors.ownerOf(address);
    return { object: objects.handle(address), isMonitor: true, owner: owner === thread ? undefined : owner };
  }
  if (thread.status !== ThreadStatus.parked && thread.status !== ThreadStatus.timedParked) return null;
  const object = objects.handle(thread.object).getObject("parkBlocker");
  if (object.isNull) return null;
  const owner = object.isInstanceOf(area.bootClass(OWNABLE_SYNCHRONIZER)) ? synchronizerOwner(env, object) : undefined;
  return { object, isMonitor: false, owner };
}

/** Nothing lists the locks of `java.util.concurrent` that a thread holds, so the heap is searched for them. */
export function ownedSynchronizers(env: NativeEnv): Map<JavaThread, Handle[]> {
  const { area, heap, objects } = env;
  const type = area.bootClass(OWNABLE_SYNCHRONIZER);
  const owned = new Map<JavaThread, Handle[]>();
  heap.forEachObject((address) => {
    const owner = area.classOfObject(address).isSubclassOf(type) && synchronizerOwner(env, new Handle(area, address));
    if (!owner) return;
    if (!owned.has(owner)) owned.set(owner, []);
    owned.get(owner)!.push(objects.handle(address));
  });
  return owned;
}

/** The cycles of threads in which each needs a lock that the next one owns. */
export function findDeadlocks(env: NativeEnv, includeSynchronizers: boolean): JavaThread[][] {
  const awaited = (thread: JavaThread): JavaThread | undefined => {
    const obstacle = obstacleOf(env, thread);
    const counts = obstacle?.isMonitor ? thread.status === ThreadStatus.blocked : includeSynchronizers;
    return counts && thread.isBlocked ? obstacle?.owner : undefined;
  };
  const visited = new Set<JavaThread>();
  const cycles = [];
  for (const first of liveThreads(env)) {
    const path = [];
    let thread: JavaThread | undefined = first;
    for (; thread && !visited.has(thread); thread = awaited(thread)) {
      visited.add(thread);
      path.push(thread);
    }
    if (thread && path.includes(thread)) cycles.push(path.slice(path.indexOf(thread)));
  }
  return cycles;
}

function synchronizerOwner(env: NativeEnv, synchronizer: Handle): JavaThread | undefined {
  const owner = synchronizer.getObject("exclusiveOwnerThread");
  return owner.isNull ? undefined : liveThreadOf(env, owner);
}

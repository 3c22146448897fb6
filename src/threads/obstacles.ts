// What keeps a thread from running. Nothing here makes a handle, so it may be asked while no thread runs.
import type { MethodArea } from "../classes/method-area.js";
import { type JavaThread, ThreadStatus } from "./java-thread.js";
import type { Monitors } from "./monitors.js";
import type { Scheduler } from "./scheduler.js";

const OWNABLE_SYNCHRONIZER = "java/util/concurrent/locks/AbstractOwnableSynchronizer";

interface Threads {
  readonly area: MethodArea;
  readonly scheduler: Scheduler;
  readonly monitors: Monitors;
}

/** What a thread is blocked on, waiting on or parked for. */
export interface Obstacle<Reference = number> {
  readonly object: Reference;
  readonly isMonitor: boolean;
  readonly owner: JavaThread | undefined;
}

export function obstacleOf(vm: Threads, thread: JavaThread): Obstacle | null {
  const { area, scheduler, monitors } = vm;
  if (thread.monitorObject) {
    const { address } = thread.monitorObject;
    const owner = monitors.ownerOf(address);
    return { object: address, isMonitor: true, owner: owner === thread ? undefined : owner };
  }
  if (thread.status !== ThreadStatus.parked && thread.status !== ThreadStatus.timedParked) return null;
  const object = area.memory.word(thread.object + scheduler.threadField("parkBlocker"));
  return object === 0 ? null : { object, isMonitor: false, owner: synchronizerOwner(vm, object) };
}

/** Undefined unless the object is a lock of `java.util.concurrent` that a live thread holds. */
export function synchronizerOwner({ area, scheduler }: Threads, object: number): JavaThread | undefined {
  const type = area.bootLoader.classes.get(OWNABLE_SYNCHRONIZER);
  if (!type || !area.classOfObject(object).isSubclassOf(type)) return undefined;
  const owner = area.memory.word(object + type.field("exclusiveOwnerThread").offset);
  return owner === 0 ? undefined : scheduler.threads.get(area.memory.int(owner + scheduler.threadField("eetop")));
}

/** The cycles of threads in which each needs a lock that the next one owns. `counts` picks among the parked threads. */
export function findDeadlocks(
  vm: Threads,
  threads: Iterable<JavaThread>,
  counts: (parked: JavaThread) => boolean,
): JavaThread[][] {
  const awaited = (thread: JavaThread): JavaThread | undefined => {
    const obstacle = obstacleOf(vm, thread);
    const isStuck = obstacle?.isMonitor ? thread.status === ThreadStatus.blocked : counts(thread);
    return isStuck && thread.isBlocked ? obstacle?.owner : undefined;
  };
  const visited = new Set<JavaThread>();
  const cycles = [];
  for (const first of threads) {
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

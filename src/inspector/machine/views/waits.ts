// What threads that cannot run are waiting for.
import { type JavaThread, ThreadStatus } from "../../../threads/java-thread.js";
import type { Vm } from "../../../vm/vm.js";
import type { Phrase } from "../../text/phrases.js";
import type { ValueReader } from "./values.js";

export function threadName(vm: Vm, thread: JavaThread): string {
  const name = thread.object && vm.memory.word(thread.object + vm.scheduler.threadField("name"));
  return name === 0 ? "main" : vm.objects.strings.read(name, 40);
}

/** The monitor, or the lock of `java.util.concurrent`, that a thread wants, and who has it. */
export function obstacleOf(vm: Vm, thread: JavaThread): { object: number; owner?: JavaThread } | null {
  const { memory, area, scheduler } = vm;
  const monitor = thread.monitorObject?.address;
  if (monitor) return { object: monitor, owner: vm.monitors.ownerOf(monitor) };
  const isParked = thread.status === ThreadStatus.parked || thread.status === ThreadStatus.timedParked;
  const blocker = isParked ? memory.word(thread.object + scheduler.threadField("parkBlocker")) : 0;
  const field = blocker !== 0 && area.classOfObject(blocker).findField("exclusiveOwnerThread");
  const owner =
    field && [...scheduler.threads.values()].find(({ object }) => object === memory.word(blocker + field.offset));
  return owner ? { object: blocker, owner } : null;
}

/** Null if the thread can run its next instruction. */
export function waitOf(reader: ValueReader, thread: JavaThread, wantsInput: boolean): Phrase | null {
  const { vm } = reader;
  const { status, isBlocked } = thread;
  const obstacle = obstacleOf(vm, thread);
  const [lock, owner] = [reader.brief(obstacle?.object ?? 0), obstacle?.owner && threadName(vm, obstacle.owner)];
  if (status === ThreadStatus.blocked && owner && obstacle!.owner !== thread) return ["threadBlocked", lock, owner];
  if (status === ThreadStatus.blocked) return ["threadRetries", lock];
  if (!isBlocked) return null;
  if (thread.monitorObject) return ["threadWaits", lock];
  if (owner) return ["threadWantsLock", lock, owner];
  if (status === ThreadStatus.sleeping) return ["threadSleeps"];
  if (status !== ThreadStatus.runnable) return ["threadParked"];
  return [thread.waitsForHost && wantsInput ? "threadReads" : "threadWaitsInVm"];
}

/** Why none of the program's threads runs. */
export function standstillOf(vm: Vm, threads: readonly JavaThread[], wantsInput: boolean): Phrase {
  const awaited = (thread: JavaThread) =>
    thread.status === ThreadStatus.blocked || thread.status === ThreadStatus.parked
      ? obstacleOf(vm, thread)?.owner
      : undefined;
  for (const first of threads) {
    const path = new Set<JavaThread>();
    let thread: JavaThread | undefined = first;
    for (; thread && !path.has(thread); thread = awaited(thread)) path.add(thread);
    if (thread === first) return ["deadlocked", Array.from(path, (each) => threadName(vm, each))];
  }
  if (wantsInput) return ["waitsForInput"];
  return [threads.some(({ deadline }) => deadline !== Infinity) ? "waitsForTime" : "waitsForEachOther"];
}

// What threads that cannot run are waiting for.
import { type JavaThread, ThreadStatus } from "../../../threads/java-thread.js";
import { findDeadlocks, type Obstacle, obstacleOf } from "../../../threads/obstacles.js";
import type { Vm } from "../../../vm/vm.js";
import type { Phrase } from "../../text/phrases.js";
import type { ValueReader } from "./values.js";

export function threadName(vm: Vm, thread: JavaThread): string {
  const name = thread.object && vm.memory.word(thread.object + vm.scheduler.threadField("name"));
  return name === 0 ? "main" : vm.objects.strings.read(name, 40);
}

/** The monitor, or the lock of `java.util.concurrent`, that a thread wants, and who has it. */
export function lockWantedBy(vm: Vm, thread: JavaThread): Obstacle | null {
  const obstacle = obstacleOf(vm, thread);
  return obstacle?.isMonitor || obstacle?.owner ? obstacle : null;
}

/** Null if the thread can run its next instruction. */
export function waitOf(reader: ValueReader, thread: JavaThread, wantsInput: boolean): Phrase | null {
  const { vm } = reader;
  const { status, isBlocked } = thread;
  const obstacle = lockWantedBy(vm, thread);
  const [lock, owner] = [reader.brief(obstacle?.object ?? 0), obstacle?.owner && threadName(vm, obstacle.owner)];
  if (status === ThreadStatus.blocked && owner) return ["threadBlocked", lock, owner];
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
  const cycle = findDeadlocks(vm, threads, ({ status }) => status === ThreadStatus.parked).at(0);
  if (cycle) return ["deadlocked", cycle.map((each) => threadName(vm, each))];
  if (wantsInput) return ["waitsForInput"];
  return [threads.some(({ deadline }) => deadline !== Infinity) ? "waitsForTime" : "waitsForEachOther"];
}

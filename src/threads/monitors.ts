import type { Handle } from "../classes/objects/handle.js";
import { JavaError, javaLang } from "../control/java-error.js";
import type { Routine } from "../control/routine.js";
import type { Forward } from "../heap/roots.js";
import type { Memory } from "../memory/memory.js";
import { LockEntry, Mark, ObjectHeader } from "../memory/object-layout.js";
import { type JavaThread, ThreadStatus } from "./java-thread.js";
import { objectOf } from "./lock-stack.js";
import type { Scheduler } from "./scheduler.js";
import { VirtualWaiter, type VirtualWaiters } from "./virtual-waiters.js";
import { WaitQueue } from "./wait-queue.js";

/** A woken thread competes for the monitor again. After this many losses it is handed over, so that nobody starves. */
const DENIALS_BEFORE_HANDOVER = 2;

type Waiter = JavaThread | VirtualWaiter;

interface Queues {
  readonly entering: WaitQueue<Waiter>;
  readonly waiting: WaitQueue<Waiter>;
}

/**
 * Monitors (JLS §17.1, §17.2). A monitor is owned if its object's `locked` bit is set, by the thread that has it on its lock stack
 * and is not waiting on it. Generated code handles that much; queues exist only here, and only while a thread is in one.
 */
export class Monitors {
  private queues = new Map<number, Queues>();

  constructor(
    private readonly memory: Memory,
    private readonly scheduler: Scheduler,
    readonly virtualThreads: VirtualWaiters,
  ) {}

  /** With `mayUnmount`, the routine may go on on another thread, as a virtual thread's next carrier. */
  *enter(object: Handle, flags = 0, mayUnmount = false): Routine {
    const isReentry = this.scheduler.current.locks.holds(object.target);
    const { monitorContended, monitorEntered } = this.scheduler.events;
    const isContended = !isReentry && (this.markOf(object.address) & Mark.locked) !== 0;
    if (isContended && monitorContended) yield* monitorContended(object);
    if (!isReentry) {
      const waiter = mayUnmount && this.virtualThreads.current(object);
      yield* waiter ? this.acquireUnmounted(object, waiter) : this.acquire(object);
    }
    this.scheduler.current.locks.push(object.address | flags | (isReentry ? LockEntry.reentered : 0));
    if (isContended && monitorEntered) yield* monitorEntered(object);
  }

  exit(object: number): void {
    this.exitWhere((entry) => objectOf(entry) === object && (entry & LockEntry.byMethod) === 0);
  }

  /** Leaves the monitor of the `synchronized` method that is ending. */
  exitMethod(): void {
    this.exitWhere((entry) => (entry & LockEntry.byMethod) !== 0);
  }

  /** Leaves the monitors that were entered since the running `synchronized` method's own. */
  exitBlocksOfMethod(): void {
    while ((this.scheduler.current.locks.entries.at(-1)! & LockEntry.byMethod) === 0) this.exitWhere(() => true);
  }

  /** For a thread that ends with monitors held. */
  exitAll(): void {
    while (this.scheduler.current.locks.entries.length > 0) this.exitWhere(() => true);
  }

  *synchronizedOn<Result>(object: Handle, body: Routine<Result>): Routine<Result> {
    yield* this.enter(object);
    try {
      return yield* body;
    } finally {
      this.exit(object.address);
    }
  }

  /** Returns when notified, interrupted or out of time, with the monitor held again, and says whether it was notified. */
  *wait(object: Handle, timeoutMs: number): Routine<boolean> {
    const thread = this.requireOwner(object);
    const waiter = this.virtualThreads.current(object);
    const startWaiting = (): void => {
      this.queuesOf(object.address).waiting.add(waiter ?? thread);
      this.release(object.address);
    };
    if (waiter) yield* this.virtualThreads.wait(waiter, timeoutMs, startWaiting);
    else {
      startWaiting();
      thread.monitorObject = object;
      const status = timeoutMs === Infinity ? ThreadStatus.waiting : ThreadStatus.timedWaiting;
      yield* this.scheduler.block(status, true, timeoutMs);
    }
    const wasNotified = !this.queues.get(object.address)?.waiting.remove(waiter ?? thread);
    this.dropIfEmpty(object.address);
    yield* waiter ? this.acquireUnmounted(object, waiter) : this.acquire(object);
    return wasNotified;
  }

  notify(object: Handle, count: number): void {
    this.requireOwner(object);
    this.notifyWaiters(object.address, count);
  }

  /** Moves up to `count` waiting threads to the queue for entry. It allocates nothing, so generated code calls it with no frame. */
  notifyWaiters(object: number, count: number): void {
    const waiting = this.queues.get(object)?.waiting;
    for (let thread; count-- > 0 && (thread = waiting?.take(canBeNotified));) {
      this.enqueue(object, thread);
      if (thread instanceof VirtualWaiter) {
        this.virtualThreads.notify(thread);
        continue;
      }
      this.scheduler.cancelTimeout(thread);
      thread.isInterruptible = false;
      thread.statistics.blockedCount++;
      this.scheduler.setStatus(thread, ThreadStatus.blocked);
    }
  }

  ownerOf(object: number): JavaThread | undefined {
    if ((this.markOf(object) & Mark.locked) === 0) return undefined;
    return [...this.scheduler.threads.values()].find((thread) =>
      thread.monitorObject?.address === object ? thread.wasGrantedMonitor : thread.locks.holds(object),
    );
  }

  /** Gives up ownership, and lets the first queued thread try. */
  release(object: number): void {
    let mark = this.markOf(object) & ~Mark.locked;
    if ((mark & Mark.contended) !== 0) {
      const { entering } = this.queuesOf(object);
      const next = entering.take()!;
      if (next instanceof VirtualWaiter) {
        next.isEntering = false;
        this.virtualThreads.wake(next);
      } else {
        next.wasGrantedMonitor = next.timesDenied >= DENIALS_BEFORE_HANDOVER;
        if (next.wasGrantedMonitor) mark |= Mark.locked;
        this.scheduler.wake(next);
      }
      if (entering.size === 0) mark &= ~Mark.contended;
      this.dropIfEmpty(object);
    }
    this.memory.setWord(object + ObjectHeader.mark, mark);
  }

  updateRoots(forward: Forward): void {
    this.virtualThreads.updateRoots(forward);
    if (this.queues.size > 0)
      this.queues = new Map([...this.queues].map(([object, queues]) => [forward(object), queues]));
  }

  private *acquire(object: Handle): Routine {
    const thread = this.scheduler.current;
    thread.monitorObject = object;
    while (!thread.wasGrantedMonitor && (this.markOf(object.address) & Mark.locked) !== 0) {
      if (thread.timesDenied++ === 0) thread.statistics.blockedCount++;
      this.enqueue(object.address, thread);
      yield* this.scheduler.block(ThreadStatus.blocked, false);
    }
    thread.monitorObject = null;
    thread.wasGrantedMonitor = false;
    thread.timesDenied = 0;
    this.memory.setWord(object.address + ObjectHeader.mark, this.markOf(object.address) | Mark.locked);
  }

  private *acquireUnmounted(object: Handle, waiter: VirtualWaiter): Routine {
    try {
      while ((this.markOf(object.address) & Mark.locked) !== 0)
        yield* this.virtualThreads.block(waiter, () => waiter.isEntering || this.enqueue(object.address, waiter));
    } catch (error) {
      // The heap has no room for its frames, so it keeps its carrier.
      if (!(error instanceof JavaError)) throw error;
    }
    if (waiter.isEntering) this.withdraw(object.address, waiter);
    yield* this.acquire(object);
  }

  private withdraw(object: number, waiter: VirtualWaiter): void {
    const { entering } = this.queuesOf(object);
    entering.remove(waiter);
    if (entering.size === 0) this.memory.setWord(object + ObjectHeader.mark, this.markOf(object) & ~Mark.contended);
    this.dropIfEmpty(object);
  }

  private exitWhere(matches: (entry: number) => boolean): void {
    const { locks } = this.scheduler.current;
    const index = locks.entries.findLastIndex(matches);
    if (index < 0) throw notOwner();
    const entry = locks.entries[index];
    locks.remove(index);
    if ((entry & LockEntry.reentered) !== 0) return;
    // Out of order, a later entry may still hold the monitor.
    const heir = locks.entries.findIndex((other) => objectOf(other) === objectOf(entry));
    if (heir < 0) this.release(objectOf(entry));
    else locks.entries[heir] &= ~LockEntry.reentered;
  }

  requireOwner(object: Handle): JavaThread {
    if (!this.scheduler.current.locks.holds(object.target)) throw notOwner();
    return this.scheduler.current;
  }

  private enqueue(object: number, thread: Waiter): void {
    if (thread instanceof VirtualWaiter) thread.isEntering = true;
    this.queuesOf(object).entering.add(thread);
    this.memory.setWord(object + ObjectHeader.mark, this.markOf(object) | Mark.contended);
  }

  private queuesOf(object: number): Queues {
    if (!this.queues.has(object)) this.queues.set(object, { entering: new WaitQueue(), waiting: new WaitQueue() });
    return this.queues.get(object)!;
  }

  private dropIfEmpty(object: number): void {
    const queues = this.queues.get(object);
    if (queues?.entering.size === 0 && queues.waiting.size === 0) this.queues.delete(object);
  }

  private markOf(object: number): number {
    return this.memory.int(object + ObjectHeader.mark);
  }
}

/** A platform thread that has timed out or been interrupted is on its way already, and must not use up a notification. */
function canBeNotified(waiter: Waiter): boolean {
  return waiter instanceof VirtualWaiter || waiter.isBlocked;
}

function notOwner(): JavaError {
  return javaLang("IllegalMonitorStateException", "current thread is not owner");
}

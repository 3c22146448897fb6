import type { MethodArea } from "../classes/method-area.js";
import type { Handle } from "../classes/objects/handle.js";
import type { Routine } from "../control/routine.js";
import type { Forward } from "../heap/roots.js";
import type { Continuations } from "./continuations.js";
import { type JavaThread, ThreadStatus } from "./java-thread.js";
import type { Scheduler } from "./scheduler.js";

/** A virtual thread in one of a monitor's queues. It gives up its carrier while it is there. */
export class VirtualWaiter {
  /** It may run for other reasons than its turn, and then it is still in the queue for entry. */
  isEntering = false;

  /** Both are handles of the routine that waits, and so last as long as the wait. */
  constructor(
    readonly thread: Handle,
    readonly monitor: Handle,
  ) {}
}

/**
 * How Java 25's virtual threads block on monitors. The VM unmounts one in a state that says why. The library ends timed and
 * interrupted waits, and has a thread of its own that makes runnable those whose turn at a monitor has come.
 */
export class VirtualWaiters {
  /** The head of the list for that thread, linked through `VirtualThread.next`, or 0. */
  private woken = 0;
  private unblocker: JavaThread | null = null;

  constructor(
    private readonly area: MethodArea,
    private readonly scheduler: Scheduler,
    private readonly continuations: Continuations,
  ) {}

  /** Null unless a virtual thread is running that can leave its carrier. */
  current(monitor: Handle): VirtualWaiter | null {
    if (!this.continuations.canDetach) return null;
    return new VirtualWaiter(this.area.objects.handle(this.scheduler.current.virtualThread), monitor);
  }

  /** Unmounts until `wake`, or perhaps less long. `enqueue` runs once the thread is sure to leave. */
  block({ thread, monitor }: VirtualWaiter, enqueue: () => void): Routine {
    return this.continuations.detach(monitor, () => {
      thread.setInt("state", this.state("BLOCKING"));
      enqueue();
    });
  }

  /** Unmounts until it is notified and woken, is interrupted, or runs out of time. */
  wait({ thread, monitor }: VirtualWaiter, timeoutMs: number, enqueue: () => void): Routine {
    return this.continuations.detach(monitor, () => {
      thread.setBoolean("notified", false);
      if (timeoutMs !== Infinity) thread.setLong("timeout", BigInt(Math.min(timeoutMs, Number.MAX_SAFE_INTEGER)));
      thread.setInt("state", this.state(timeoutMs === Infinity ? "WAITING" : "TIMED_WAITING"));
      enqueue();
    });
  }

  /** From now on it waits for the monitor alone. If it is in any other state, the library reads `notified` later. */
  notify({ thread }: VirtualWaiter): void {
    thread.setBoolean("notified", true);
    const state = thread.getInt("state");
    if (state === this.state("WAIT") || state === this.state("TIMED_WAIT"))
      thread.setInt("state", this.state("BLOCKED"));
  }

  /** It allocates nothing, and makes no handle. */
  wake({ thread }: VirtualWaiter): void {
    if (thread.getBoolean("onWaitingList")) return;
    thread.setBoolean("onWaitingList", true);
    this.area.memory.setReference(thread.slotOf("next"), this.woken);
    this.woken = thread.address;
    if (this.unblocker) this.scheduler.wake(this.unblocker);
  }

  /** Blocks until the list has a thread, then hands all of it over. */
  *takeWoken(): Routine<Handle> {
    this.unblocker = this.scheduler.current;
    while (this.woken === 0) yield* this.scheduler.block(ThreadStatus.runnable, false);
    this.unblocker = null;
    const first = this.area.objects.handle(this.woken);
    this.woken = 0;
    return first;
  }

  updateRoots(forward: Forward): void {
    if (this.woken !== 0) this.woken = forward(this.woken);
    this.continuations.updateRoots(forward);
  }

  private state(name: string): number {
    return this.area.memory.int(this.area.bootClass("java/lang/VirtualThread").field(name).offset);
  }
}

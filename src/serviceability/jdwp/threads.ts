import type { Handle } from "../../classes/objects/handle.js";
import { SlotKind } from "../../classfile/slot-frame.js";
import { type FrameCopy, listFrames, slotKindsOf } from "../../debugging/frames.js";
import { deoptimizeStack, type PlacedFrame } from "../../engine/runtime/stack-editing.js";
import { LockEntry } from "../../memory/object-layout.js";
import type { NativeEnv } from "../../natives/env.js";
import { liveThreadOf } from "../../natives/java/lang/thread-signals.js";
import { type HeldMonitor, heldMonitors } from "../../threads/held-monitors.js";
import { type JavaThread, ThreadStatus } from "../../threads/java-thread.js";
import { platformFieldsOf } from "../../threads/thread-object.js";
import { fail } from "./constants.js";

/** A `Thread` as a debugger sees it. It is good for one command or event. */
export class DebuggedThread {
  /** What runs it. An unmounted virtual thread has nothing, nor has a thread that is not alive. */
  readonly runner: JavaThread | undefined;
  readonly isVirtual: boolean;

  constructor(
    private readonly env: NativeEnv,
    readonly object: Handle,
  ) {
    this.isVirtual = object.class.name === "java/lang/VirtualThread";
    this.runner = this.isVirtual
      ? [...env.scheduler.threads.values()].find(
          (each) => each.virtualThread === object.address && each.virtualFrames !== 0,
        )
      : liveThreadOf(env, object);
  }

  /** Whether its frames are the top ones of a stack, as those of a carrier at work are not. */
  get isOnTop(): boolean {
    return this.runner !== undefined && this.isVirtual === (this.runner.virtualFrames !== 0);
  }

  /** A `ThreadStatus`. An unmounted virtual thread counts as parked until it has ended. */
  get status(): number {
    const { object, runner } = this;
    if (runner) return runner.status;
    if (!this.isVirtual) return platformFieldsOf(object).getInt("threadStatus");
    return this.continuation.getBoolean("done") ? ThreadStatus.terminated : ThreadStatus.parked;
  }

  /** A virtual thread's own. `Thread` has a field of the same name, for the one that a carrier runs. */
  private get continuation(): Handle {
    return this.object.getObject(this.object.class.fields.find(({ name }) => name === "cont")!);
  }

  frames(): FrameCopy[] {
    const { scheduler, continuations } = this.env;
    if (this.runner)
      return listFrames(this.isVirtual ? scheduler.framesOf(this.runner) : scheduler.carrierFramesOf(this.runner));
    return this.isVirtual ? listFrames(continuations.frozenFramesOf(this.continuation)) : fail("invalidThread");
  }

  /** The same, all interpreted, so that their slots can be read and written. */
  openFrames(): FrameCopy[] {
    const { area, scheduler } = this.env;
    return this.runner && deoptimizeStack(area, scheduler.stackMaps, this.runner) ? this.frames() : fail("opaqueFrame");
  }

  /** The latest first, each with the index of the frame that entered it, or -1. */
  monitors(): HeldMonitor[] {
    const { runner } = this;
    if (!runner || !this.isOnTop) return [];
    const visible = this.frames().flatMap(({ method }, index) => (method.isHidden ? [] : index));
    const held = heldMonitors(runner.locks.entries, runner.monitorObject?.address, this.env.scheduler.framesOf(runner));
    return held.map(({ object, depth }) => ({ object, depth: visible[depth] ?? -1 }));
  }

  /** For the thread itself: leaves the monitors that its top `count` frames have entered. */
  exitMonitors(count: number): void {
    const { monitors, thread } = this.env;
    for (const { object, depth } of this.monitors()) {
      if (depth < 0 || depth >= count) return;
      if (thread.locks.entries.at(-1)! & LockEntry.byMethod) monitors.exitMethod();
      else monitors.exit(object);
    }
  }
}

/** The address of the `Thread` that is running, which may be a virtual one. */
export function currentThreadObject({ thread }: NativeEnv): number {
  return thread.virtualFrames === 0 ? thread.object : thread.virtualThread;
}

/** The receiver of an interpreted frame, or 0. */
export function receiverOf({ memory }: NativeEnv, frame: PlacedFrame): number {
  const { method, fp } = frame;
  return method.isStatic ||
    method.isNative ||
    ("compiled" in frame && frame.compiled) ||
    slotKindsOf(memory, frame)[0] !== SlotKind.reference
    ? 0
    : memory.word(fp);
}

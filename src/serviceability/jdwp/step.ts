import type { JavaClass } from "../../classes/java-class.js";
import type { Method } from "../../classes/method.js";
import type { Handle } from "../../classes/objects/handle.js";
import { findAttribute } from "../../classfile/attributes.js";
import { listFrames } from "../../debugging/frames.js";
import { progressOf, type Spot } from "../../debugging/steps.js";
import type { PlacedFrame } from "../../engine/runtime/stack-editing.js";
import type { Registry } from "./registry.js";
import { currentThreadObject, DebuggedThread } from "./threads.js";

const BY_INSTRUCTION = 0;
const Depth = { into: 0, over: 1, out: 2 } as const;

/**
 * A thread's step. It needs a trap at every instruction of the methods on that stack, and to step into a call, at the start
 * of every other method. So a call that is stepped over runs at full speed.
 */
export class Step {
  readonly methods = new Set<Method>();
  /** `methods` has grown, and the traps must follow. */
  needsTraps = false;
  private readonly threadId: number;
  /** Null for a thread that has no frame yet. */
  private from: Spot | null = null;

  constructor(
    private readonly registry: Registry,
    thread: Handle,
    private readonly size: number,
    private readonly depth: number,
  ) {
    this.threadId = registry.objects.idOf(thread.address);
    this.startFrom(new DebuggedThread(registry.env, thread).frames());
  }

  get thread(): number {
    return this.registry.objects.addressOf(this.threadId);
  }

  mayEnter(method: Method): boolean {
    const isWanted = this.depth === Depth.into || !this.from;
    return (
      isWanted &&
      !method.isHidden &&
      (this.size === BY_INSTRUCTION || findAttribute(method.code, "LineNumberTable") !== undefined)
    );
  }

  startFrom(frames: readonly PlacedFrame[]): void {
    const top = frames.at(0);
    this.from = top ? { method: top.method, bci: top.bci, height: frames.length } : null;
    for (const { method } of frames) {
      this.needsTraps ||= !this.methods.has(method);
      this.methods.add(method);
    }
  }

  /** For the running thread's top frame. The next step starts there, which is how one goes on through filtered classes. */
  isOverAt({ method, bci }: PlacedFrame, isShown: (type: JavaClass) => boolean): boolean {
    const { env } = this.registry;
    if (currentThreadObject(env) !== this.thread || method.isHidden) return false;
    const frames = listFrames(env.frames());
    const progress = this.from ? progressOf(this.from, { method, bci, height: frames.length }) : "called";
    const isOver =
      progress === "called"
        ? this.mayEnter(method) && isShown(method.holder)
        : progress === "returned" ||
          (this.depth !== Depth.out && (this.size === BY_INSTRUCTION || progress === "left the line"));
    if (isOver) this.startFrom(frames);
    return isOver;
  }
}

import type { JavaClass } from "../../classes/java-class.js";
import type { Method } from "../../classes/method.js";
import type { Handle } from "../../classes/objects/handle.js";
import { findAttribute } from "../../classfile/attributes.js";
import { listFrames } from "../../debugging/frames.js";
import { endsStep, type Spot, type StepKind } from "../../debugging/steps.js";
import type { PlacedFrame } from "../../engine/runtime/stack-editing.js";
import type { Registry } from "./registry.js";
import { currentThreadObject, DebuggedThread } from "./threads.js";

/** By their numbers in the protocol. */
const DEPTHS = ["into", "over", "out"] as const;
const BY_INSTRUCTION = 0;

/**
 * A thread's step. It needs a trap at every instruction of the methods on that stack, and to step into a call, at the start
 * of every other method. So a call that is stepped over runs at full speed.
 */
export class Step {
  readonly methods = new Set<Method>();
  /** `methods` has grown, and the traps must follow. */
  needsTraps = false;
  private readonly threadId: number;
  private readonly kind: StepKind;
  /** Null for a thread that has no frame yet. */
  private from: Spot | null = null;

  constructor(
    private readonly registry: Registry,
    thread: Handle,
    size: number,
    depth: number,
  ) {
    this.kind = { depth: DEPTHS[depth], size: size === BY_INSTRUCTION ? "instruction" : "line" };
    this.threadId = registry.objects.idOf(thread.address);
    this.startFrom(new DebuggedThread(registry.env, thread).frames());
  }

  get thread(): number {
    return this.registry.objects.addressOf(this.threadId);
  }

  mayEnter(method: Method): boolean {
    const isWanted = this.kind.depth === "into" || !this.from;
    return (
      isWanted &&
      !method.isHidden &&
      (this.kind.size === "instruction" || findAttribute(method.code, "LineNumberTable") !== undefined)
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
    const { from, kind } = this;
    const isOver =
      from && frames.length <= from.height
        ? endsStep(kind, from, { method, bci, height: frames.length })
        : this.mayEnter(method) && isShown(method.holder);
    if (isOver) this.startFrom(frames);
    return isOver;
  }
}

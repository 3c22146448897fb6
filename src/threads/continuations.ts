import type { MethodArea } from "../classes/method-area.js";
import type { Method } from "../classes/method.js";
import type { Handle } from "../classes/objects/handle.js";
import { javaLang } from "../control/java-error.js";
import { type Routine, TRANSFER } from "../control/routine.js";
import type { Forward } from "../heap/roots.js";
import { Globals, UNWINDING } from "../memory/globals.js";
import { MethodRecord } from "../memory/metadata-layout.js";
import { FrameWalker } from "./frames.js";
import { freeze, frozenFramesOf, thaw } from "./frozen-frames.js";
import type { Activation, Resumption } from "./java-thread.js";
import type { Scheduler } from "./scheduler.js";

/** Why a continuation cannot leave its thread, in the library's numbers. */
const Pinned = { not: 0, criticalSection: 2, native: 3, monitor: 4 } as const;

/** A routine that has left its thread along with the frames that it serves. */
interface DetachedRoutine {
  /** Its offsets count from the continuation's first frame while it is away. */
  readonly activation: Activation;
  readonly handles: readonly Handle[];
  /** The object whose monitor it is to enter, or waits on. */
  readonly monitor: Handle;
}

/**
 * The VM's part of `jdk.internal.vm.Continuation`, on which virtual threads are built. A running continuation is the part of
 * a JVM stack from a frame of `Continuation.enter` upwards. That frame takes the place of the native `enterSpecial`'s, so
 * to its caller a yield is a plain return. Every switch unwinds the Wasm activations, as one between threads does.
 */
export class Continuations {
  /** By the number in their continuation's `vmRoutine`. */
  private readonly detached = new Map<number, DetachedRoutine>();
  private lastDetached = 0;
  private library: { enter: Method; movesLocks: boolean } | null = null;

  constructor(
    private readonly area: MethodArea,
    private readonly scheduler: Scheduler,
  ) {}

  /** The running thread's innermost continuation, or null. */
  get current(): Handle {
    return this.area.objects.handleAt(this.scheduler.current.object + this.scheduler.threadField("cont"));
  }

  /** For `enterSpecial`: starts the continuation, or goes on where it left off. */
  enter(continuation: Handle, hasStarted: boolean, isVirtualThread: boolean): void {
    const thread = this.scheduler.current;
    const { stack } = thread;
    const offset = this.nativeFrame() - stack.base;
    continuation.setInt("vmLockDepth", thread.locks.depth);
    if (hasStarted && !thaw(continuation.getObject("tail"), this.scheduler.stackMaps, thread, offset))
      throw javaLang("StackOverflowError");
    if (isVirtualThread) thread.virtualFrames = offset;
    if (hasStarted) return this.transfer(this.reattach(continuation, offset));
    // The arguments of `enter` are the first two of `enterSpecial`, and so in place.
    const method = this.shape.enter;
    stack.top = stack.base + offset;
    this.transfer({ kind: "call", method, frameBytes: method.word(MethodRecord.frameBytes) });
  }

  /** For `doYield`, whose call ends with 0 once the continuation is entered again, or at once with why it is pinned. */
  yield(): number {
    const continuation = this.current;
    const bottom = this.entryFrame(1);
    const reason = this.pinning(continuation, bottom, 0);
    if (reason !== Pinned.not) return reason;
    this.leave(continuation, bottom, this.nativeFrame());
    this.area.memory.setWord(Globals.pending, UNWINDING);
    return Pinned.not;
  }

  /** Whether a yield to `scope` would fail, and why. */
  pinningWithin(scope: Handle): number {
    for (let each = this.current, depth = 1; !each.isNull; each = each.getObject("parent")) {
      const reason = this.pinning(each, this.entryFrame(depth++), 0);
      if (reason !== Pinned.not || each.getObject("scope").address === scope.address) return reason;
    }
    return Pinned.not;
  }

  /** Whether the running routine belongs to a virtual thread that can take it, and its locks, off the carrier. */
  get canDetach(): boolean {
    const { virtualThread, virtualFrames, stack } = this.scheduler.current;
    if (virtualThread === 0 || !this.shape.movesLocks) return false;
    const bottom = this.entryFrame(1);
    return bottom === stack.base + virtualFrames && this.pinning(this.current, bottom, 1) === Pinned.not;
  }

  /**
   * Yields on behalf of the running routine, which must be able to. It goes on when the continuation is entered again,
   * perhaps on another thread. `onceFrozen` runs when nothing can fail any more.
   */
  *detach(monitor: Handle, onceFrozen: () => void): Routine {
    const { objects } = this.area;
    const thread = this.scheduler.current;
    const continuation = this.current;
    const offset = thread.virtualFrames;
    const mark = objects.handles.length;
    this.leave(continuation, thread.stack.base + offset, thread.stack.top);
    onceFrozen();
    continuation.setInt("vmRoutine", (this.lastDetached = (this.lastDetached % 2 ** 30) + 1));
    objects.releaseHandles(mark - 1);

    const activation = thread.nativeMethodStack.pop()!;
    const handles = objects.handles.splice(activation.handleMark);
    activation.top -= offset;
    activation.frame -= offset;
    this.detached.set(this.lastDetached, { activation, handles, monitor });
    yield TRANSFER;
    activation.handleMark = objects.handles.length;
    objects.handles.push(...handles);
  }

  /** The running thread's frames, down to the entry of its innermost continuation of `scope`. Null stands for the thread. */
  framesWithin(scope: Handle): FrameWalker {
    const { current, stackMaps } = this.scheduler;
    if (!scope.isNull) {
      for (let each = this.current, depth = 1; !each.isNull; each = each.getObject("parent"), depth++) {
        if (each.getObject("scope").address === scope.address)
          return new FrameWalker(this.area, stackMaps, current.stack.top, this.entryFrame(depth));
      }
    }
    return this.scheduler.framesOf(current);
  }

  /** Those of a continuation that is not running. They must be read before anything is allocated. */
  frozenFramesOf(continuation: Handle): FrameWalker {
    const { current, stackMaps } = this.scheduler;
    const chunk = continuation.getObject("tail");
    const { top } = current.stack;
    return (!chunk.isNull && frozenFramesOf(chunk, stackMaps)) || new FrameWalker(this.area, stackMaps, top, top);
  }

  /** For a continuation that the VM has taken off its thread. */
  monitorAwaitedBy(continuation: Handle): Handle | null {
    return this.detached.get(continuation.getInt("vmRoutine"))?.monitor ?? null;
  }

  updateRoots(forward: Forward): void {
    for (const { handles } of this.detached.values())
      for (const handle of handles) handle.address = forward(handle.address);
  }

  private get shape(): { enter: Method; movesLocks: boolean } {
    return (this.library ??= {
      enter: this.area.bootClass("jdk/internal/vm/Continuation").method("enter(Ljdk/internal/vm/Continuation;Z)V"),
      // Java 21's virtual threads have no state for being blocked on a monitor.
      movesLocks: this.area.bootClass("java/lang/VirtualThread").findField("blockPermit") !== undefined,
    });
  }

  /** The `fp` of the running native method. */
  private nativeFrame(): number {
    const frames = new FrameWalker(this.area, this.scheduler.stackMaps, this.scheduler.current.stack.top);
    frames.nextFrame();
    return frames.fp;
  }

  /** The `fp` of the `depth`-th frame of `enter` from the top, or 0. That method is never inlined. */
  private entryFrame(depth: number): number {
    const { enter } = this.shape;
    const frames = new FrameWalker(this.area, this.scheduler.stackMaps, this.scheduler.current.stack.top);
    while (frames.next()) if (frames.method === enter && --depth === 0) return frames.fp;
    return 0;
  }

  /** The top `movableRoutines` of the native method stack do not count. */
  private pinning(continuation: Handle, bottom: number, movableRoutines: number): number {
    const { stack, locks, nativeMethodStack, virtualFrames } = this.scheduler.current;
    const offset = bottom - stack.base;
    if (continuation.getInt("vmPinCount") > 0) return Pinned.criticalSection;
    if (nativeMethodStack.at(-1 - movableRoutines)!.top > offset) return Pinned.native;
    const movesLocks = this.shape.movesLocks && offset === virtualFrames;
    return !movesLocks && locks.depth > continuation.getInt("vmLockDepth") ? Pinned.monitor : Pinned.not;
  }

  /** Freezes the frames from `bottom` up to `top`, and makes the thread go on as if `enterSpecial` had returned. */
  private leave(continuation: Handle, bottom: number, top: number): void {
    const thread = this.scheduler.current;
    let chunk = continuation.getObject("tail");
    if (chunk.isNull) chunk = this.area.objects.newInstance(this.area.bootClass("jdk/internal/vm/StackChunk"));
    freeze(chunk, this.scheduler.stackMaps, thread, bottom, top, continuation.getInt("vmLockDepth"));
    continuation.setObject("tail", chunk);
    if (bottom === thread.stack.base + thread.virtualFrames) thread.virtualFrames = 0;
    thread.stack.top = bottom;
    thread.resumption = { kind: "return", exception: 0 };
  }

  /** How frames that were just thawed go on: with the routine that left with them, or with the return of `doYield`. */
  private reattach(continuation: Handle, offset: number): Resumption {
    const id = continuation.getInt("vmRoutine");
    if (id === 0) {
      this.area.memory.setWord(Globals.result, Pinned.not);
      return { kind: "return", exception: 0 };
    }
    const { activation } = this.detached.get(id)!;
    this.detached.delete(id);
    continuation.setInt("vmRoutine", 0);
    activation.top += offset;
    activation.frame += offset;
    this.scheduler.current.nativeMethodStack.push(activation);
    return { kind: "routine" };
  }

  private transfer(resumption: Resumption): void {
    this.scheduler.current.resumption = resumption;
    this.area.memory.setWord(Globals.pending, UNWINDING);
  }
}

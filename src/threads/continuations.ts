import type { Field } from "../classes/field.js";
import type { MethodArea } from "../classes/method-area.js";
import type { Method } from "../classes/method.js";
import type { Handle } from "../classes/objects/handle.js";
import { javaLang } from "../control/java-error.js";
import { type Routine, TRANSFER } from "../control/routine.js";
import type { Forward } from "../heap/roots.js";
import { Registers, UNWINDING } from "../memory/globals.js";
import { MethodRecord } from "../memory/metadata-layout.js";
import { FrameWalker } from "./frames.js";
import { StackChunks } from "./frozen-frames.js";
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

/** What a switch needs of the library's classes. */
interface Library {
  readonly enter: Method;
  readonly movesLocks: boolean;
  readonly chunks: StackChunks;
  /** `Thread.cont`. */
  readonly innermost: Field;
  /** Fields of `Continuation`. */
  readonly parent: Field;
  readonly tail: Field;
  readonly lockDepth: Field;
  readonly pinCount: Field;
  readonly routine: Field;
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
  private library: Library | null = null;

  constructor(
    private readonly area: MethodArea,
    private readonly scheduler: Scheduler,
  ) {}

  /** The running thread's innermost continuation, or null. */
  get current(): Handle {
    return this.area.objects.handleAt(this.scheduler.current.object + this.shape.innermost.offset);
  }

  /** For `enterSpecial`: starts the continuation, or goes on where it left off. */
  enter(continuation: Handle, hasStarted: boolean, isVirtualThread: boolean): void {
    const thread = this.scheduler.current;
    const { stack } = thread;
    const offset = this.nativeFrame() - stack.base;
    continuation.setInt(this.shape.lockDepth, thread.locks.depth);
    if (hasStarted && !this.shape.chunks.thaw(continuation.getObject(this.shape.tail), thread, offset))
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
    this.area.memory.setWord(Registers.pending, UNWINDING);
    return Pinned.not;
  }

  /** For `pin` and `unpin`, which do nothing outside a continuation. */
  addPins(change: number): void {
    const { current } = this;
    if (current.isNull) return;
    const count = current.getInt(this.shape.pinCount) + change;
    if (count < 0) throw javaLang("IllegalStateException", "not pinned");
    current.setInt(this.shape.pinCount, count);
  }

  /** Whether a yield to `scope` would fail, and why. */
  pinningWithin(scope: Handle): number {
    for (let each = this.current, depth = 1; !each.isNull; each = each.getObject(this.shape.parent)) {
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
    continuation.setInt(this.shape.routine, (this.lastDetached = (this.lastDetached % 2 ** 30) + 1));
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
      for (let each = this.current, depth = 1; !each.isNull; each = each.getObject(this.shape.parent), depth++) {
        if (each.getObject("scope").address === scope.address)
          return new FrameWalker(this.area, stackMaps, current.stack.top, this.entryFrame(depth));
      }
    }
    return this.scheduler.framesOf(current);
  }

  /** Those of a continuation that is not running. They must be read before anything is allocated. */
  frozenFramesOf(continuation: Handle): FrameWalker {
    const { current, stackMaps } = this.scheduler;
    const chunk = continuation.getObject(this.shape.tail);
    const { top } = current.stack;
    return (!chunk.isNull && this.shape.chunks.framesOf(chunk)) || new FrameWalker(this.area, stackMaps, top, top);
  }

  /** The frames of every continuation that is not running. Only the heap knows of them, and it must be rid of dead ones. */
  frozenStacks(): FrameWalker[] {
    const { area, library } = this;
    const { heap } = area.objects;
    if (!library) return [];
    const type = area.bootClass("jdk/internal/vm/StackChunk");
    const stacks: (FrameWalker | null)[] = [];
    heap.collect("Redefinition");
    heap.forEachObject((object) => {
      if (area.classOfObject(object) === type) stacks.push(library.chunks.framesOf(area.objects.handle(object)));
    });
    return stacks.filter((frames) => frames !== null);
  }

  frozenLocksOf(continuation: Handle): number[] {
    return this.shape.chunks.locksOf(continuation.getObject(this.shape.tail));
  }

  /** For a continuation that the VM has taken off its thread. */
  monitorAwaitedBy(continuation: Handle): Handle | null {
    return this.detached.get(continuation.getInt(this.shape.routine))?.monitor ?? null;
  }

  updateRoots(forward: Forward): void {
    for (const { handles } of this.detached.values())
      for (const handle of handles) handle.address = forward(handle.address);
  }

  private get shape(): Library {
    if (this.library) return this.library;
    const type = this.area.bootClass("jdk/internal/vm/Continuation");
    return (this.library = {
      enter: type.method("enter(Ljdk/internal/vm/Continuation;Z)V"),
      // Java 21's virtual threads have no state for being blocked on a monitor.
      movesLocks: this.area.bootClass("java/lang/VirtualThread").findField("blockPermit") !== undefined,
      chunks: new StackChunks(this.area, this.scheduler.stackMaps),
      innermost: this.area.bootClass("java/lang/Thread").field("cont"),
      parent: type.field("parent"),
      tail: type.field("tail"),
      lockDepth: type.field("vmLockDepth"),
      pinCount: type.field("vmPinCount"),
      routine: type.field("vmRoutine"),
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
    const { enter, parent } = this.shape;
    const { stack, virtualFrames } = this.scheduler.current;
    if (depth === 1 && virtualFrames !== 0 && this.current.getObject(parent).isNull) return stack.base + virtualFrames;
    const frames = new FrameWalker(this.area, this.scheduler.stackMaps, stack.top);
    while (frames.next()) if (frames.method === enter && --depth === 0) return frames.fp;
    return 0;
  }

  /** The top `movableRoutines` of the native method stack do not count. */
  private pinning(continuation: Handle, bottom: number, movableRoutines: number): number {
    const { stack, locks, nativeMethodStack, virtualFrames } = this.scheduler.current;
    const offset = bottom - stack.base;
    if (continuation.getInt(this.shape.pinCount) > 0) return Pinned.criticalSection;
    if (nativeMethodStack.at(-1 - movableRoutines)!.top > offset) return Pinned.native;
    const movesLocks = this.shape.movesLocks && offset === virtualFrames;
    return !movesLocks && locks.depth > continuation.getInt(this.shape.lockDepth) ? Pinned.monitor : Pinned.not;
  }

  /** Freezes the frames from `bottom` up to `top`, and makes the thread go on as if `enterSpecial` had returned. */
  private leave(continuation: Handle, bottom: number, top: number): void {
    const thread = this.scheduler.current;
    let chunk = continuation.getObject(this.shape.tail);
    if (chunk.isNull) chunk = this.shape.chunks.create();
    this.shape.chunks.freeze(chunk, thread, bottom, top, continuation.getInt(this.shape.lockDepth));
    continuation.setObject(this.shape.tail, chunk);
    if (bottom === thread.stack.base + thread.virtualFrames) thread.virtualFrames = 0;
    thread.stack.top = bottom;
    thread.resumption = { kind: "return", exception: 0 };
  }

  /** How frames that were just thawed go on: with the routine that left with them, or with the return of `doYield`. */
  private reattach(continuation: Handle, offset: number): Resumption {
    const id = continuation.getInt(this.shape.routine);
    if (id === 0) {
      this.area.memory.setWord(Registers.result, Pinned.not);
      return { kind: "return", exception: 0 };
    }
    const { activation } = this.detached.get(id)!;
    this.detached.delete(id);
    continuation.setInt(this.shape.routine, 0);
    activation.top += offset;
    activation.frame += offset;
    this.scheduler.current.nativeMethodStack.push(activation);
    return { kind: "routine" };
  }

  private transfer(resumption: Resumption): void {
    this.scheduler.current.resumption = resumption;
    this.area.memory.setWord(Registers.pending, UNWINDING);
  }
}

import type { MethodArea } from "../../classes/method-area.js";
import type { Method } from "../../classes/method.js";
import { javaLang } from "../../control/java-error.js";
import { KB } from "../../memory/address-map.js";
import { FrameHeader, Link } from "../../memory/frame-layout.js";
import { Globals, UNWINDING } from "../../memory/globals.js";
import { MethodRecord } from "../../memory/metadata-layout.js";
import type { JavaThread } from "../../threads/java-thread.js";
import type { Scheduler } from "../../threads/scheduler.js";
import { Resume } from "../linkage.js";
import type { Driver } from "./driver.js";

/**
 * How much JVM stack may be built on V8's stack before everything is unwound and goes on from an empty one.
 * V8 has about 1 MB, and every kind of frame is sized so that it takes at most `NATIVE_STACK_RATIO` times as much there.
 */
const ACTIVATION_BUDGET = 80 * KB;
export const NATIVE_STACK_RATIO = 8;

/** The interpreter returns through at most this many frames before the executor hears of it. */
const FRAMES_PER_RESUMPTION = 64;

/**
 * Runs a thread from wherever it was unwound. Unwinding ends Wasm activations but leaves the Java frames, so the top frame
 * is interpreted, and each frame beneath it that has lost its activation is taken up here when its callee returns.
 */
export class Executor {
  constructor(
    private readonly area: MethodArea,
    private readonly scheduler: Scheduler,
    private readonly driver: Driver,
    /** Turns the compiled frame beneath `top` into interpreted ones, and returns the new top. */
    private readonly unpack: (top: number) => number,
  ) {}

  run(thread: JavaThread): void {
    const { memory } = this.area;
    this.driver.isDescheduled = false;
    while (!this.driver.isDescheduled && thread.nativeMethodStack.length > 0) {
      memory.setWord(Globals.pending, 0);
      let returned = this.resume(thread);
      while (memory.word(Globals.pending) !== UNWINDING && thread.nativeMethodStack.length > 0)
        returned = this.deliver(thread, returned);
    }
    memory.setWord(Globals.pending, 0);
  }

  /** A frame at `fp` is beyond one of the two limits. */
  stackLimit(fp: number, method: Method): void {
    const thread = this.scheduler.current;
    thread.stack.top = fp;
    const frameBytes = method.word(MethodRecord.frameBytes);
    if (fp + frameBytes - thread.stack.base > thread.stack.maxBytes) this.overflow(thread, method);
    else this.driver.unwind(thread, { kind: "call", method, frameBytes });
  }

  /** These return the `fp` of the frame that returned, which means nothing if the stack is unwinding. */
  private resume(thread: JavaThread): number {
    const { resumption, stack } = thread;
    switch (resumption.kind) {
      case "routine":
        return this.continueRoutine(thread);
      case "call": {
        const fits = stack.grow(stack.top + resumption.frameBytes - stack.base);
        const fp = this.startAfresh(thread, stack.top);
        if (fits) this.driver.core.invoke(fp, resumption.method.address);
        else this.overflow(thread, resumption.method);
        return fp;
      }
      default:
        this.area.memory.setWord(Globals.pending, resumption.exception);
        return resumption.kind === "return" ? stack.top : this.interpret(thread, stack.top, Resume.instruction);
    }
  }

  private deliver(thread: JavaThread, returned: number): number {
    const kind = this.area.memory.int(returned + FrameHeader.link) & Link.kindMask;
    if (kind === Link.routine) return this.continueRoutine(thread);
    return this.interpret(thread, kind === Link.compiled ? this.unpack(returned) : returned, Resume.afterCall);
  }

  private continueRoutine(thread: JavaThread): number {
    const { serves, top, frame } = thread.nativeMethodStack.at(-1)!;
    const { base } = thread.stack;
    this.startAfresh(thread, base + top);
    const hasEnded = this.driver.drive(thread);
    return hasEnded && serves === "interpreter" ? this.interpret(thread, base + top, Resume.instruction) : base + frame;
  }

  private interpret(thread: JavaThread, top: number, how: number): number {
    const { memory } = this.area;
    const linkOf = (fp: number): number => memory.int(fp + FrameHeader.link);
    let last = top - (linkOf(top) & ~Link.kindMask);
    for (let count = 0; (linkOf(last) & Link.kindMask) === Link.inLoop; count++) {
      if (count === FRAMES_PER_RESUMPTION) memory.setWord(last + FrameHeader.link, linkOf(last) | Link.outOfLoop);
      else last -= linkOf(last) & ~Link.kindMask;
    }
    this.driver.core.resume(this.startAfresh(thread, top), how);
    return last;
  }

  /** No Wasm is running, and it is about to start at `top`. */
  private startAfresh({ stack }: JavaThread, top: number): number {
    this.driver.mustUnwind = false;
    this.area.memory.setWord(Globals.stackEnd, stack.end);
    this.area.memory.setWord(Globals.activationLimit, Math.min(stack.end, top + ACTIVATION_BUDGET));
    return top;
  }

  private overflow(thread: JavaThread, method: Method): void {
    const fp = thread.stack.top;
    this.driver.start(this.driver.failure(javaLang("StackOverflowError")), method, fp, thread.handles.length);
    this.driver.unwindIfNeeded("return", fp);
  }
}

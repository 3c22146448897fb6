import type { MethodArea } from "../../classes/method-area.js";
import type { Method } from "../../classes/method.js";
import { javaLang } from "../../control/java-error.js";
import { KB } from "../../memory/address-map.js";
import { FrameHeader, Link, SafepointRecord } from "../../memory/frame-layout.js";
import { Registers, UNWINDING } from "../../memory/globals.js";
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

/** A call into C and back, with the JavaScript frames around it, counts as this much of the budget. */
const FOREIGN_FRAMES_BYTES = 512;
/** C is entered with no more than this beneath it, since it cannot be unwound to make room. It must leave this much too. */
const FOREIGN_MARGIN = 8 * KB;

/** The interpreter returns through at most this many frames before the executor hears of it. */
const FRAMES_PER_RESUMPTION = 64;

/**
 * Runs a thread from wherever it was unwound. Unwinding ends Wasm activations but leaves the Java frames, so the top frame
 * is interpreted, and each frame beneath it that has lost its activation is taken up here when its callee returns.
 * A compiled one goes on in compiled code if that happens often at its call, and is deoptimised otherwise.
 */
export class Executor {
  /** What is left of `ACTIVATION_BUDGET` above the topmost C frames. */
  private budget = ACTIVATION_BUDGET;

  constructor(
    private readonly area: MethodArea,
    private readonly scheduler: Scheduler,
    private readonly driver: Driver,
    /** Turns the compiled frame beneath `top` into interpreted ones, and returns the new top. */
    private readonly unpack: (top: number) => number,
  ) {}

  /** Where on the JVM stack the budget is counted from. */
  private get budgetStart(): number {
    return this.area.memory.word(Registers.activationStart);
  }

  run(thread: JavaThread): void {
    const { memory } = this.area;
    this.driver.isDescheduled = false;
    while (!this.driver.isDescheduled && thread.nativeMethodStack.length > thread.floor) {
      memory.setWord(Registers.pending, 0);
      let returned = this.resume(thread);
      while (memory.word(Registers.pending) !== UNWINDING && thread.nativeMethodStack.length > thread.floor)
        returned = this.deliver(thread, returned);
    }
    memory.setWord(Registers.pending, 0);
  }

  /** Whether the thread should unwind before it enters C. */
  isActivationDeep({ stack }: JavaThread): boolean {
    return stack.top - this.budgetStart > FOREIGN_MARGIN;
  }

  /** Runs `call`, which enters C. What is on V8's stack now stays there until it ends, and so leaves a smaller budget. */
  withForeignFrames(thread: JavaThread, call: () => void, weight: number): void {
    const { budget, budgetStart } = this;
    const left = budget - (thread.stack.top - budgetStart) - weight * FOREIGN_FRAMES_BYTES;
    if (left < FOREIGN_MARGIN) throw javaLang("StackOverflowError");
    this.setBudget(thread, left, thread.stack.top);
    call();
    this.setBudget(thread, budget, budgetStart);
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
        this.area.memory.setWord(Registers.pending, resumption.exception);
        return resumption.kind === "return" ? stack.top : this.interpret(thread, stack.top, Resume.instruction);
    }
  }

  private deliver(thread: JavaThread, returned: number): number {
    const { memory } = this.area;
    const link = memory.word(returned + FrameHeader.link);
    const kind = link & Link.kindMask;
    if (kind === Link.routine) return this.continueRoutine(thread);
    if (kind === Link.compiled && memory.word(link + SafepointRecord.resumeEntry) !== 0)
      return this.driver.core.resumeCompiled(this.startAfresh(thread, returned));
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

  /** No Wasm is running above the topmost C frames, and it is about to start at `top`. */
  private startAfresh(thread: JavaThread, top: number): number {
    this.driver.mustUnwind = false;
    this.area.memory.setWord(Registers.stackEnd, thread.stack.end);
    this.setBudget(thread, this.budget, top);
    return top;
  }

  private setBudget({ stack }: JavaThread, budget: number, start: number): void {
    this.budget = budget;
    this.area.memory.setWord(Registers.activationBudget, budget);
    this.area.memory.setWord(Registers.activationStart, start);
    this.area.memory.setWord(Registers.activationLimit, Math.min(stack.end, start + budget));
  }

  private overflow(thread: JavaThread, method: Method): void {
    const fp = thread.stack.top;
    this.driver.start(this.driver.failure(javaLang("StackOverflowError")), method, fp, thread.handles.length);
    this.driver.unwindIfNeeded("return", fp);
  }
}

import type { MethodArea } from "../../classes/method-area.js";
import type { Method } from "../../classes/method.js";
import { Thrown } from "../../classes/objects/handle.js";
import { readValue, writeSlot } from "../../classes/objects/values.js";
import { slotsOf } from "../../classfile/descriptors.js";
import { JavaError } from "../../control/java-error.js";
import type { Argument, CallRequest, Routine } from "../../control/routine.js";
import { FrameHeader, Link } from "../../memory/frame-layout.js";
import { Registers, UNWINDING } from "../../memory/globals.js";
import { WORD } from "../../memory/record.js";
import type { Activation, JavaThread } from "../../threads/java-thread.js";
import type { Scheduler } from "../../threads/scheduler.js";
import type { StepObserver } from "../stepping.js";
import type { CoreEntries } from "../stubs/calls.js";
import type { Throwables } from "./throwables.js";

/** A routine's call uses V8's stack, which is rationed by how much of the JVM stack is in use. So it takes some of that too. */
const ROUTINE_FRAME_BYTES = 160;

/**
 * Runs routines. One that calls Java is resumed as soon as the call ends. If the callee or the routine suspends instead,
 * the routine stays on the thread's native method stack, and the executor brings it back later.
 */
export class Driver {
  core!: CoreEntries;
  /** The current thread has given up the processor. */
  isDescheduled = false;
  /** Compiled code with a live Wasm activation has become wrong, so all activations must end before Java goes on. */
  mustUnwind = false;
  observer: StepObserver | undefined;

  constructor(
    private readonly area: MethodArea,
    private readonly scheduler: Scheduler,
    private readonly throwables: Throwables,
  ) {}

  /** Starts a routine at the top of the current stack. Afterwards `pending` says how it went. */
  start(routine: Routine<unknown>, serves: Activation["serves"], fp: number, handleMark: number): void {
    const thread = this.scheduler.current;
    const { base, top } = thread.stack;
    thread.nativeMethodStack.push({ routine, top: top - base, serves, frame: fp - base, handleMark, callee: null });
    this.drive(thread);
  }

  /** A routine that ends by throwing what VM code caught. Anything but a Java exception is a fault in the VM, and goes on up. */
  *failure(error: unknown): Routine<Thrown> {
    if (error instanceof Thrown) return error;
    if (error instanceof JavaError) return yield* this.throwables.create(error);
    throw error;
  }

  /** Runs the thread's top routine on. Returns whether it ended; if not, the stack is unwinding. */
  drive(thread: JavaThread): boolean {
    const { memory, objects } = this.area;
    const activation = thread.nativeMethodStack.at(-1)!;
    for (;;) {
      thread.stack.top = thread.stack.base + activation.top;
      const { routine, callee } = activation;
      const exception = memory.word(Registers.pending);
      memory.setWord(Registers.pending, 0);
      activation.callee = null;
      let step;
      try {
        if (exception !== 0) step = routine.throw(new Thrown(objects.handle(exception)));
        else
          step = routine.next(
            callee && callee.resultType !== "V" ? readValue(this.area, Registers.result, callee.resultType) : undefined,
          );
      } catch (error) {
        if (!(error instanceof Thrown || error instanceof JavaError) || activation.serves === "thread") throw error;
        activation.routine = this.failure(error);
        continue;
      }
      const fault = step.done && typeof activation.serves === "object" ? this.scheduler.takeMemoryFault() : null;
      if (fault) {
        activation.routine = this.failure(fault);
        continue;
      }
      if (this.observer && step.value instanceof Thrown && typeof activation.serves === "object") {
        const report = this.observer.atThrow?.(null, step.value.throwable);
        if (report) {
          activation.routine = throwAfter(report, step.value);
          continue;
        }
      }
      if (step.done) {
        this.finish(thread, step.value);
        return true;
      }
      if (step.value.kind === "suspend") {
        this.isDescheduled = true;
        this.unwind(thread, { kind: "routine" });
        return false;
      }
      if (step.value.kind === "transfer") {
        this.unwind(thread, thread.resumption);
        return false;
      }
      this.call(thread, activation, step.value);
      if (memory.word(Registers.pending) === UNWINDING) return false;
    }
  }

  /** Hands a native method's result to Wasm. */
  setResult(method: Method, value: unknown): void {
    const result = typeof value === "string" ? this.area.objects.newString(value) : (value as Argument | undefined);
    if (result !== undefined) writeSlot(this.area.memory, Registers.result, method.resultType, result);
  }

  unwind(thread: JavaThread, resumption: JavaThread["resumption"]): void {
    thread.resumption = resumption;
    this.area.memory.setWord(Registers.pending, UNWINDING);
  }

  /** Called on the way back to Wasm from anything that may have invalidated code. `top` is where Wasm would go on. */
  unwindIfNeeded(kind: "instruction" | "return", top: number): void {
    const exception = this.area.memory.word(Registers.pending);
    if (!this.mustUnwind || exception === UNWINDING) return;
    const thread = this.scheduler.current;
    thread.stack.top = top;
    this.unwind(thread, { kind, exception });
  }

  private call(thread: JavaThread, activation: Activation, request: CallRequest): void {
    const { memory } = this.area;
    const method = (activation.callee = this.area.methodAt(request.method));
    const fp = thread.stack.top + ROUTINE_FRAME_BYTES;
    memory.setWord(fp + FrameHeader.link, ROUTINE_FRAME_BYTES | Link.routine);
    let slot = fp;
    const types = method.argumentTypes;
    for (let index = 0; index < types.length; index++) {
      writeSlot(memory, slot, types[index], request.args[index]);
      slot += slotsOf(types[index]) * WORD;
    }
    this.core.invoke(fp, method.address);
  }

  private finish(thread: JavaThread, value: unknown): void {
    const { memory, objects } = this.area;
    const { serves, handleMark } = thread.nativeMethodStack.pop()!;
    if (thread.asyncException !== 0 && serves !== "c") {
      memory.setWord(Registers.pending, thread.asyncException);
      thread.asyncException = 0;
    } else if (value instanceof Thrown) memory.setWord(Registers.pending, value.throwable.address);
    else if (typeof serves === "object") this.setResult(serves, value);
    objects.releaseHandles(handleMark);
  }
}

function* throwAfter(routine: Routine<unknown>, exception: Thrown): Routine<Thrown> {
  yield* routine;
  return exception;
}

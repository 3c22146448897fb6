import { resolvingFor } from "../../classes/class-version.js";
import type { JavaClass } from "../../classes/java-class.js";
import { describeLocations } from "../../classes/linking/access-control.js";
import { resolveClass } from "../../classes/linking/class-resolution.js";
import { addToLookup } from "../../classes/linking/lookup-table.js";
import { lookUpInstanceMethod, notImplemented, notPublic, wrongReceiver } from "../../classes/linking/selection.js";
import type { MethodArea } from "../../classes/method-area.js";
import type { Method } from "../../classes/method.js";
import { type Handle, Thrown } from "../../classes/objects/handle.js";
import { Access } from "../../classfile/access-flags.js";
import type { ExceptionHandler } from "../../classfile/class-file.js";
import { Op } from "../../classfile/opcodes.js";
import { JavaError, javaLang } from "../../control/java-error.js";
import { type Routine, SUSPEND } from "../../control/routine.js";
import { InterpreterGlobals, Registers } from "../../memory/globals.js";
import { MethodTrait } from "../../memory/metadata-layout.js";
import { LockEntry } from "../../memory/object-layout.js";
import type { Monitors } from "../../threads/monitors.js";
import type { Scheduler } from "../../threads/scheduler.js";
import type { Jit } from "../jit/jit.js";
import { IMPLICIT_EXCEPTIONS, Service } from "../linkage.js";
import type { StepObserver } from "../stepping.js";
import type { Driver } from "./driver.js";
import { InterpretedFrame } from "./interpreted-frame.js";
import type { Quickening } from "./quickening.js";

/** An answer for the interpreter, an exception to throw, or a routine after which the interpreter resumes at the frame's `pc`. */
type Outcome = number | JavaError | Routine<unknown> | void;

/** What the interpreter cannot do in Wasm. */
export class Services {
  observer: StepObserver | undefined;
  /** The observer has heard of the exception that is about to be thrown. */
  private isRethrow = false;

  constructor(
    private readonly area: MethodArea,
    private readonly scheduler: Scheduler,
    private readonly monitors: Monitors,
    private readonly driver: Driver,
    private readonly quickening: Quickening,
    private readonly jit: Jit,
  ) {}

  serve(top: number, service: Service): number {
    const { driver } = this;
    const thread = this.scheduler.current;
    thread.stack.top = top;
    const handleMark = thread.handles.length;
    let outcome: Outcome;
    try {
      outcome = this.perform(new InterpretedFrame(this.area, thread.stack), service);
    } catch (error) {
      outcome = driver.failure(error);
    }
    if (typeof outcome === "object")
      driver.start(outcome instanceof JavaError ? driver.failure(outcome) : outcome, "interpreter", top, handleMark);
    else this.area.objects.releaseHandles(handleMark);
    driver.unwindIfNeeded("instruction", top);
    return typeof outcome === "number" ? outcome : 0;
  }

  learnSubtype(subtype: JavaClass, supertype: JavaClass): void {
    addToLookup(subtype, supertype.address, subtype.isSubtypeOf(supertype) ? 1 : 0);
  }

  private perform(frame: InterpretedFrame, service: Service): Outcome {
    const { area, monitors } = this;
    const first = area.memory.word(InterpreterGlobals.operand0);
    const second = area.memory.word(InterpreterGlobals.operand1);
    if (service in IMPLICIT_EXCEPTIONS) this.jit.checkFailed(frame.method, frame.bci, service);
    switch (service) {
      case Service.resolve:
        return this.quickening.resolve(frame);
      case Service.nullPointer:
        return javaLang("NullPointerException");
      case Service.divisionByZero:
        return javaLang("ArithmeticException", "/ by zero");
      case Service.indexOutOfBounds:
        return javaLang("ArrayIndexOutOfBoundsException", `Index ${first | 0} out of bounds for length ${second}`);
      case Service.arrayStore:
        return javaLang("ArrayStoreException", area.classOfObject(first).externalName);
      case Service.classCast:
        return castError(area.classOfObject(first), area.classAt(second));
      case Service.learnSubtype:
        area.memory.setWord(InterpreterGlobals.isRetry, 1);
        return this.learnSubtype(area.classAt(first), area.classAt(second));
      case Service.notImplemented:
        return receiverError(frame, area.classAt(first), area.classAt(second));
      case Service.checkPublic:
        return this.checkPublic(area.classAt(first), area.methodAt(second));
      case Service.newInstance:
        return frame.complete(0, area.objects.newInstance(area.classAt(first)).address);
      case Service.newArray:
        return frame.complete(second, area.objects.newMultiArray(area.classAt(first), frame.peek(second)).address);
      case Service.enterMonitor:
        return this.enterMonitor(frame);
      case Service.exitMonitor:
        monitors.exit(frame.peek(1)[0] >>> 0);
        return frame.complete(1);
      case Service.enterMethodMonitor:
        return monitors.enter(area.objects.handle(first), LockEntry.byMethod, true);
      case Service.exitMethodMonitor:
        monitors.exitBlocksOfMethod();
        return javaLang("IllegalMonitorStateException");
      case Service.catch:
        return this.findHandler(frame);
      case Service.poll: {
        const fault = this.scheduler.takeMemoryFault();
        if (fault) return fault;
        this.jit.tick();
        if (!this.scheduler.poll() && this.scheduler.current.asyncException === 0) return undefined;
        return this.observer?.atYield?.() ?? makeWay();
      }
      case Service.hotMethod:
        return this.jit.methodIsHot(frame.method, frame.fp);
      case Service.hotLoop:
        return this.jit.loopIsHot(frame.method, frame.bci, frame.fp);
      case Service.step:
        return this.step(frame);
      case Service.thrown:
        return this.thrown(frame);
    }
  }

  /** As on HotSpot, what counts is the nearest declaration. In class files from before Java 7, that may override nothing. */
  private checkPublic(receiver: JavaClass, resolved: Method): Outcome {
    if (!lookUpInstanceMethod(receiver, resolved)?.is(Access.public)) return notPublic(receiver, resolved);
    this.area.memory.setWord(InterpreterGlobals.isRetry, 1);
    return addToLookup(receiver, resolved.address, 1);
  }

  private step(frame: InterpretedFrame): Outcome {
    const { memory } = this.area;
    memory.setWord(InterpreterGlobals.isRetry, 1);
    const pause = this.observer!.atInstruction(frame);
    if (!pause) return;
    if (!(pause instanceof Promise)) return this.retryAfter(pause);
    this.driver.isDescheduled = true;
    this.driver.unwind(this.scheduler.current, { kind: "instruction", exception: 0 });
    this.scheduler.hold(
      pause.then((continuation) => {
        if (continuation === "next thread") memory.setWord(InterpreterGlobals.isRetry, 0);
        return continuation === "next thread";
      }),
    );
  }

  private *retryAfter(routine: Routine): Routine {
    this.area.memory.setWord(InterpreterGlobals.isRetry, 0);
    yield* routine;
    this.area.memory.setWord(InterpreterGlobals.isRetry, 1);
  }

  private thrown(frame: InterpretedFrame): Outcome {
    const { isRethrow, area } = this;
    this.isRethrow = false;
    const exception = area.objects.handleAt(Registers.pending);
    const routine = !isRethrow && this.observer?.atThrow?.(frame, exception);
    if (!routine) return 1;
    area.memory.setWord(Registers.pending, 0);
    return this.rethrowAfter(routine, exception);
  }

  /** Unless the routine gives false, and has put the frame before an instruction instead. */
  private *rethrowAfter(routine: Routine<boolean>, exception: Handle): Routine<Thrown | void> {
    this.isRethrow = yield* routine;
    if (this.isRethrow) return new Thrown(exception);
    this.area.memory.setWord(InterpreterGlobals.isRetry, 1);
  }

  private *enterMonitor(frame: InterpretedFrame): Routine {
    yield* this.monitors.enter(this.area.objects.handle(frame.peek(1)[0] >>> 0), 0, true);
    // A virtual thread's frame may be on another stack by now.
    new InterpretedFrame(this.area, this.scheduler.current.stack).complete(1);
  }

  /** JVMS §2.10. */
  private findHandler(frame: InterpretedFrame): Outcome {
    const { area } = this;
    const { method, bci } = frame;
    const exception = area.memory.word(Registers.pending);
    for (const handler of method.code.handlers) {
      if (bci < handler.startPc || bci >= handler.endPc) continue;
      const caught = handler.catchType === 0 ? 0 : method.resolvedEntry(handler.catchType);
      if (caught !== 0 && !area.classOfObject(exception).isSubclassOf(area.classAt(caught))) continue;
      area.memory.setWord(Registers.pending, 0);
      if (caught === 0 && handler.catchType !== 0)
        return this.rethrowAfter(resolveCatchType(frame, handler), area.objects.handle(exception));
      frame.jump(handler.handlerPc);
      return frame.push(exception);
    }
    if (method.has(MethodTrait.synchronized)) this.monitors.exitMethod();
    return 1;
  }
}

function* makeWay(): Routine {
  yield SUSPEND;
}

/** As on HotSpot, a failure to resolve the class is thrown from the handler's first instruction. */
function* resolveCatchType(frame: InterpretedFrame, handler: ExceptionHandler): Routine<true> {
  try {
    yield* resolvingFor(frame.method, resolveClass(frame.method.holder, handler.catchType));
  } catch (error) {
    frame.again.jump(handler.handlerPc);
    throw error;
  }
  return true;
}

function receiverError({ method, bci }: InterpretedFrame, receiver: JavaClass, wanted: JavaClass): JavaError {
  return (method.code.bytecode[bci] === Op.invokespecial ? wrongReceiver : notImplemented)(receiver, wanted);
}

function castError(from: JavaClass, to: JavaClass): JavaError {
  return javaLang(
    "ClassCastException",
    `class ${from.externalName} cannot be cast to class ${to.externalName} (${describeLocations(from, to)})`,
  );
}

import type { MethodArea } from "../../classes/method-area.js";
import { type Handle, Thrown } from "../../classes/objects/handle.js";
import { construct, throwableOf } from "../../classes/static-calls.js";
import { JavaError } from "../../control/java-error.js";
import type { Routine } from "../../control/routine.js";
import { LibraryGlobals, Registers } from "../../memory/globals.js";
import { fillInBacktrace } from "../../threads/backtrace.js";
import type { Scheduler } from "../../threads/scheduler.js";

const OUT_OF_MEMORY = "java/lang/OutOfMemoryError";
const STACK_OVERFLOW = "java/lang/StackOverflowError";

/** Turns the VM's `JavaError`s into objects. Two kinds are made without running Java, for which there may be no room. */
export class Throwables {
  constructor(
    private readonly area: MethodArea,
    private readonly scheduler: Scheduler,
  ) {}

  *preallocate(): Routine {
    yield* construct(this.area.bootClass(STACK_OVERFLOW), "()V");
    const error = yield* construct(this.area.bootClass(OUT_OF_MEMORY), "(Ljava/lang/String;)V", "Java heap space");
    // With these null, a throwable ignores attempts to change it.
    for (const field of ["backtrace", "stackTrace", "suppressedExceptions", "cause"]) error.setObject(field, null);
    error.setInt("depth", 0);
    this.area.memory.setWord(LibraryGlobals.lastResortSlot, this.area.bootLoader.arena.allocateRoot(error.address));
  }

  private get lastResort(): number {
    return this.area.memory.word(LibraryGlobals.lastResortSlot);
  }

  *create(error: JavaError): Routine<Thrown> {
    if (error.className !== OUT_OF_MEMORY && error.className !== STACK_OVERFLOW)
      return new Thrown(yield* throwableOf(this.area, error));
    return new Thrown(this.createWithoutJava(error));
  }

  throwLastResort(): void {
    this.area.memory.setWord(Registers.pending, this.area.memory.word(this.lastResort));
  }

  private createWithoutJava({ className, message }: JavaError): Handle {
    const { objects } = this.area;
    try {
      const throwable = objects.newInstance(this.area.bootClass(className));
      if (message !== null) throwable.setObject("detailMessage", objects.newString(message));
      fillInBacktrace(throwable, this.scheduler.framesOf(this.scheduler.current));
      return throwable;
    } catch (error) {
      if (!(error instanceof JavaError)) throw error;
      if (this.lastResort === 0) throw new Error("the heap is too small for the VM to start", { cause: error });
      return objects.handleAt(this.lastResort);
    }
  }
}

import { javaLang } from "../control/java-error.js";
import type { Routine } from "../control/routine.js";
import type { CEvent, CResult, CValue } from "../host/foreign-code.js";
import { HostError } from "../host/host-error.js";
import type { JavaThread } from "../threads/java-thread.js";
import type { CFunction } from "./c-function.js";
import type { FunctionTables, JniVm } from "./jni-vm.js";
import type { Companion, NativeThread } from "./native-thread.js";

const MAIN_THREAD_ID = 1;
/** A function counts as short after this many calls in a row that each took less than `QUICK_CALL_MS`. */
const PROBATION_CALLS = 100;
const QUICK_CALL_MS = 2;
/** How long the whole VM waits for a companion, before only the Java thread does. */
const HANDOVER_MS = 0.1;
/** How long a thread waits for another to leave the VM's own stack, before it starts a companion. */
const PATIENCE_MS = 50;
/** A companion that keeps the VM busy with callbacks lets other threads run after this many. */
const CALLBACKS_IN_A_TURN = 256;
/** Starting a companion takes tens of milliseconds, so this many of each role are kept. */
const SPARE_COMPANIONS = 4;
/** A call into C and back takes more of V8's stack there. */
const WINDOWS_STACK_WEIGHT = 2;

/**
 * Calls between Java and C. A call runs *in place*, on the VM's own thread, where it is cheap but holds up all of Java; or on
 * the Java thread's *companion*, a thread of the system's, while the Java thread serves its callbacks or sleeps.
 */
export class Crossings {
  private readonly spares = { caller: [] as Companion[], proxy: [] as Companion[] };

  constructor(
    private readonly vm: JniVm,
    private readonly tables: FunctionTables,
  ) {}

  /** `args` is asked when no object can move any more. */
  *call(thread: NativeThread, callee: CFunction, args: () => CValue[]): Routine<CResult> {
    const { scheduler, engine, host } = this.vm;
    const { cFrames } = scheduler;
    const isBound = callee.isCritical || cFrames.guest === thread.java;
    if (!isBound && this.needsCompanion(thread, callee)) return yield* this.handOver(thread, callee, args);
    if (!cFrames.isOpen && !isBound && !callee.conduct.keepsThreadState) {
      if (!thread.companion) yield* cFrames.awaitOpen(PATIENCE_MS);
      if (!(cFrames.isOpen as boolean)) return yield* this.handOver(thread, callee, args);
    }
    let result!: CResult;
    yield* engine.foreignFrames.enter(
      () => {
        const code = host.foreignCode;
        const values = args();
        thread.useTable(this.tables.inPlace);
        code.errno = thread.errno;
        result = callee.run(...values);
        thread.errno = code.errno;
        thread.criticals = 0;
      },
      this.vm.image.isWindows ? WINDOWS_STACK_WEIGHT : 1,
    );
    return result;
  }

  /** Serves the calls of C on the thread's companion, until the companion's own call returns or the thread is detached. */
  *serve(thread: NativeThread): Routine<CEvent | null> {
    const { scheduler } = this.vm;
    const { companion } = thread;
    for (let waitMs = HANDOVER_MS, served = 0; ;) {
      if (thread.job) yield* thread.job;
      if (thread.isDetached) return null;
      const event = companion?.os.next(thread.criticals > 0 ? Infinity : waitMs);
      waitMs = event ? HANDOVER_MS : 0;
      if (event?.kind === "return") return event;
      if (event) {
        const answer = yield* this.tables.serve(event.index, event.args);
        thread.useTable(companion!.table);
        companion!.os.answer(answer);
        if (++served % CALLBACKS_IN_A_TURN === 0 && thread.criticals === 0) yield* scheduler.yield();
        continue;
      }
      const unwatch = companion?.os.bell.watch(() => scheduler.wake(thread.java));
      try {
        yield* scheduler.blockOnHost(Infinity);
      } finally {
        unwatch?.();
      }
    }
  }

  /** For a call from C that the event loop has delivered: has the thread, which is in `serve`, run a routine to its end. */
  runAsGuest<Result>(thread: NativeThread, routine: Routine<Result>): Result {
    const { scheduler } = this.vm;
    const { cFrames } = scheduler;
    let result!: Result;
    thread.job = (function* () {
      cFrames.guest = thread.java;
      result = yield* routine;
      cFrames.guest = thread.job = null;
    })();
    scheduler.wake(thread.java);
    cFrames.runUntil(thread.java, () => thread.job === null);
    if (thread.companion) thread.useTable(thread.companion.table);
    return result;
  }

  takeCompanion(role: "caller" | "proxy"): Companion {
    try {
      return this.spares[role].pop() ?? this.tables.startCompanion(role);
    } catch (error) {
      throw error instanceof HostError ? javaLang("OutOfMemoryError", "unable to create native thread") : error;
    }
  }

  /** The Java thread has ended. */
  release({ companion, stack }: NativeThread): void {
    if (!companion) return;
    const spares = this.spares[stack ? "proxy" : "caller"];
    // A proxy is never the thread whose data C looks at.
    if ((stack || !companion.isMarked) && spares.length < SPARE_COMPANIONS) spares.push(companion);
    else this.tables.closeCompanion(companion);
  }

  private needsCompanion(thread: NativeThread, { conduct, quickCalls }: CFunction): boolean {
    // Every call of one Java thread must then be made on one thread of the system's. The VM's own stands for the main thread.
    if (conduct.keepsThreadState) return conduct.mayWait || thread.java.id !== MAIN_THREAD_ID;
    if (!conduct.mayWait) return false;
    // The calls beneath may hold locks that this one takes again.
    if (this.vm.scheduler.cFrames.owner === thread.java) return false;
    return thread.companionDepth > 0 || quickCalls < PROBATION_CALLS || !this.isAlone(thread.java);
  }

  /** Whether no other thread could run before this one makes it. The library's cleaners wake now and then, to no purpose. */
  private isAlone(thread: JavaThread): boolean {
    const { scheduler, area } = this.vm;
    if (scheduler.hasReadyThreads || scheduler.hasHostWaits) return false;
    for (const other of scheduler.threads.values()) {
      if (other === thread || other.deadline === Infinity) continue;
      if (area.classOfObject(other.object).name !== "jdk/internal/misc/InnocuousThread") return false;
    }
    return true;
  }

  private *handOver(thread: NativeThread, callee: CFunction, args: () => CValue[]): Routine<CResult> {
    const { host, scheduler } = this.vm;
    const companion = (thread.companion ??= this.takeCompanion("caller"));
    companion.isMarked ||= callee.conduct.keepsThreadState;
    const start = host.monotonicMs();
    thread.useTable(companion.table);
    companion.os.call(callee.address, callee.signature, args(), thread.errno);
    thread.companionDepth++;
    const { result, errno } = (yield* this.serve(thread)) as CEvent & { kind: "return" };
    thread.companionDepth--;
    thread.errno = errno;
    thread.criticals = 0;
    callee.quickCalls = host.monotonicMs() - start < QUICK_CALL_MS ? callee.quickCalls + 1 : 0;
    scheduler.slices.endIfOverdue();
    return result;
  }
}

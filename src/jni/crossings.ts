import { javaLang } from "../control/java-error.js";
import type { Routine } from "../control/routine.js";
import type { CEvent, Conduct, CResult, CValue, OsThread } from "../host/foreign-code.js";
import { HostError } from "../host/host-error.js";
import type { JavaThread } from "../threads/java-thread.js";
import type { Callback } from "./attachment.js";
import type { CFunction } from "./c-function.js";
import type { FunctionTables, JniVm } from "./jni-vm.js";
import type { Companion, NativeThread } from "./native-thread.js";

/** A function counts as short after this many calls in a row that each took less than `QUICK_CALL_MS`. */
const PROBATION_CALLS = 100;
const QUICK_CALL_MS = 2;
/** How long the whole VM waits for a companion, before only the Java thread does. */
const HANDOVER_MS = 0.1;
/** How long a thread waits for another to leave the VM's own stack, before it uses its companion. */
const PATIENCE_MS = 50;
/** A companion that keeps the VM busy with callbacks lets other threads run after this many. */
const CALLBACKS_IN_A_TURN = 256;
/** On Windows, starting a companion takes tens of milliseconds, so this many are kept. */
const SPARE_COMPANIONS = 4;
/** How much of V8's stack a call into C and back takes, as a multiple of the engine's own estimate. */
const STACK_WEIGHT = { linux: 1.125, windows: 2 };

/**
 * Calls between Java and C. A call runs *in place*, on the VM's own thread, where it is cheap but holds up all of Java; or on
 * the Java thread's *companion*, a thread of the system's, while the Java thread serves its callbacks or sleeps.
 * Either way it has the companion's identity, if the host can lend that.
 */
export class Crossings {
  /** The threads of the system's that have a Java thread. */
  readonly companions = new Set<OsThread>();
  /** Whether one of C's own threads has ever called. It may do so again at any time. */
  hasMetStrangers = false;
  private readonly spares: Companion[] = [];
  /** How many calls of each library are running on companions. */
  private readonly callsAway = new Map<Conduct, number>();

  constructor(
    private readonly vm: JniVm,
    private readonly tables: FunctionTables,
    private readonly callbacks: ReadonlyMap<number, Callback>,
  ) {}

  /** `args` is asked when no object can move any more. */
  *call(thread: NativeThread, callee: CFunction, args: () => CValue[]): Routine<CResult> {
    const { scheduler, engine, host } = this.vm;
    const { cFrames } = scheduler;
    const isBound = callee.isCritical || cFrames.guest === thread.java;
    if (callee.conduct.needsOwnThread || (!isBound && this.needsCompanion(thread, callee)))
      return yield* this.handOver(thread, callee, args);
    if (!cFrames.isOpen && !isBound) {
      if (!thread.hasHandedOver) yield* cFrames.awaitOpen(PATIENCE_MS);
      if (!(cFrames.isOpen as boolean)) return yield* this.handOver(thread, callee, args);
    }
    let result!: CResult;
    if (host.foreignCode.actAs) this.companionOf(thread);
    yield* engine.foreignFrames.enter(
      () => {
        const code = host.foreignCode;
        const values = args();
        thread.useTable(this.tables.inPlace);
        code.errno = thread.errno;
        this.actAs(thread);
        result = callee.run(...values);
        thread.errno = code.errno;
        thread.criticals = 0;
      },
      STACK_WEIGHT[this.vm.image.isWindows ? "windows" : "linux"],
    );
    return result;
  }

  /** For the next call in place. */
  actAs(thread: NativeThread): void {
    this.vm.host.foreignCode.actAs?.(this.companionOf(thread).os);
  }

  /** Serves the calls of C on the thread's companion, until the companion's own call returns, it is detached or it ends. */
  *serve(thread: NativeThread): Routine<CEvent | null> {
    const { scheduler } = this.vm;
    const { os, table } = thread.companion!;
    for (let waitMs = HANDOVER_MS, served = 0; ;) {
      if (thread.job) yield* thread.job;
      const event = os.next(thread.criticals > 0 ? Infinity : waitMs);
      waitMs = event ? HANDOVER_MS : 0;
      if (event?.kind === "return") return event;
      if (event?.kind === "end") {
        this.companions.delete(os);
        thread.companion = null;
        thread.isAttached = false;
        return null;
      }
      if (event) {
        const answer = yield* this.callbacks.get(event.address)!.serve(event.args);
        if (thread.isDetached && thread.companionDepth === 1) return null;
        thread.useTable(table);
        os.answer(answer);
        if (++served % CALLBACKS_IN_A_TURN === 0 && thread.criticals === 0) yield* scheduler.yield();
        continue;
      }
      const unwatch = os.bell.watch(() => scheduler.wake(thread.java));
      try {
        yield* scheduler.blockOnHost(Infinity);
      } finally {
        unwatch();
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

  /** The Java thread has ended. */
  release({ companion }: NativeThread): void {
    if (!companion) return;
    this.companions.delete(companion.os);
    // An identity is never passed on: C may have left a thread's own data in it.
    if (!this.vm.host.foreignCode.actAs && this.spares.length < SPARE_COMPANIONS) this.spares.push(companion);
    else this.tables.closeCompanion(companion);
  }

  private companionOf(thread: NativeThread): Companion {
    if (thread.companion) return thread.companion;
    try {
      thread.companion = this.spares.pop() ?? this.tables.startCompanion();
    } catch (error) {
      throw error instanceof HostError ? javaLang("OutOfMemoryError", "unable to create native thread") : error;
    }
    this.companions.add(thread.companion.os);
    return thread.companion;
  }

  private needsCompanion(thread: NativeThread, { conduct, quickCalls }: CFunction): boolean {
    // The calls beneath may hold locks that this one takes again.
    if (this.vm.scheduler.cFrames.owner === thread.java) return false;
    // Such a call may hold one of the library's locks while it waits for the VM.
    if (this.callsAway.size > 0 && this.callsAway.has(conduct)) return true;
    if (!conduct.mayWait) return false;
    return thread.companionDepth > 0 || quickCalls < PROBATION_CALLS || !this.isAlone(thread.java);
  }

  /** Whether no other thread could run before this one makes it. The library's cleaners wake now and then, to no purpose. */
  private isAlone(thread: JavaThread): boolean {
    const { scheduler, area } = this.vm;
    if (this.hasMetStrangers || scheduler.hasReadyThreads || scheduler.hasHostWaits) return false;
    for (const other of scheduler.threads.values()) {
      if (other === thread || other.deadline === Infinity) continue;
      if (area.classOfObject(other.object).name !== "jdk/internal/misc/InnocuousThread") return false;
    }
    return true;
  }

  private *handOver(thread: NativeThread, callee: CFunction, args: () => CValue[]): Routine<CResult> {
    const { host, scheduler } = this.vm;
    const { callsAway } = this;
    const { conduct } = callee;
    const companion = this.companionOf(thread);
    thread.hasHandedOver = true;
    const start = host.monotonicMs();
    thread.useTable(companion.table);
    companion.os.call(callee.address, callee.signature, args(), thread.errno);
    if (callee.isCritical) thread.criticals++;
    thread.companionDepth++;
    callsAway.set(conduct, (callsAway.get(conduct) ?? 0) + 1);
    const event = yield* this.serve(thread);
    if (callsAway.get(conduct) === 1) callsAway.delete(conduct);
    else callsAway.set(conduct, callsAway.get(conduct)! - 1);
    thread.companionDepth--;
    if (event?.kind !== "return") throw javaLang("InternalError", "C has ended the thread that called it");
    const { result, errno } = event;
    thread.errno = errno;
    thread.criticals = 0;
    callee.quickCalls = host.monotonicMs() - start < QUICK_CALL_MS ? callee.quickCalls + 1 : 0;
    scheduler.slices.endIfOverdue();
    return result;
  }
}

import type { JavaClass } from "../../classes/java-class.js";
import type { MethodArea } from "../../classes/method-area.js";
import { Method } from "../../classes/method.js";
import { identityHash } from "../../classes/objects/identity-hash.js";
import { FrameHeader } from "../../memory/frame-layout.js";
import { InterpreterGlobals } from "../../memory/globals.js";
import { MethodRecord, MethodTrait } from "../../memory/metadata-layout.js";
import type { Scheduler } from "../../threads/scheduler.js";
import { intrinsicIndexOf } from "../intrinsics/intrinsics.js";
import { Entry, type Service } from "../linkage.js";
import { CodeCache } from "./code-cache/code-cache.js";
import type { FunctionTable } from "./code-cache/function-table.js";
import type { InstalledCode } from "./code-cache/installed-code.js";
import { linkModule } from "./code-cache/linker.js";
import type { Safepoint } from "./code-cache/stack-map-reader.js";
import { CodeSupply, type SupplySettings } from "./code-supply.js";
import { unpackFrame } from "./deoptimizer.js";
import { FREQUENT_THROWS, ImplicitExceptions } from "./implicit-exceptions.js";
import type { JitEvents, Retirement } from "./jit-events.js";
import { MethodHistories, type MethodHistory } from "./method-history.js";
import { Hoisting } from "./passes/loop-optimization.js";
import { type Execution, Thresholds } from "./thresholds.js";
import type { Runtime } from "./vm-interface/questions.js";
import type { Dependency } from "./vm-interface/symbols.js";

export interface JitSettings extends SupplySettings {
  readonly execution: Execution;
  /** Multiplies the heat at which a method is compiled. */
  readonly compileThresholdScaling: number;
  readonly omitStackTraceInFastThrow: boolean;
  /** Compiled code must keep every local that has a value, and leave throwing to the interpreter. */
  readonly isDebugged: boolean;
  uptimeMs(): number;
}

/** What the JIT needs of the rest of the engine. */
export interface JitEngine extends Pick<Runtime, "prepare" | "quicken"> {
  /** Ends all Wasm activations before Java code goes on. */
  unwindSoon(): void;
  /** Makes an `OutOfMemoryError` pending, without allocating. */
  throwOutOfMemory(): void;
}

/** Code from an earlier run is first looked for at this heat. It costs little, so it waits less long for a module too. */
const STORED_HEAT = 160;
const STORED_LINK_DELAY = 3000;
const MAX_METHODS_IN_MODULE = 200;

/** The compilation policy: decides what to compile and when, and what to throw away. */
export class Jit {
  totalMs = 0;
  events: Partial<JitEvents> = {};
  readonly thresholds: Thresholds;
  private readonly cache: CodeCache;
  private readonly histories: MethodHistories;
  private readonly exceptions: ImplicitExceptions;
  private readonly supply: CodeSupply;
  private hasProgramStarted = false;

  constructor(
    private readonly area: MethodArea,
    private readonly scheduler: Scheduler,
    table: FunctionTable,
    private readonly settings: JitSettings,
    private readonly engine: JitEngine,
  ) {
    this.thresholds = new Thresholds(
      settings.execution === "compiled" ? "mixed" : settings.execution,
      settings.compileThresholdScaling,
    );
    this.cache = new CodeCache(area, scheduler, table);
    this.histories = new MethodHistories((method) => this.cache.mayCompile(method), settings.isDebugged);
    this.exceptions = new ImplicitExceptions(area);
    this.supply = new CodeSupply(area, this.cache, this.histories, settings, {
      prepare: engine.prepare,
      quicken: engine.quicken,
      preallocatedException: (method, bci, service) => this.exceptions.preallocated(method, bci, service),
    });
    area.memory.setWord(InterpreterGlobals.compileThreshold, this.thresholds.limits.leastHeat);
  }

  /** `-Xcomp` and stored code serve from the program's first class on. The launcher is the same in every run, and short. */
  programStarted(): void {
    if (this.hasProgramStarted) return;
    this.hasProgramStarted = true;
    const { execution, compileThresholdScaling, printIr } = this.settings;
    if (execution === "compiled") this.thresholds.use(execution);
    // Whoever tunes the JIT, or reads its graphs, wants to see it compile.
    const isOrdinary = execution === "mixed" && compileThresholdScaling === 1 && printIr === null;
    const hasStoredCode = isOrdinary && this.supply.openStore();
    this.area.memory.setWord(
      InterpreterGlobals.compileThreshold,
      hasStoredCode ? STORED_HEAT : this.thresholds.limits.leastHeat,
    );
  }

  heatOf(method: Method): number {
    return this.histories.of(method).heat;
  }

  /** The interpreter has just entered the method, at `fp`. Returns the entry of code that can take the frame over, or 0. */
  methodIsHot(method: Method, fp: number): number {
    const history = this.histories.of(method);
    history.loopLooks = 0;
    this.tick();
    const entry = this.codeFor(history, null, fp);
    // The code would lock again.
    return method.has(MethodTrait.synchronized) ? 0 : entry;
  }

  /** The same for a frame that has come round to `bci`. */
  loopIsHot(method: Method, bci: number, fp: number): number {
    // If the method is called again, that is the time to see to all of it.
    if (method.word(MethodRecord.entry) === Entry.interpret) method.setWord(MethodRecord.entry, Entry.firstCall);
    return this.codeFor(this.histories.of(method), bci, fp);
  }

  /** For that next call: has the interpreter ask about the method as soon as it enters it. */
  calledAgain(method: Method): void {
    method.setWord(MethodRecord.entry, Entry.interpret);
    this.histories.of(method).wait(0);
  }

  /** Java has been running for a while. */
  tick(): void {
    this.thresholds.adapt({
      ticks: this.scheduler.slices.ticksUsed,
      uptimeMs: this.settings.uptimeMs(),
      compilingMs: this.totalMs,
      classesLoaded: this.area.counts.loaded,
    });
  }

  /** One of the instruction's own checks has failed in the interpreter. */
  checkFailed(method: Method, bci: number, service: Service): void {
    if (this.settings.omitStackTraceInFastThrow && this.exceptions.count(method, bci, service))
      this.histories.of(method).throwsOftenAt(bci);
  }

  /** Compiled code deoptimises at the safepoint that `link` names. Returns the stack's new top. */
  deoptimize(fp: number, link: number): number {
    const safepoint = this.safepointAt(link);
    this.events.deoptimized?.(safepoint);
    if (safepoint.cause !== "slow path" && safepoint.code.state === "in use") this.countTrap(safepoint);
    if (safepoint.cause === "slow path") this.histories.of(safepoint.position.method).returnToCompiledLoop();
    this.area.memory.setWord(fp + safepoint.frameBytes + FrameHeader.link, link);
    return this.unpack(fp + safepoint.frameBytes, safepoint);
  }

  /** A call has returned to the compiled frame beneath `top`, which was unwound. Makes it interpreted, and returns the new top. */
  returnedToUnwound(top: number): number {
    const safepoint = this.safepointAt(this.area.memory.word(top + FrameHeader.link));
    const { unwinds } = this.thresholds.limits;
    if (++safepoint.interpretedReturns === unwinds) this.cache.addResumption(safepoint);
    else if (safepoint.interpretedReturns === 2 * unwinds) this.link();
    return this.unpack(top, safepoint);
  }

  /** Only the running thread has Wasm activations. Other frames of the code will go on in the interpreter. */
  invalidateDependents(dependency: Dependency): void {
    const codes = this.cache.invalidate(dependency);
    for (const { code, was } of codes)
      if (was !== "not entrant") this.retired(code, "invalidated", was === "in use", dependency);
    if (codes.length > 0 && this.cache.runsInvalidCode(this.scheduler.current)) this.engine.unwindSoon();
  }

  callSiteChanged(callSite: number): void {
    this.invalidateDependents(identityHash(this.area.memory, callSite));
  }

  /** Code that runs, inlines or calls one of its methods must go, and their profiles with it. */
  classRedefined(type: JavaClass): void {
    this.cache.addDependents(type, ({ symbols }) =>
      symbols.some(({ member }) => member instanceof Method && member.holder === type),
    );
    this.invalidateDependents(type);
    this.supply.forget(new Set([type]));
    for (const method of type.methods) this.histories.forget(method);
  }

  classesUnloading(types: ReadonlySet<JavaClass>): void {
    for (const type of types) this.invalidateDependents(type);
    this.cache.freeCodeOf(types);
    this.supply.forget(types);
  }

  /** For a debugger, while every stack is unwound: these methods must be interpreted. */
  interpretOnly(isInterpretedOnly: ((method: Method) => boolean) | null): void {
    this.cache.interpretOnly(isInterpretedOnly);
  }

  /** Takes the entry point's next step towards compiled code, and says when the interpreter is to ask again. */
  private codeFor(history: MethodHistory, loopBci: number | null, fp: number): number {
    const { limits } = this.thresholds;
    const { supply } = this;
    const { method, heat } = history;
    if (this.settings.execution === "interpreted" || (intrinsicIndexOf(method) >= 0 && loopBci === null)) {
      history.wait(2 ** 30);
      return 0;
    }
    const point = history.entryPoint(loopBci);
    const due = Math.max(this.thresholds.heat, history.profiledAt);
    if (!point.code && !point.hasFailed && !supply.isQueued(point) && this.cache.mayCompile(method)) {
      if (supply.hasStored(point) && this.timed(() => supply.restore(point))) point.linkAt = heat + STORED_LINK_DELAY;
      else if (heat >= due && (loopBci === null || ++history.loopLooks >= limits.loopLooks)) {
        supply.enqueue(point);
        point.linkAt = heat + (loopBci === null ? Math.min(limits.linkDelay, this.thresholds.heat) : 0);
      }
    }
    const isWaiting = (): boolean => supply.isQueued(point) || point.code?.state === "waiting";
    if (isWaiting() && (heat >= point.linkAt || supply.waitingCount >= MAX_METHODS_IN_MODULE)) {
      this.timed(() => supply.compileQueued(point, this.thresholds.heat, this.events));
      this.link();
    }
    const { code } = point;
    if (isWaiting()) history.wait(point.linkAt - heat);
    else if (code || heat >= due) history.wait(limits.loopStep);
    else history.wait(Math.min(due - heat, history.stored?.length ? 2 * heat : Math.max(heat, limits.leastHeat)));
    const entry = code ? this.cache.enter(code) : 0;
    // An inlined method's frame may have been unpacked beyond the stack's end, and then there is no room for more.
    return fp > this.scheduler.current.stack.end ? 0 : entry;
  }

  private link(): void {
    for (const code of this.timed(() => this.cache.link()))
      this.events.compiled?.(code, () => linkModule([code], [], true).encode());
    this.scheduler.slices.shorten();
  }

  private timed<Result>(work: () => Result): Result {
    const started = this.settings.uptimeMs();
    const result = work();
    this.totalMs += this.settings.uptimeMs() - started;
    return result;
  }

  private countTrap({ code, cause }: Safepoint): void {
    const history = this.histories.of(code.method);
    const point = history.entryPoint(code.loopBci);
    const patience = 2 ** Math.max(point.compilations - 1, 0);
    const isSpent =
      cause === "check"
        ? this.settings.omitStackTraceInFastThrow && ++point.failedChecks >= FREQUENT_THROWS * patience
        : ++point.traps >= this.thresholds.limits.traps * patience;
    if (!isSpent) return;
    if (cause === "hoisted") history.hoisting = Math.max(history.hoisting - 1, Hoisting.none);
    this.cache.retire(code);
    this.retired(code, "trapped");
    if (!code.isFromEarlierRun) for (const { method } of code.inlined) this.profileAgain(this.histories.of(method));
  }

  /** A method that has run stored code has hardly been profiled, and so misleads the compiler wherever it is inlined. */
  private profileAgain(history: MethodHistory): void {
    const { code } = history.entryPoint(null);
    if (!code?.isFromEarlierRun) return;
    this.cache.retire(code);
    history.entryPoint(null).code = null;
    history.stored?.unshift(code.compiled);
    history.wait(this.thresholds.limits.linkDelay);
  }

  /** The method goes back to the interpreter for a while, which brings its profile up to date. */
  private retired(code: InstalledCode, reason: Retirement, wasInUse = true, broken?: Dependency): void {
    const history = this.histories.of(code.method);
    const point = history.entryPoint(code.loopBci);
    const reprofiling = Math.min(this.thresholds.heat / 2, this.thresholds.limits.linkDelay || Infinity);
    point.code = null;
    history.profiledAt = history.heat + reprofiling;
    history.wait(history.stored?.length ? STORED_HEAT : reprofiling);
    if (wasInUse) this.events.retired?.(code, reason, broken);
  }

  private unpack(top: number, safepoint: Safepoint): number {
    const { stack, locks } = this.scheduler.current;
    stack.top = top;
    return unpackFrame(this.area, locks, top - safepoint.frameBytes, safepoint, () => this.engine.throwOutOfMemory());
  }

  private safepointAt(link: number): Safepoint {
    return this.scheduler.stackMaps.at(link) as Safepoint;
  }
}

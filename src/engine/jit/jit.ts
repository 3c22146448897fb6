import type { JavaClass } from "../../classes/java-class.js";
import type { MethodArea } from "../../classes/method-area.js";
import type { Method } from "../../classes/method.js";
import { identityHash } from "../../classes/objects/identity-hash.js";
import { FrameHeader, Link } from "../../memory/frame-layout.js";
import { Globals } from "../../memory/globals.js";
import { MethodRecord } from "../../memory/metadata-layout.js";
import { FrameWalker } from "../../threads/frames.js";
import type { Scheduler } from "../../threads/scheduler.js";
import { ModuleBuilder } from "../../wasm/module-builder.js";
import { intrinsicIndexOf } from "../intrinsics/intrinsics.js";
import { CALL_WARMTH, Entry, methodCode } from "../linkage.js";
import { CodeCache } from "./code-cache.js";

import { CompiledCode, type DeoptimizationSite } from "./compiled-code.js";
import { compile } from "./compiler.js";
import { unpackFrame } from "./deoptimizer.js";
import { methodFlow } from "./frontend/bytecode-flow.js";
import type { MethodLibrary } from "./frontend/invocation.js";
import type { Assumption } from "./frontend/java-builder.js";
import { LocalLiveness } from "./frontend/local-liveness.js";
import type { ParsedMethod } from "./frontend/method-parser.js";
import { Bailout } from "./ir/flow.js";
import type { JitObserver } from "./jit-observer.js";

export interface JitSettings {
  readonly execution: "mixed" | "interpreted" | "compiled";
  /** Multiplies the heat at which a method is compiled. */
  readonly compileThresholdScaling: number;

  readonly printIr: string | null;

  uptimeMs(): number;
  print(text: string): void;
}

/** What the JIT needs of the rest of the engine. */
export interface JitEngine {
  /** Ends all Wasm activations before Java code goes on. */
  unwindSoon(): void;
  /** Makes an `OutOfMemoryError` pending, without allocating. */
  throwOutOfMemory(): void;
}

/**
 * `heat` makes a method hot. Then a loop of it is looked at every `loopStep` iterations, and compiled at the `loopVisits`-th look.
 * Leaving costs microseconds and compiling a millisecond, so code is thrown away only after some `surprises`, twice as many each time.
 * Compiled code never resolves, so even `-Xcomp` lets a method run once first.
 */
const THRESHOLDS = {
  mixed: { heat: 100_000, loopStep: 2000, loopVisits: 5, surprises: 100 },
  compiled: { heat: CALL_WARMTH, loopStep: 2, loopVisits: 2, surprises: 2 },
  interpreted: { heat: 2 ** 30, loopStep: 0, loopVisits: 0, surprises: 0 },
};

/** After this many compilations of the same code, the profile is no longer trusted. */
const COMPILATIONS_BEFORE_CAUTION = 5;

/** A way into a method: its start, or a loop. */
interface EntryPoint {
  code: CompiledCode | null;
  visits: number;
  compilations: number;
  hasFailed: boolean;
}

interface MethodHistory {
  /** Undefined until it is needed. */
  parsed?: ParsedMethod | null;
  readonly entryPoints: Map<number | null, EntryPoint>;
  mayHoist: boolean;
}

/** Decides what to compile and when, and what to throw away. */
export class Jit implements MethodLibrary {
  totalMs = 0;
  observer: JitObserver | undefined;
  private isBarred: ((method: Method) => boolean) | null = null;
  private cache!: CodeCache;
  private readonly histories = new WeakMap<Method, MethodHistory>();
  private thresholds!: (typeof THRESHOLDS)["mixed"];
  private compilations = 0;

  constructor(
    private readonly area: MethodArea,
    private readonly scheduler: Scheduler,
    private readonly settings: JitSettings,
    private readonly engine: JitEngine,
  ) {
    this.useThresholds(THRESHOLDS[settings.execution === "compiled" ? "mixed" : settings.execution]);
  }

  /** `-Xcomp` holds from the program's first class on. The launcher is the same in every run, and proves nothing. */
  programStarted(): void {
    if (this.settings.execution === "compiled") this.useThresholds(THRESHOLDS.compiled);
  }

  connect(table: WebAssembly.Table, imports: WebAssembly.ModuleImports): void {
    this.cache = new CodeCache(table, imports);
  }

  methodIsHot(method: Method): void {
    if (!this.cool(method) || intrinsicIndexOf(method) >= 0) return;
    const code = this.codeFor(method, null);
    method.setWord(MethodRecord.entry, code?.entry ?? Entry.interpret);
  }

  /** Returns the entry of code that can take over the frame at `fp`, or 0. */
  loopIsHot(method: Method, bci: number, fp: number): number {
    const point = this.entryPoint(method, bci);
    if (!point.code || this.runsBarredMethod(point.code)) {
      if (!this.cool(method)) return 0;
      // If the method is called again, that is the time to compile all of it.
      const isInterpreted = method.word(MethodRecord.entry) === Entry.interpret;
      if (isInterpreted && !this.entryPoint(method, null).hasFailed)
        method.setWord(MethodRecord.entry, Entry.firstCall);
      if (++point.visits < this.thresholds.loopVisits) return 0;
    }
    // An inlined method's frame may have been unpacked beyond the stack's end, and then there is no room for more.
    return fp > this.scheduler.current.stack.end ? 0 : (this.codeFor(method, bci)?.entry ?? 0);
  }

  /** Compiled code has left through the site that `link` names. Returns the stack's new top. */
  trap(fp: number, link: number): number {
    const site = this.siteOf(link);
    const { code } = site;
    this.observer?.left(site);
    if (site.cause !== "slow path" && code.entry !== 0) {
      const { compilations } = this.entryPoint(code.method, code.loopBci);
      if (++code.surprises >= this.thresholds.surprises * 2 ** (compilations - 1)) {
        if (site.cause === "hoisted") this.historyOf(code.method).mayHoist = false;
        this.retire(code, "surprised");
      }
    }
    this.area.memory.setWord(fp + site.frameBytes + FrameHeader.link, link);
    return this.unpack(fp + site.frameBytes);
  }

  /** Turns the compiled frame beneath `top` into interpreted ones, and returns the new top. */
  unpack(top: number): number {
    const site = this.siteOf(this.area.memory.int(top + FrameHeader.link));
    this.scheduler.current.stack.top = top;
    return unpackFrame(this.area, top - site.frameBytes, site, () => this.engine.throwOutOfMemory());
  }

  /** Only the running thread has Wasm activations. Other compiled frames will be unpacked anyway when their turn comes. */
  invalidateDependents(assumption: Assumption): void {
    const codes = this.cache.takeDependents(assumption);
    if (!codes?.size) return;
    for (const code of codes) if (code.entry !== 0) this.retire(code, "invalidated");
    const thread = this.scheduler.current;
    if (thread.nativeMethodStack.length === 0) return;
    for (const frames = new FrameWalker(this.area, this.scheduler.sites, thread.stack.top); frames.nextFrame();) {
      if (frames.site && codes.has((frames.site as DeoptimizationSite).code)) return this.engine.unwindSoon();
    }
  }

  /**
   * For a debugger, while every stack is unwound: these methods must be interpreted. Code that has one of them in it is kept,
   * and is entered again once that is no longer so and its method is found hot.
   */
  bar(isBarred: ((method: Method) => boolean) | null): void {
    this.isBarred = isBarred;
    for (const code of this.cache.installed) {
      if (code.loopBci === null && this.runsBarredMethod(code))
        code.method.setWord(MethodRecord.entry, Entry.interpret);
    }
  }

  callSiteChanged(callSite: number): void {
    this.invalidateDependents(identityHash(this.area.memory, callSite));
  }

  /** The class is being unloaded, so none of its methods has a frame. */
  forget(type: JavaClass): void {
    this.invalidateDependents(type);
    for (const method of type.methods) {
      this.cache.takeDependents(method);
      for (const { code } of this.histories.get(method)?.entryPoints.values() ?? [])
        for (const id of code?.siteIds ?? []) this.scheduler.sites[id] = null;
    }
  }

  parsed(method: Method): ParsedMethod | null {
    if (this.isBarred?.(method)) return null;
    const history = this.historyOf(method);
    if (history.parsed !== undefined) return history.parsed;
    try {
      return (history.parsed = { method, blocks: methodFlow(method.code), liveness: new LocalLiveness(method.code) });
    } catch (error) {
      if (!(error instanceof Bailout)) throw error;
      return (history.parsed = null);
    }
  }

  compiledSize(method: Method): number {
    return this.histories.get(method)?.entryPoints.get(null)?.code?.nodeCount ?? 0;
  }

  private useThresholds(usual: (typeof THRESHOLDS)["mixed"]): void {
    const heat = Math.min(Math.round(usual.heat * this.settings.compileThresholdScaling), THRESHOLDS.interpreted.heat);
    this.thresholds = { ...usual, heat };
    this.area.memory.setWord(Globals.compileThreshold, heat);
  }

  /** Lets the interpreter run the method for a while before it asks again. Returns whether compiling is allowed at all. */
  private cool(method: Method): boolean {
    const isAllowed = this.settings.execution !== "interpreted";
    method.setWord(MethodRecord.heat, isAllowed ? this.thresholds.heat - this.thresholds.loopStep : 0);
    return isAllowed;
  }

  private codeFor(method: Method, loopBci: number | null): CompiledCode | null {
    const point = this.entryPoint(method, loopBci);
    if (point.code) return this.runsBarredMethod(point.code) ? null : point.code;
    if (point.hasFailed || this.isBarred?.(method)) return null;
    const { settings } = this;
    const started = settings.uptimeMs();
    const code = new CompiledCode(++this.compilations, method, loopBci);
    const name = `${method.holder.externalName}::${method.name}${loopBci === null ? "" : `@${loopBci}`}`;
    const module = new ModuleBuilder();
    try {
      compile(code, module.define(methodCode(name)), {
        library: this,
        sites: this.scheduler.sites,
        isCautious: point.compilations++ >= COMPILATIONS_BEFORE_CAUTION,
        mayHoist: this.historyOf(method).mayHoist,
        mayUseTable: this.cache.canShareTable,
        printIr:
          settings.printIr !== null && name.includes(settings.printIr)
            ? (text) => settings.print(`${name}\n${text}`)
            : null,
      });
      const wasm = module.encode();
      this.cache.install(code, wasm, module.usesTable);
      this.observer?.compiled(code, wasm);
      point.code = code;
      this.scheduler.shortenSlices();
    } catch (error) {
      if (!(error instanceof Bailout)) throw error;
      point.hasFailed = true;
      this.observer?.skipped(code, error.reason);
    }
    this.totalMs += settings.uptimeMs() - started;
    return point.code;
  }

  /** The method goes back to the interpreter for a while, which brings its profile up to date. */
  private retire(code: CompiledCode, reason: "surprised" | "invalidated"): void {
    const { method, loopBci } = code;
    this.cache.remove(code);
    Object.assign(this.entryPoint(method, loopBci), { code: null, visits: 0 });
    if (loopBci === null) method.setWord(MethodRecord.entry, Entry.interpret);
    method.setWord(MethodRecord.heat, this.thresholds.heat / 2);
    this.observer?.retired(code, reason);
  }

  private runsBarredMethod({ method, inlined }: CompiledCode): boolean {
    const { isBarred } = this;
    return isBarred !== null && (isBarred(method) || inlined.some((call) => isBarred(call.method)));
  }

  private siteOf(link: number): DeoptimizationSite {
    return this.scheduler.sites[link >>> Link.siteShift] as DeoptimizationSite;
  }

  private historyOf(method: Method): MethodHistory {
    if (!this.histories.has(method)) this.histories.set(method, { entryPoints: new Map(), mayHoist: true });
    return this.histories.get(method)!;
  }

  private entryPoint(method: Method, loopBci: number | null): EntryPoint {
    const { entryPoints } = this.historyOf(method);
    if (!entryPoints.has(loopBci))
      entryPoints.set(loopBci, { code: null, visits: 0, compilations: 0, hasFailed: false });
    return entryPoints.get(loopBci)!;
  }
}

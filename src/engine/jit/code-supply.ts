import type { JavaClass } from "../../classes/java-class.js";
import type { MethodArea } from "../../classes/method-area.js";
import type { Method } from "../../classes/method.js";
import { JavaError } from "../../control/java-error.js";
import type { CodeCache } from "./code-cache/code-cache.js";
import { CodeStore } from "./code-cache/code-store.js";
import { compile } from "./compiler.js";
import { SMALL_SIZE } from "./frontend/inlining-policy.js";
import { Bailout } from "./ir/flow.js";
import { compilationName, type JitEvents } from "./jit-events.js";
import type { EntryPoint, MethodHistories } from "./method-history.js";
import { ClassFinder } from "./vm-interface/class-finder.js";
import { bind, VmInterface } from "./vm-interface/question-log.js";
import type { Runtime } from "./vm-interface/questions.js";

export interface SupplySettings {
  readonly printIr: string | null;
  readonly verifyIr: boolean;
  print(text: string): void;
}

/** After this many compilations of the same code, the profile is no longer trusted. */
const SPECULATIVE_COMPILATIONS = 6;

/** Gets code for an entry point into the code cache: from an earlier run, or from the compiler. It may collect. */
export class CodeSupply {
  private readonly runtime: Runtime;
  private store: CodeStore | null = null;
  private readonly queue = new Set<EntryPoint>();
  private lastId = 0;

  constructor(
    area: MethodArea,
    private readonly cache: CodeCache,
    private readonly histories: MethodHistories,
    private readonly settings: SupplySettings,
    engine: Omit<Runtime, "area" | "findClass">,
  ) {
    const classes = new ClassFinder(area);
    this.runtime = { ...engine, area, findClass: (name, fingerprint) => classes.find(name, fingerprint) };
  }

  /** From now on, code is kept for later runs. Returns whether earlier ones have left any. */
  openStore(): boolean {
    const { cache } = this.runtime.area.services;
    this.store = cache ? new CodeStore(cache) : null;
    return this.store?.isEmpty === false;
  }

  get waitingCount(): number {
    return this.queue.size + this.cache.waitingCount;
  }

  hasStored({ history, loopBci }: EntryPoint): boolean {
    if (!this.store) return false;
    return (history.stored ??= this.store.versionsOf(history.method)).some((code) => code.loopBci === loopBci);
  }

  /** Takes the newest stored version that holds in this run. The older ones are then of no use, but the newer ones may yet be. */
  restore(point: EntryPoint): boolean {
    const { history, loopBci } = point;
    const versions = history.stored!;
    try {
      for (const [index, code] of versions.entries()) {
        const binding = code.loopBci === loopBci && bind(this.runtime, history.method, code);
        if (!binding) continue;
        history.stored = versions.filter((other, at) => at < index || other.loopBci !== loopBci);
        point.adopt(Object.assign(this.cache.add(++this.lastId, code, binding), { isFromEarlierRun: true }));
        return true;
      }
    } catch (error) {
      if (!isSetback(error)) throw error;
    }
    return false;
  }

  /** Compiling many methods in a row is much faster than one now and then, as the compiler stays in the processor's caches. */
  enqueue(point: EntryPoint): void {
    this.queue.add(point);
  }

  isQueued(point: EntryPoint): boolean {
    return this.queue.has(point);
  }

  forget(unloaded: ReadonlySet<JavaClass>): void {
    for (const point of this.queue) if (unloaded.has(point.history.method.holder)) this.queue.delete(point);
  }

  /**
   * Small methods come last. One that has just been inlined may never be called again, so unless it is the `urgent` one,
   * it must first gain half of the `threshold` once more.
   */
  compileQueued(urgent: EntryPoint, threshold: number, events: Partial<JitEvents>): void {
    const { objects } = this.runtime.area;
    const inlined = new Set<Method>();
    this.cache.sweep();
    for (const takesSmall of [false, true]) {
      for (const point of this.queue) {
        const { history } = point;
        const isSmall = history.method.code.bytecode.length <= SMALL_SIZE;
        if (isSmall !== takesSmall) continue;
        this.queue.delete(point);
        const mark = objects.handles.length;
        if (isSmall && point !== urgent && inlined.has(history.method))
          history.profiledAt = history.heat + threshold / 2;
        else if (this.cache.mayCompile(history.method)) this.compile(point, events);
        for (const { method } of point.code?.inlined ?? []) inlined.add(method);
        objects.releaseHandles(mark);
      }
    }
  }

  private compile(point: EntryPoint, events: Partial<JitEvents>): void {
    const { settings } = this;
    const { history, loopBci } = point;
    const { method } = history;
    const compilation = { id: ++this.lastId, method, loopBci };
    const name = settings.printIr === null ? "" : compilationName(compilation);
    const vm = new VmInterface(this.runtime, method);
    try {
      const code = compile(vm, loopBci, {
        library: this.histories,
        speculates: point.compilations++ < SPECULATIVE_COMPILATIONS,
        hoisting: history.hoisting,
        verifiesIr: settings.verifyIr,
        printIr:
          settings.printIr !== null && name.includes(settings.printIr)
            ? (text) => settings.print(`${name}\n${text}`)
            : null,
      });
      this.store?.add(method, code);
      point.adopt(this.cache.add(compilation.id, code, vm));
    } catch (error) {
      if (!isSetback(error)) throw error;
      point.hasFailed = true;
      events.skipped?.(compilation, error instanceof Bailout ? error.reason : "the method area is full");
    }
  }
}

/** The program does not hear of it: its method just stays in the interpreter. */
function isSetback(error: unknown): boolean {
  return error instanceof Bailout || error instanceof JavaError;
}

import type { MethodArea } from "../../classes/method-area.js";
import { JavaError } from "../../control/java-error.js";
import type { CodeCache } from "./code-cache/code-cache.js";
import { CodeStore } from "./code-cache/code-store.js";
import type { InstalledCode } from "./code-cache/installed-code.js";
import { compile } from "./compiler.js";
import { Bailout } from "./ir/flow.js";
import { compilationName, type JitObserver } from "./jit-observer.js";
import type { MethodHistories, MethodHistory } from "./method-history.js";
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

  hasStored(history: MethodHistory, loopBci: number | null): boolean {
    if (!this.store) return false;
    return (history.stored ??= this.store.versionsOf(history.method)).some((code) => code.loopBci === loopBci);
  }

  /** The newest stored version that holds in this run. The older ones are then of no more use, but the newer ones may yet be. */
  restore(history: MethodHistory, loopBci: number | null): InstalledCode | null {
    if (!this.hasStored(history, loopBci)) return null;
    const versions = history.stored!;
    try {
      for (const [index, code] of versions.entries()) {
        const binding = code.loopBci === loopBci && bind(this.runtime, history.method, code);
        if (!binding) continue;
        history.stored = versions.filter((other, at) => at < index || other.loopBci !== loopBci);
        return Object.assign(this.cache.add(++this.lastId, code, binding), { isFromEarlierRun: true });
      }
    } catch (error) {
      if (!isSetback(error)) throw error;
    }
    return null;
  }

  compile(history: MethodHistory, loopBci: number | null, observer: JitObserver | undefined): InstalledCode | null {
    const { settings } = this;
    const { method } = history;
    const point = history.entryPoint(loopBci);
    const compilation = { id: ++this.lastId, method, loopBci };
    const name = settings.printIr === null ? "" : compilationName(compilation);
    const vm = new VmInterface(this.runtime, method);
    try {
      const code = compile(vm, loopBci, {
        library: this.histories,
        speculates: point.compilations++ < SPECULATIVE_COMPILATIONS,
        mayHoist: history.mayHoist,
        verifiesIr: settings.verifyIr,
        printIr:
          settings.printIr !== null && name.includes(settings.printIr)
            ? (text) => settings.print(`${name}\n${text}`)
            : null,
      });
      this.store?.add(method, code);
      return this.cache.add(compilation.id, code, vm);
    } catch (error) {
      if (!isSetback(error)) throw error;
      point.hasFailed = true;
      observer?.skipped(compilation, error instanceof Bailout ? error.reason : "the method area is full");
      return null;
    }
  }
}

/** The program does not hear of it: its method just stays in the interpreter. */
function isSetback(error: unknown): boolean {
  return error instanceof Bailout || error instanceof JavaError;
}

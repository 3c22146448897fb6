import type { Method } from "../../classes/method.js";
import { InterpreterGlobals } from "../../memory/globals.js";
import { MethodRecord } from "../../memory/metadata-layout.js";
import type { InstalledCode } from "./code-cache/installed-code.js";
import type { CompiledCode } from "./compiled-code.js";
import { methodFlow } from "./frontend/bytecode-flow.js";
import { LocalLiveness, visibleLocalsOf } from "./frontend/local-liveness.js";
import type { MethodLibrary, ParsedMethod } from "./frontend/method-parser.js";
import { Bailout } from "./ir/flow.js";
import { Hoisting } from "./passes/loop-optimization.js";

/** Enough for the interpreter to do what compiled code could not, and to get back into the innermost loop. */
const REENTRY_HEAT = 20;

/** A way into a method: its start, or a loop. */
export class EntryPoint {
  code: InstalledCode | null = null;
  compilations = 0;
  hasFailed = false;
  /** How often its present code has deoptimised at a trap, and at a check that failed. */
  traps = 0;
  failedChecks = 0;
  /** The method's heat at which code that waits for a module is given one. */
  linkAt = 0;

  constructor(
    readonly history: MethodHistory,
    readonly loopBci: number | null,
  ) {}

  adopt(code: InstalledCode): void {
    this.code = code;
    this.traps = this.failedChecks = this.history.loopLooks = 0;
  }
}

/** What the JIT remembers of a method. */
export class MethodHistory {
  /** Code from earlier runs that has not been used yet, the newest first. Null until it is looked for. */
  stored: CompiledCode[] | null = null;
  hoisting: number = Hoisting.frequent;
  /** How often its loops have been found hot since it was last called, or one of them was compiled. */
  loopLooks = 0;
  /** After code is retired, the interpreter brings the profile up to date until the method has this heat. */
  profiledAt = 0;
  private readonly throwing = new Set<number>();
  private readonly entryPoints = new Map<number | null, EntryPoint>();
  /** The heat that has been taken out of its record. */
  private pastHeat = 0;
  private flow: ParsedMethod | null | undefined;

  constructor(
    readonly method: Method,
    private readonly isDebugged: boolean,
  ) {}

  get heat(): number {
    return this.pastHeat + this.method.word(MethodRecord.heat);
  }

  /** Null if it cannot be compiled. */
  get parsed(): ParsedMethod | null {
    const { method, throwing, isDebugged } = this;
    try {
      if (this.flow === undefined)
        this.flow = {
          method,
          throwing,
          isDebugged,
          blocks: methodFlow(method.code, throwing),
          liveness: new LocalLiveness(method.code, isDebugged ? visibleLocalsOf(method) : undefined),
        };
    } catch (error) {
      if (!(error instanceof Bailout)) throw error;
      this.flow = null;
    }
    return this.flow;
  }

  entryPoint(loopBci: number | null): EntryPoint {
    const { entryPoints } = this;
    return entryPoints.get(loopBci) ?? entryPoints.set(loopBci, new EntryPoint(this, loopBci)).get(loopBci)!;
  }

  /** Lets the interpreter run the method for this much more heat before it asks the JIT again. */
  wait(heat: number): void {
    const { method } = this;
    const recorded = method.holder.area.memory.int(InterpreterGlobals.compileThreshold) - heat;
    this.pastHeat = this.heat - recorded;
    method.setWord(MethodRecord.heat, recorded);
  }

  /** A frame has left compiled code that is as good as before. If a loop has code, the frame need not wait for it. */
  returnToCompiledLoop(): void {
    for (const { loopBci, code } of this.entryPoints.values())
      if (loopBci !== null && code) return this.wait(REENTRY_HEAT);
  }

  /** The instruction's own checks have often failed, so its next code will have paths to the handlers. */
  throwsOftenAt(bci: number): void {
    this.throwing.add(bci);
    this.flow = undefined;
  }
}

export class MethodHistories implements MethodLibrary {
  private readonly histories = new WeakMap<Method, MethodHistory>();

  constructor(
    private readonly mayCompile: (method: Method) => boolean,
    private readonly isDebugged: boolean,
  ) {}

  of(method: Method): MethodHistory {
    const { histories } = this;
    return histories.get(method) ?? histories.set(method, new MethodHistory(method, this.isDebugged)).get(method)!;
  }

  forget(method: Method): void {
    this.histories.delete(method);
  }

  parsed(method: Method): ParsedMethod | null {
    return this.mayCompile(method) ? this.of(method).parsed : null;
  }

  compiledSize(method: Method): number {
    return this.histories.get(method)?.entryPoint(null).code?.compiled.nodeCount ?? 0;
  }
}

import type { JavaClass } from "../../classes/java-class.js";
import type { MethodArea } from "../../classes/method-area.js";
import type { Method } from "../../classes/method.js";
import { Globals } from "../../memory/globals.js";
import { MethodRecord } from "../../memory/metadata-layout.js";
import type { Scheduler } from "../../threads/scheduler.js";

export interface JitSettings {
  readonly execution: "mixed" | "interpreted" | "compiled";
  readonly printCompilation: boolean;
  readonly printIr: string | null;
  readonly printDeoptimization: boolean;
  uptimeMs(): number;
  print(text: string): void;
}

/** Leaves every method to the interpreter. */
export class Jit {
  totalMs = 0;
  constructor(area: MethodArea, _scheduler: Scheduler, _settings: JitSettings, _unwind: () => void) {
    area.memory.setWord(Globals.compileThreshold, 2 ** 30);
  }
  connect(_table: WebAssembly.Table, _imports: WebAssembly.ModuleImports): void {}
  methodIsHot(method: Method): void {
    method.setWord(MethodRecord.heat, 0);
  }
  loopIsHot(method: Method, _bci: number): number {
    method.setWord(MethodRecord.heat, 0);
    return 0;
  }
  trap(top: number): number {
    return this.unpack(top);
  }
  unpack(_top: number): number {
    throw new Error("no compiled frames");
  }
  invalidateDependents(_key: object): void {}
  callSiteChanged(_callSite: number): void {}
  forget(_type: JavaClass): void {}
}

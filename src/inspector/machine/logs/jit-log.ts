import type { CompiledCode, DeoptimizationSite } from "../../../engine/jit/compiled-code.js";
import type { JitObserver } from "../../../engine/jit/jit-observer.js";
import { isProgramClass } from "../program-code.js";
import { methodLabel } from "../views/names.js";

export interface Compilation {
  readonly code: CompiledCode;
  readonly wasm: Uint8Array;
  state: string;
  /** How often it has left through each site. */
  readonly exits: Map<DeoptimizationSite, number>;
}

const RETIREMENTS = {
  surprised: "dropped: it left too often",
  invalidated: "dropped: an assumption broke",
};

/** What the JIT has compiled, and what became of it. */
export class JitLog implements JitObserver {
  readonly compilations = new Map<CompiledCode, Compilation>();

  constructor(private readonly announce: (what: string, isProgram: boolean) => void) {}

  compiled(code: CompiledCode, wasm: Uint8Array): void {
    this.compilations.set(code, { code, wasm: wasm.slice(), state: "in use", exits: new Map() });
    const what = `${code.loopBci === null ? "" : "a loop of "}${methodLabel(code.method)}`;
    this.announce(`after ${what} was compiled`, isProgramClass(code.method.holder));
  }

  skipped(code: CompiledCode, reason: string): void {
    this.compilations.set(code, { code, wasm: new Uint8Array(0), state: `not compiled: ${reason}`, exits: new Map() });
  }

  left(site: DeoptimizationSite): void {
    const { exits } = this.compilations.get(site.code)!;
    exits.set(site, (exits.get(site) ?? 0) + 1);
  }

  retired(code: CompiledCode, reason: keyof typeof RETIREMENTS): void {
    this.compilations.get(code)!.state = RETIREMENTS[reason];
  }
}

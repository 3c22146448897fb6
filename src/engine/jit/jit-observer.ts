import type { CompiledCode, DeoptimizationSite } from "./compiled-code.js";

/** Hears what the JIT does. It must not change the VM. */
export interface JitObserver {
  compiled(code: CompiledCode, wasm: Uint8Array): void;
  /** The method, or the loop, stays in the interpreter. */
  skipped(code: CompiledCode, reason: string): void;
  /** Compiled code has left for the interpreter. */
  left(site: DeoptimizationSite): void;
  /** The code will not be entered again. */
  retired(code: CompiledCode, reason: "surprised" | "invalidated"): void;
}

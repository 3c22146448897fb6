import type { Method } from "../../classes/method.js";
import type { InstalledCode } from "./code-cache/installed-code.js";
import type { Safepoint } from "./code-cache/stack-map-reader.js";
import type { Dependency } from "./vm-interface/symbols.js";

/** One attempt to compile a method, or one of its loops. */
export interface Compilation {
  readonly id: number;
  readonly method: Method;
  /** Where on-stack replacement enters; null for code that is called. */
  readonly loopBci: number | null;
}

/** It trapped too often, or something that it counted on ceased to be true. */
export type Retirement = "trapped" | "invalidated";

/** Hears what the JIT does. It must not change the VM. */
export interface JitEvents {
  /** The code has come into use. `wasm` makes a module of it alone. */
  compiled(code: InstalledCode, wasm: () => Uint8Array): void;
  /** The method, or the loop, stays in the interpreter. */
  skipped(compilation: Compilation, reason: string): void;
  deoptimized(safepoint: Safepoint): void;
  /** Code that was in use will not be entered again. `broken` is what it counted on, if it was invalidated. */
  retired(code: InstalledCode, reason: Retirement, broken?: Dependency): void;
}

export function compilationName({ method, loopBci }: Omit<Compilation, "id">): string {
  return `${method.holder.externalName}::${method.name}${loopBci === null ? "" : `@${loopBci}`}`;
}

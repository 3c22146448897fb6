import type { CompiledCode } from "./compiled-code.js";
import type { Assumption } from "./frontend/java-builder.js";

/** The compiled code that may be entered: its places in the function table, and what each piece counts on. */
export class CodeCache {
  private readonly freeEntries: number[] = [];
  private readonly dependents = new Map<Assumption, Set<CompiledCode>>();

  constructor(
    private readonly table: WebAssembly.Table,
    /** The machine, and the core module's functions. */
    private readonly imports: WebAssembly.ModuleImports,
  ) {}

  /** `wasm` is a module whose one export is the code. */
  install(code: CompiledCode, wasm: Uint8Array<ArrayBuffer>): void {
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(wasm), { vm: this.imports });
    if (this.freeEntries.length === 0) {
      const first = this.table.grow(this.table.length);
      for (let entry = this.table.length - 1; entry >= first; entry--) this.freeEntries.push(entry);
    }
    code.entry = this.freeEntries.pop()!;
    this.table.set(code.entry, Object.values(exports)[0]);
    for (const assumption of code.assumptions) {
      if (!this.dependents.has(assumption)) this.dependents.set(assumption, new Set());
      this.dependents.get(assumption)!.add(code);
    }
  }

  /** The code is not called again. Its activations may go on, so it still counts on what it did. */
  remove(code: CompiledCode): void {
    this.table.set(code.entry, null);
    this.freeEntries.push(code.entry);
    code.entry = 0;
  }

  /** Returns the code that counted on something, and forgets that it did. */
  takeDependents(assumption: Assumption): Set<CompiledCode> | undefined {
    const codes = this.dependents.get(assumption);
    this.dependents.delete(assumption);
    for (const code of codes ?? []) for (const other of code.assumptions) this.dependents.get(other)?.delete(code);
    return codes;
  }
}

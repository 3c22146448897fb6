import type { CompiledCode } from "./compiled-code.js";
import type { Assumption } from "./frontend/java-builder.js";

/** V8 keeps a copy of the table in each instance that imports it. This many entries in all take a few megabytes. */
const MAX_TABLE_COPIES = 150_000;

/** The compiled code that may be entered: its places in the function table, and what each piece counts on. */
export class CodeCache {
  readonly installed = new Set<CompiledCode>();
  private tableImporters = 0;
  private readonly freeEntries: number[] = [];
  private readonly dependents = new Map<Assumption, Set<CompiledCode>>();

  constructor(
    private readonly table: WebAssembly.Table,
    /** The machine, and the core module's functions. */
    private readonly imports: WebAssembly.ModuleImports,
  ) {}

  get canShareTable(): boolean {
    return this.tableImporters * this.table.length < MAX_TABLE_COPIES;
  }

  /** The module's one export is the code. */
  install(code: CompiledCode, wasm: Uint8Array<ArrayBuffer>, usesTable: boolean): void {
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(wasm), { vm: this.imports });
    this.installed.add(code);
    if (usesTable) this.tableImporters++;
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
    this.installed.delete(code);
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

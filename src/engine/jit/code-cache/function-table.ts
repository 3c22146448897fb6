import type { ModuleBuilder } from "../../../wasm/module-builder.js";

/**
 * V8 keeps a copy of the table in each instance that imports it, and never frees such an instance.
 * So only this many modules may, and fewer of those that have just a few functions. The rest call through the core module.
 */
const MAX_IMPORTERS = { small: 120, large: 240 };
const SMALL_MODULE = 8;
/** About 20 MB. */
const MAX_COPIED_ENTRIES = 1_000_000;

const GROWTH = 512;

/** The Wasm table through which every method is called, past the part that the core module fills. */
export class FunctionTable {
  private importers = 0;
  private readonly freeEntries: number[] = [];

  constructor(
    private readonly table: WebAssembly.Table,
    /** The machine, and the core module's functions. */
    private readonly imports: WebAssembly.ModuleImports,
  ) {}

  mayBeImportedBy(functions: number): boolean {
    const maxImporters = MAX_IMPORTERS[functions < SMALL_MODULE ? "small" : "large"];
    return this.importers < maxImporters && this.importers * this.table.length < MAX_COPIED_ENTRIES;
  }

  reserve(): number {
    if (this.freeEntries.length === 0) {
      const first = this.table.grow(Math.max(GROWTH, this.table.length >> 2));
      for (let entry = this.table.length - 1; entry >= first; entry--) this.freeEntries.push(entry);
    }
    return this.freeEntries.pop()!;
  }

  /** The module's exports go to the entries, in order. */
  fill(entries: readonly number[], module: ModuleBuilder): void {
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(module.encode()), { vm: this.imports });
    if (module.usesTable) this.importers++;
    entries.forEach((entry, index) => this.table.set(entry, exports[index]));
  }

  clear(entry: number): void {
    this.table.set(entry, null);
  }

  release(entry: number): void {
    this.clear(entry);
    this.freeEntries.push(entry);
  }
}

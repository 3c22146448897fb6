import type { InstalledCode } from "../engine/jit/code-cache/installed-code.js";
import type { Safepoint } from "../engine/jit/code-cache/stack-map-reader.js";
import type { Cause } from "../engine/jit/ir/node.js";
import type { Compilation, JitEvents } from "../engine/jit/jit-events.js";
import { HostError } from "../host/host-error.js";
import type { Host } from "../host/host.js";
import { MethodTrait } from "../memory/metadata-layout.js";
import type { VmOptions } from "./options.js";

/** `-XX:+PrintCompilation`, `-XX:+PrintDeoptimization` and `-XX:DumpWasm`. */
export class CompilationLog implements JitEvents {
  private readonly totals = new Map<Cause, number>();

  constructor(
    private readonly host: Host,
    private readonly options: VmOptions,
    private readonly uptimeMs: () => number,
  ) {}

  static isWanted({ flags }: VmOptions): boolean {
    return flags.PrintCompilation || flags.PrintDeoptimization || flags.DumpWasm !== "";
  }

  compiled(code: InstalledCode, wasm: () => Uint8Array): void {
    if (this.options.flags.PrintCompilation) this.print(code, code.isFromEarlierRun ? "from the cache" : "");
    if (this.options.flags.DumpWasm) this.dump(`${this.options.flags.DumpWasm}/${code.id}.wasm`, wasm());
  }

  skipped(code: Compilation, reason: string): void {
    if (this.options.flags.PrintCompilation) this.print(code, `COMPILE SKIPPED: ${reason}`);
  }

  deoptimized({ code, cause, position: { method, bci } }: Safepoint): void {
    if (!this.options.flags.PrintDeoptimization) return;
    this.totals.set(cause, (this.totals.get(cause) ?? 0) + 1);
    this.print(code, `deoptimised at ${method.holder.externalName}::${method.name} @ ${bci}: ${cause}`);
  }

  retired(code: Compilation): void {
    if (this.options.flags.PrintCompilation) this.print(code, "made not entrant");
  }

  vmEnded(): void {
    if (!this.options.flags.PrintDeoptimization) return;
    const totals = [...this.totals].sort(([, one], [, other]) => other - one);
    const lines = totals.map(([cause, count]) => `${String(count).padStart(9)} ${cause}\n`);
    this.host.print(this.options.flags.DisplayVMOutputToStderr ? 2 : 1, `Deoptimisations by cause:\n${lines.join("")}`);
  }

  /** As HotSpot prints it with `-XX:-TieredCompilation`. */
  private print({ id, method, loopBci }: Compilation, note = ""): void {
    const flags = [
      loopBci === null ? " " : "%",
      method.has(MethodTrait.synchronized) ? "s" : " ",
      method.has(MethodTrait.hasHandlers) ? "!" : " ",
    ];
    const name = `${method.holder.externalName}::${method.name}${loopBci === null ? "" : ` @ ${loopBci}`}`;
    const columns = `${String(Math.floor(this.uptimeMs())).padStart(7)} ${String(id).padStart(4)} ${flags.join("")}`;
    this.host.print(
      this.options.flags.DisplayVMOutputToStderr ? 2 : 1,
      `${columns}           ${name} (${method.code.bytecode.length} bytes)${note && `   ${note}`}\n`,
    );
  }

  private dump(path: string, wasm: Uint8Array): void {
    try {
      const file = this.host.files.open(path, { write: true, create: true, truncate: true });
      file.write(wasm);
      file.close();
    } catch (error) {
      if (!(error instanceof HostError)) throw error;
      this.host.print(2, `Cannot write ${path}: ${error.message}\n`);
    }
  }
}

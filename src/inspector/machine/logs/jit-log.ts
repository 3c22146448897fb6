import type { InlinedCall, InstalledCode } from "../../../engine/jit/code-cache/installed-code.js";
import type { Safepoint } from "../../../engine/jit/code-cache/stack-map-reader.js";
import type { Compilation, JitEvents, Retirement } from "../../../engine/jit/jit-events.js";
import { isProgramClass } from "../program-code.js";
import { methodLabel } from "../views/names.js";

interface Row {
  readonly code: Compilation;
  readonly inlined: readonly InlinedCall[];
  readonly wasm: Uint8Array;
  state: string;
  /** How often it has deoptimised at each safepoint. */
  readonly exits: Map<Safepoint, number>;
}

export const IN_USE = "in use";

const RETIREMENTS: Readonly<Record<Retirement, string>> = {
  trapped: "dropped: it deoptimised too often",
  invalidated: "dropped: an assumption broke",
};

/** What the JIT has compiled, and what became of it. */
export class JitLog implements JitEvents {
  readonly compilations = new Map<Compilation, Row>();

  constructor(private readonly announce: (what: string, isProgram: boolean) => void) {}

  compiled(code: InstalledCode, wasm: () => Uint8Array): void {
    this.compilations.set(code, { code, inlined: code.inlined, wasm: wasm().slice(), state: IN_USE, exits: new Map() });
    const what = `${code.loopBci === null ? "" : "a loop of "}${methodLabel(code.method)}`;
    this.announce(`after ${what} was compiled`, isProgramClass(code.method.holder));
  }

  skipped(code: Compilation, reason: string): void {
    this.compilations.set(code, {
      code,
      inlined: [],
      wasm: new Uint8Array(0),
      state: `not compiled: ${reason}`,
      exits: new Map(),
    });
  }

  deoptimized(safepoint: Safepoint): void {
    const { exits } = this.compilations.get(safepoint.code)!;
    exits.set(safepoint, (exits.get(safepoint) ?? 0) + 1);
  }

  retired(code: Compilation, reason: Retirement): void {
    this.compilations.get(code)!.state = RETIREMENTS[reason];
  }
}

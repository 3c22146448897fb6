import type { ClassEvents, ClassPhase } from "../../../classes/class-events.js";
import type { JavaClass } from "../../../classes/java-class.js";
import { Method } from "../../../classes/method.js";
import type { InlinedCall, InstalledCode } from "../../../engine/jit/code-cache/installed-code.js";
import type { Safepoint } from "../../../engine/jit/code-cache/stack-map-reader.js";
import type { Compilation, JitEvents, Retirement } from "../../../engine/jit/jit-events.js";
import type { Dependency } from "../../../engine/jit/vm-interface/symbols.js";
import type { Phrase } from "../../text/phrases.js";
import { isProgramClass } from "../program-code.js";
import { methodLabel, methodName, shortName } from "../views/names.js";
import type { Announce } from "./occurrences.js";

interface Row {
  readonly code: Compilation;
  readonly inlined: readonly InlinedCall[];
  readonly wasm: Uint8Array;
  state: Phrase;
  /** Why it was thrown away, if it was. */
  end?: Phrase;
  /** How often it has deoptimised at each safepoint. */
  readonly exits: Map<Safepoint, number>;
}

/** What the JIT has compiled, and what became of it. */
export class JitLog implements JitEvents, Partial<ClassEvents> {
  readonly compilations = new Map<Compilation, Row>();
  /** Code is invalidated while the overriding class is being prepared, and that class is announced next. */
  private readonly overridden: { row: Row; method: Method }[] = [];

  constructor(private readonly announce: Announce) {}

  compiled(code: InstalledCode, wasm: () => Uint8Array): void {
    const { id, method, loopBci, inlined } = code;
    this.compilations.set(code, { code, inlined, wasm: wasm().slice(), state: ["codeInUse"], exits: new Map() });
    const what: Phrase = [loopBci === null ? "methodCompiled" : "loopCompiled", methodLabel(method)];
    this.announce({ event: "compilation", what, isProgram: isProgramClass(method.holder), subject: id });
  }

  skipped(code: Compilation, reason: string): void {
    const state: Phrase = ["notCompiled", reason];
    this.compilations.set(code, { code, inlined: [], wasm: new Uint8Array(0), state, exits: new Map() });
  }

  deoptimized(safepoint: Safepoint): void {
    const { exits } = this.compilations.get(safepoint.code)!;
    exits.set(safepoint, (exits.get(safepoint) ?? 0) + 1);
  }

  retired(code: Compilation, _reason: Retirement, broken?: Dependency): void {
    const row = this.compilations.get(code)!;
    row.state = ["codeDropped"];
    if (broken instanceof Method) this.overridden.push({ row, method: broken });
    else if (typeof broken === "object") row.end = ["classUnusable", shortName(broken)];
    else row.end = [broken === undefined ? "trappedTooOften" : "callSiteChanged"];
  }

  classReached(type: JavaClass, phase: ClassPhase): void {
    if (phase !== "prepared") return;
    for (const { row, method } of this.overridden.splice(0))
      row.end = ["methodOverridden", shortName(type), methodName(method)];
  }
}

import type { Arena } from "../../../classes/arena.js";
import type { Field } from "../../../classes/field.js";
import type { JavaClass } from "../../../classes/java-class.js";
import type { Method } from "../../../classes/method.js";
import { SafepointRecord } from "../../../memory/frame-layout.js";
import type { MappedCode } from "../../../threads/stack-maps.js";
import { NumberReader } from "../../../wasm/number-reader.js";
import type { CompiledCode } from "../compiled-code.js";
import type { Compilation } from "../jit-events.js";
import type { Dependency } from "../vm-interface/symbols.js";
import { readSafepoint, type Safepoint } from "./stack-map-reader.js";

/** A symbol as it is in this run. */
export interface BoundSymbol {
  readonly member: JavaClass | Method | Field | null;
  readonly arena: Arena;
  /** What `Relocation.address` pushes. */
  readonly word: number;
  readonly highWord: number;
  /** The word is a root slot that was taken for this code. */
  readonly ownsRoot: boolean;
}

export interface InlinedCall {
  readonly method: Method;
  /** 1 for a call in the compiled method itself. */
  readonly depth: number;
}

/**
 * Compiled code's life: it waits for a module, is entered, is not entered any more while its frames go on,
 * and, if something that it counted on ceases to be true, must not run at all.
 */
export type CodeState = "waiting" | "in use" | "not entrant" | "invalid";

/** A compiled value that has been bound to this VM. Only the code cache changes it. */
export class InstalledCode implements Compilation, MappedCode {
  state: CodeState = "waiting";
  /** Its index in the function table, while it is in use. */
  entry = 0;
  wasFrozen = false;
  isFromEarlierRun = false;
  /** The safepoints at which frames of it can go on after they were unwound. */
  readonly resumable: Safepoint[] = [];
  private readonly safepoints = new Map<number, Safepoint>();

  constructor(
    readonly id: number,
    readonly method: Method,
    readonly compiled: CompiledCode,
    public symbols: readonly BoundSymbol[],
    readonly dependencies: ReadonlySet<Dependency>,
    /** The address of its first `SafepointRecord`, and its number in them. */
    readonly records: number,
    readonly number: number,
  ) {}

  get loopBci(): number | null {
    return this.compiled.loopBci;
  }

  /** Each call comes before those inside it. */
  get inlined(): InlinedCall[] {
    const { inlined } = this.compiled;
    return Array.from({ length: inlined.length / 2 }, (_, index) => ({
      method: this.symbols[inlined[2 * index]].member as Method,
      depth: inlined[2 * index + 1],
    }));
  }

  /** For code that is invalid: its frames will go on in these methods instead. */
  replaceMethods(replacements: ReadonlyMap<unknown, Method>): void {
    this.symbols = this.symbols.map((symbol) => ({
      ...symbol,
      member: replacements.get(symbol.member) ?? symbol.member,
    }));
    this.safepoints.clear();
  }

  stackMapAt(link: number): Safepoint {
    let safepoint = this.safepoints.get(link);
    if (safepoint) return safepoint;
    const table = new NumberReader(this.compiled.safepoints);
    for (let skipped = (2 * (link - this.records)) / SafepointRecord.end; skipped > 0; skipped--) table.next();
    this.safepoints.set(link, (safepoint = readSafepoint(this, link, table.next(), table.next())));
    return safepoint;
  }
}

import { lookupHash } from "../../../classes/linking/lookup-table.js";
import type { Method } from "../../../classes/method.js";
import { SafepointRecord } from "../../../memory/frame-layout.js";
import { Registers } from "../../../memory/globals.js";
import { load } from "../../../wasm/expression.js";
import type { FunctionBuilder } from "../../../wasm/function-builder.js";
import { ModuleBuilder } from "../../../wasm/module-builder.js";
import { NumberReader } from "../../../wasm/number-reader.js";
import { operator, ValueType } from "../../../wasm/operators.js";
import { METHOD_SIGNATURE, methodCode } from "../../linkage.js";
import { callEntry, callMethod } from "../../stubs/calls.js";
import { Relocation } from "../compiled-code.js";
import { compilationName } from "../jit-events.js";
import type { InstalledCode } from "./installed-code.js";
import type { Safepoint } from "./stack-map-reader.js";

/** A place in compiled code: in its instructions, and in its relocations. */
interface Cursor {
  readonly instruction: number;
  readonly relocation: number;
}

/**
 * Makes one module of some compiled code. It exports a function for each of `codes`, then one for each of `resumptions`,
 * which goes on from that call with `Registers.result`. Each code has been given its entry.
 */
export function linkModule(
  codes: readonly InstalledCode[],
  resumptions: readonly Safepoint[],
  mayUseTable: boolean,
): ModuleBuilder {
  const module = new ModuleBuilder();
  const functions = [...codes, ...resumptions.map(({ code }) => code)].map((code, index) => {
    const f = module.define(methodCode(compilationName(code)), String(index));
    for (const type of code.compiled.localTypes) f.localTypes.push(type as ValueType);
    return f;
  });
  const neighbours = new Map<unknown, Neighbour>();
  codes.forEach(
    ({ method, loopBci, entry }, index) => loopBci === null && neighbours.set(method, { entry, f: functions[index] }),
  );
  functions.forEach((f, index) => {
    const resumed = index < codes.length ? null : resumptions[index - codes.length];
    // A resumption may outlive all the code of its module, so it has no neighbours.
    const linker = new FunctionLinker(f, resumed?.code ?? codes[index], resumed ? new Map() : neighbours, mayUseTable);
    if (resumed) linker.resumeAt(resumed);
    else linker.copy({ instruction: 0, relocation: 0 }, []);
    f.unreachable();
  });
  return module;
}

/** A method whose code is in the same module, and so can be called directly for as long as that is its entry. */
interface Neighbour {
  readonly entry: number;
  readonly f: FunctionBuilder;
}

class FunctionLinker {
  constructor(
    private readonly f: FunctionBuilder,
    private readonly code: InstalledCode,
    private readonly neighbours: ReadonlyMap<unknown, Neighbour>,
    private readonly mayUseTable: boolean,
  ) {}

  /**
   * No local lives across a call, so the code after one needs only the same blocks around it. A loop that it is in becomes
   * a plain block too, and the whole loop follows that: a branch to the loop's start then leads to the right place.
   */
  resumeAt({ link }: Safepoint): void {
    const relocations = new NumberReader(this.code.compiled.relocations);
    const loops: Cursor[] = [];
    let lastLink = 0;
    for (let instruction = 0; ;) {
      instruction += relocations.next();
      const [kind, operand] = [relocations.next(), relocations.next()];
      const here = { instruction, relocation: relocations.at };
      if (kind === Relocation.loopStart) loops.push(here);
      else if (kind === Relocation.loopEnd) loops.pop();
      else if (kind === Relocation.link) lastLink = this.linkOf(operand);
      else if (kind === Relocation.returned && lastLink === link) {
        for (let depth = 0; depth < operand; depth++) this.f.open("block");
        this.f.push(load(Registers.result, 0, "i64.load"));
        return this.copy(here, loops);
      }
    }
  }

  /** Copies up to the function's end. `enclosing` is the starts of the loops around `start`; if null, it copies just one loop. */
  copy(start: Cursor, enclosing: Cursor[] | null): void {
    const { instructions } = this.code.compiled;
    const relocations = new NumberReader(this.code.compiled.relocations, start.relocation);
    let at = start.instruction;
    for (let openLoops = 0; !relocations.isAtEnd;) {
      this.f.code.appendPart(instructions, at, (at += relocations.next()));
      const kind = relocations.next();
      const operand = relocations.next();
      if (kind === Relocation.loopStart) openLoops++;
      else if (kind !== Relocation.loopEnd) this.relocate(kind, operand);
      else if (openLoops > 0) openLoops--;
      else if (enclosing) this.copy(enclosing.pop()!, null);
      else return;
    }
    this.f.code.appendPart(instructions, at, instructions.length);
  }

  private relocate(kind: number, operand: number): void {
    const { f } = this;
    const { symbols, compiled } = this.code;
    switch (kind) {
      case Relocation.address:
        return f.constant(ValueType.i32, symbols[operand].word);
      case Relocation.lookupHash:
        return f.constant(ValueType.i32, lookupHash(symbols[operand].word));
      case Relocation.datum64:
        return f.constant(
          ValueType.i64,
          (BigInt(symbols[operand].highWord) << 32n) | BigInt(symbols[operand].word >>> 0),
        );
      case Relocation.link:
        return f.constant(ValueType.i32, this.linkOf(operand));
      case Relocation.callee:
        return f.calleeIndex(compiled.callees[operand]);
      case Relocation.invoke:
        return this.invoke(operand === 0 ? null : (symbols[operand - 1].member as Method));
      case Relocation.hint:
        return f.hint(operand === 1);
    }
  }

  /** The callee's `fp`, its method and its entry are on Wasm's stack. */
  private invoke(method: Method | null): void {
    const { f } = this;
    const neighbour = this.neighbours.get(method);
    if (!neighbour) return this.mayUseTable ? f.callIndirectWithStack(METHOD_SIGNATURE) : f.callWithStack(callEntry);
    f.push(neighbour.entry);
    f.operator(operator("i32.sub"));
    f.hint(false);
    f.ifWithStack(
      METHOD_SIGNATURE,
      () => f.callWithStack(callMethod),
      () => f.callWithStack(neighbour.f.self),
    );
  }

  private linkOf(safepoint: number): number {
    return this.code.records + safepoint * SafepointRecord.end;
  }
}

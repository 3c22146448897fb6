import type { JavaClass } from "../../../classes/java-class.js";
import type { MethodArea } from "../../../classes/method-area.js";
import { Method } from "../../../classes/method.js";
import { SafepointRecord } from "../../../memory/frame-layout.js";
import { MethodRecord } from "../../../memory/metadata-layout.js";
import { FrameWalker } from "../../../threads/frames.js";
import type { JavaThread } from "../../../threads/java-thread.js";
import type { Scheduler } from "../../../threads/scheduler.js";
import type { MappedCode } from "../../../threads/stack-maps.js";
import { intrinsicIndexOf } from "../../intrinsics/intrinsics.js";
import { Entry } from "../../linkage.js";
import type { CompiledCode } from "../compiled-code.js";
import type { Binding, Dependency } from "../vm-interface/symbols.js";
import { CodeRecords } from "./code-records.js";
import type { FunctionTable } from "./function-table.js";
import type { CodeState, InstalledCode } from "./installed-code.js";
import { linkModule } from "./linker.js";
import type { Safepoint } from "./stack-map-reader.js";

/** The stacks are searched for frames of retired code whenever there is this much more of it. */
const RETIRED_PER_SWEEP = 32;

/** Owns compiled code for its whole life: its module, the methods' entries, what it counts on, and its freeing. */
export class CodeCache {
  private readonly records: CodeRecords;
  /** All code that has not been freed. */
  private readonly codes = new Set<InstalledCode>();
  private readonly dependents = new Map<Dependency, Set<InstalledCode>>();
  /**
   * Code calls a neighbour directly while the method's entry is the number that the neighbour had. So a module's entries
   * are given to no other code until all of its own has been freed.
   */
  private readonly modules = new Map<InstalledCode, { readonly entries: readonly number[]; unfreed: number }>();
  private waiting: InstalledCode[] = [];
  private waitingResumptions: Safepoint[] = [];
  private retirementsSinceSweep = 0;
  private isInterpretedOnly: ((method: Method) => boolean) | null = null;

  constructor(
    private readonly area: MethodArea,
    private readonly scheduler: Scheduler,
    private readonly table: FunctionTable,
  ) {
    this.records = new CodeRecords(area, scheduler.stackMaps);
  }

  get waitingCount(): number {
    return this.waiting.length;
  }

  /** The code waits for `link`, so that many methods share a module. */
  add(id: number, compiled: CompiledCode, binding: Binding): InstalledCode {
    const code = this.records.create(id, compiled, binding);
    this.codes.add(code);
    this.waiting.push(code);
    for (const dependency of code.dependencies)
      (this.dependents.get(dependency) ?? this.dependents.set(dependency, new Set()).get(dependency)!).add(code);
    return code;
  }

  /** Lets frames that were unwound at this call go on in compiled code, after the next `link`. */
  addResumption(safepoint: Safepoint): void {
    this.waitingResumptions.push(safepoint);
  }

  /** Puts all that waits into one module, and into use. Returns that code. */
  link(): InstalledCode[] {
    const { table } = this;
    const codes = this.waiting.filter(({ state }) => state === "waiting");
    const resumptions = this.waitingResumptions.filter(({ code }) => this.mayRun(code));
    this.waiting = [];
    this.waitingResumptions = [];
    const entries = [...codes, ...resumptions].map(() => table.reserve());
    if (entries.length === 0) return codes;
    codes.forEach((code, index) => (code.entry = entries[index]));
    table.fill(entries, linkModule(codes, resumptions, table.mayBeImportedBy(entries.length)));
    const module = { entries: entries.slice(0, codes.length), unfreed: codes.length };
    for (const code of codes) {
      this.modules.set(code, module);
      code.state = "in use";
      this.enter(code);
    }
    resumptions.forEach((safepoint, index) => {
      this.area.memory.setWord(safepoint.link + SafepointRecord.resumeEntry, entries[codes.length + index]);
      safepoint.code.resumable.push(safepoint);
    });
    return codes;
  }

  /** Makes code that is in use its method's entry, unless it is a loop's. Returns the entry, or 0 if a debugger forbids it. */
  enter(code: InstalledCode): number {
    if (!this.mayRun(code)) return 0;
    if (code.loopBci === null) code.method.setWord(MethodRecord.entry, code.entry);
    return code.entry;
  }

  /** The code is not entered again. Its frames may go on, so it still counts on what it did. */
  retire(code: InstalledCode): void {
    this.closeEntries(code);
    if (code.entry !== 0) this.table.clear(code.entry);
    code.entry = 0;
    code.state = "not entrant";
    this.retirementsSinceSweep++;
  }

  /** Makes the code that passes a test count on something, for the `invalidate` that follows. */
  addDependents(dependency: Dependency, test: (code: InstalledCode) => boolean): void {
    const added = [...this.codes].filter((code) => code.state !== "invalid" && test(code));
    this.dependents.set(dependency, new Set([...(this.dependents.get(dependency) ?? []), ...added]));
  }

  /** Retires the code that counted on something. Returns it with the state that it had. */
  invalidate(dependency: Dependency): { code: InstalledCode; was: CodeState }[] {
    const codes = [...(this.dependents.get(dependency) ?? [])];
    this.dependents.delete(dependency);
    return codes.map((code) => {
      const was = code.state;
      if (was !== "not entrant") this.retire(code);
      code.state = "invalid";
      this.forgetDependencies(code);
      return { code, was };
    });
  }

  /** Whether the thread has a frame of code that is no longer right. */
  runsInvalidCode(thread: JavaThread): boolean {
    for (const code of this.codesOnStackOf(thread)) if ((code as InstalledCode).state === "invalid") return true;
    return false;
  }

  /** While every stack is unwound: these methods must be interpreted. Code that has one in it is kept for when that is over. */
  interpretOnly(isInterpretedOnly: ((method: Method) => boolean) | null): void {
    this.isInterpretedOnly = isInterpretedOnly;
    for (const code of this.codes) if (code.state === "in use" && !this.mayRun(code)) this.closeEntries(code);
  }

  mayCompile(method: Method): boolean {
    return !method.isObsolete && !this.isInterpretedOnly?.(method);
  }

  /** Frees the retired code that has no frame left, if there is enough of it. The stacks must be fit to walk. */
  sweep(): void {
    if (this.retirementsSinceSweep < RETIRED_PER_SWEEP) return;
    this.retirementsSinceSweep = 0;
    const active = new Set([...this.scheduler.threads.values()].flatMap((thread) => [...this.codesOnStackOf(thread)]));
    for (const code of this.codes)
      if (code.state !== "waiting" && code.entry === 0 && !code.wasFrozen && !active.has(code)) this.free(code);
  }

  /** The classes are being unloaded, so none of their methods has a frame. Their code has been invalidated. */
  freeCodeOf(types: ReadonlySet<JavaClass>): void {
    for (const code of this.codes) if (types.has(code.method.holder)) this.free(code);
  }

  private mayRun(code: InstalledCode): boolean {
    if (code.state !== "in use") return false;
    if (!this.isInterpretedOnly) return true;
    const intrinsics = code.symbols.flatMap(({ member }) =>
      member instanceof Method && intrinsicIndexOf(member) >= 0 ? { method: member } : [],
    );
    return [code, ...code.inlined, ...intrinsics].every(({ method }) => this.mayCompile(method));
  }

  private closeEntries(code: InstalledCode): void {
    const { memory } = this.area;
    if (code.loopBci === null && code.entry !== 0 && code.method.word(MethodRecord.entry) === code.entry)
      code.method.setWord(MethodRecord.entry, Entry.interpret);
    for (const safepoint of code.resumable.splice(0)) {
      this.table.release(memory.word(safepoint.link + SafepointRecord.resumeEntry));
      memory.setWord(safepoint.link + SafepointRecord.resumeEntry, 0);
      safepoint.interpretedReturns = 0;
    }
  }

  private free(code: InstalledCode): void {
    this.forgetDependencies(code);
    this.codes.delete(code);
    this.records.free(code);
    const module = this.modules.get(code);
    this.modules.delete(code);
    if (module && --module.unfreed === 0) for (const entry of module.entries) this.table.release(entry);
  }

  private forgetDependencies(code: InstalledCode): void {
    for (const dependency of code.dependencies) {
      const codes = this.dependents.get(dependency);
      if (codes?.delete(code) && codes.size === 0) this.dependents.delete(dependency);
    }
  }

  private codesOnStackOf(thread: JavaThread): Set<MappedCode> {
    const codes = new Set<MappedCode>();
    if (thread.nativeMethodStack.length === 0) return codes;
    for (const frames = new FrameWalker(this.area, this.scheduler.stackMaps, thread.stack.top); frames.nextFrame();)
      if (frames.stackMap) codes.add(frames.stackMap.code);
    return codes;
  }
}

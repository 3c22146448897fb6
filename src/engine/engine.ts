import type { JavaClass } from "../classes/java-class.js";
import { addToLookup, clearLookup } from "../classes/linking/lookup-table.js";
import { type CallOrigin, commonSelection, selectMethod } from "../classes/linking/selection.js";
import type { MethodArea } from "../classes/method-area.js";
import type { Method } from "../classes/method.js";
import { constantIndex, instructionLength } from "../classfile/bytecode.js";
import type { ClassFile } from "../classfile/class-file.js";
import { Op } from "../classfile/opcodes.js";
import type { Routine } from "../control/routine.js";
import type { Host } from "../host/host.js";
import { InterpreterGlobals, LibraryGlobals } from "../memory/globals.js";
import type { AddressRange } from "../memory/memory.js";
import type { NativeMemory } from "../memory/native-memory.js";
import { MethodRecord } from "../memory/metadata-layout.js";
import type { FrameWalker } from "../threads/frames.js";
import type { JavaThread } from "../threads/java-thread.js";
import type { Monitors } from "../threads/monitors.js";
import type { Executor as SchedulerExecutor, Scheduler } from "../threads/scheduler.js";
import { INSTRUCTIONS } from "./instructions/instruction-set.js";
import { intrinsicImports, INTRINSICS } from "./intrinsics/intrinsics.js";
import { FunctionTable } from "./jit/code-cache/function-table.js";
import { Jit, type JitSettings } from "./jit/jit.js";
import { Entry, type Imports, type Service, STUB_COUNT } from "./linkage.js";
import { Driver } from "./runtime/driver.js";
import { Executor } from "./runtime/executor.js";
import { foreignAccessImports } from "./runtime/foreign-accesses.js";
import { ForeignFrames } from "./runtime/foreign-frames.js";
import { MethodPreparation } from "./runtime/method-preparation.js";
import { NativeCalls, type NativeFunction } from "./runtime/native-calls.js";
import { plainFormOf } from "./runtime/plain-quickening.js";
import { forgetRuns } from "./runtime/profile-reset.js";
import { Quickening } from "./runtime/quickening.js";
import { Redefinition } from "./runtime/redefinition.js";
import { Services } from "./runtime/services.js";
import { Throwables } from "./runtime/throwables.js";
import type { StepObserver } from "./stepping.js";
import type { CoreEntries } from "./stubs/calls.js";

export interface EngineSettings extends JitSettings {
  /** What `buildCoreModule` made. */
  readonly core: WebAssembly.Module;
  readonly host: Host;
  readonly nativeMemory: NativeMemory;
  findNative(method: Method): NativeFunction | undefined;
}

/** The fields that generated code reads, by the global that holds each one's offset. */
const FIELD_OFFSETS = [
  [LibraryGlobals.referentOffset, "java/lang/ref/Reference", "referent"],
  [LibraryGlobals.handleFormOffset, "java/lang/invoke/MethodHandle", "form"],
  [LibraryGlobals.formEntryOffset, "java/lang/invoke/LambdaForm", "vmentry"],
  [LibraryGlobals.memberTargetOffset, "java/lang/invoke/MemberName", "vmTarget"],
] as const;

/** The execution engine: the core module, the runtime that it calls, and the JIT. */
export class Engine implements SchedulerExecutor {
  readonly jit: Jit;
  readonly foreignFrames: ForeignFrames;
  private readonly throwables: Throwables;
  private readonly driver: Driver;
  private readonly executor: Executor;
  private readonly quickening: Quickening;
  private readonly preparation: MethodPreparation;
  private readonly services: Services;
  private readonly natives: NativeCalls;

  constructor(
    private readonly area: MethodArea,
    private readonly scheduler: Scheduler,
    monitors: Monitors,
    settings: EngineSettings,
  ) {
    const { memory } = area;
    this.throwables = new Throwables(area, scheduler);
    const driver = (this.driver = new Driver(area, scheduler, this.throwables));
    const table = new WebAssembly.Table({ element: "anyfunc", initial: STUB_COUNT + INTRINSICS.length });
    const linkable: WebAssembly.ModuleImports = {};
    const jit = (this.jit = new Jit(area, scheduler, new FunctionTable(table, linkable), settings, {
      prepare: (method) => this.preparation.prepare(method, 0),
      quicken: (method, bci) => this.quickening.resolveQuietly(method, bci),
      unwindSoon: () => (driver.mustUnwind = true),
      throwOutOfMemory: () => this.throwables.throwLastResort(),
    }));
    const natives = (this.natives = new NativeCalls(area, scheduler, monitors, driver));
    this.executor = new Executor(area, scheduler, driver, (top) => jit.returnedToUnwound(top));
    this.foreignFrames = new ForeignFrames(memory, scheduler, driver, this.executor);
    this.quickening = new Quickening(area, (type) => jit.invalidateDependents(type));
    this.preparation = new MethodPreparation(area, natives, (method) => settings.findNative(method));
    const services = (this.services = new Services(area, scheduler, monitors, driver, this.quickening, jit));

    const imports: Record<keyof typeof Imports, (first: number, second: number) => unknown> = {
      prepare: (fp, method) =>
        this.beforeFrame(fp, method, (callee) =>
          callee.word(MethodRecord.bytecode) === 0 ? this.preparation.prepare(callee, fp) : jit.calledAgain(callee),
        ),
      callNative: (fp, method) => natives.call(fp, method),
      stackLimit: (fp, method) => this.executor.stackLimit(fp, area.methodAt(method)),
      learnSelection: (fp, method) => this.beforeFrame(fp, method, (resolved) => this.learnSelection(fp, resolved)),
      serve: (top, service) => services.serve(top, service as Service),
      unpack: (fp, link) => jit.deoptimize(fp, link),
      learnSubtype: (subtype, supertype) => services.learnSubtype(area.classAt(subtype), area.classAt(supertype)),
      releaseContended: (object) => monitors.release(object >>> 0),
      remainder: (dividend, divisor) => dividend % divisor,
    };
    const machine = {
      ...imports,
      ...foreignAccessImports(memory, settings.nativeMemory, () => scheduler.noteMemoryFault()),
      ...intrinsicImports(memory, settings.host, monitors),
      memory: memory.wasm,
      table,
    };
    const { exports } = new WebAssembly.Instance(settings.core, { vm: machine });
    driver.core = exports as unknown as CoreEntries;
    Object.assign(linkable, machine, exports);
    INSTRUCTIONS.forEach(({ length }, opcode) => (memory.u8[InterpreterGlobals.instructionLengths + opcode] = length));
  }

  observeSteps(observer: StepObserver | undefined): void {
    for (const part of [this.driver, this.natives, this.services, this.preparation]) part.observer = observer;
    // The time that a program stands still for must not change how it runs.
    this.jit.thresholds.isFixed = observer !== undefined && !observer.atThrow;
    this.area.memory.setWord(InterpreterGlobals.isRetry, 0);
  }

  /** Finds the fields of the library that generated code reads. */
  bindLibrary(): void {
    for (const [global, className, field] of FIELD_OFFSETS)
      this.area.memory.setWord(global, this.area.bootClass(className).field(field).offset);
  }

  /** Makes the engine's memory fit for a snapshot, and says where it is. Nothing may have been compiled. */
  save(): AddressRange[] {
    for (const type of this.area.allClasses()) type.methods.forEach(forgetRuns);
    this.area.polymorphicMethods.forEach(forgetRuns);
    return this.preparation.ranges;
  }

  /**
   * For a checkpoint, while every stack is unwound. During `save`, no method's entry leads to compiled code or to a native
   * function, which are this VM's own. The profiles stay.
   */
  withoutBindings<Result>(save: (ranges: AddressRange[]) => Result): Result {
    const methods = [...this.area.allClasses().flatMap((type) => type.methods), ...this.area.polymorphicMethods];
    const entries = methods.map((method) => method.word(MethodRecord.entry));
    for (const [index, method] of methods.entries()) {
      if (method.isNative) method.setWord(MethodRecord.entry, Entry.firstCall);
      else if (entries[index] >= STUB_COUNT + INTRINSICS.length) method.setWord(MethodRecord.entry, Entry.interpret);
    }
    try {
      return save(this.preparation.ranges);
    } finally {
      methods.forEach((method, index) => method.setWord(MethodRecord.entry, entries[index]));
    }
  }

  /** For a snapshot: does what the method's first call would, as far as no program can tell. */
  resolveAhead(method: Method): void {
    if (method.word(MethodRecord.bytecode) === 0) this.preparation.prepare(method, 0);
    const { bytecode } = method.code;
    for (let bci = 0; bci < bytecode.length; bci += instructionLength(bytecode, bci))
      if (plainFormOf(method, method.word(MethodRecord.bytecode) + bci)) this.quickening.resolveQuietly(method, bci);
  }

  preallocateErrors(): Routine {
    return this.throwables.preallocate();
  }

  run(thread: JavaThread): void {
    this.executor.run(thread);
  }

  switchingFrom(): void {
    this.quickening.undoProvisional();
  }

  initializationEnded(type: JavaClass): void {
    this.quickening.initializationEnded(type);
  }

  classesUnloading(types: ReadonlySet<JavaClass>): void {
    this.jit.classesUnloading(types);
    for (const type of types) this.preparation.release(type);
    for (const type of this.area.allClasses()) clearLookup(type);
  }

  redefine(files: ReadonlyMap<JavaClass, ClassFile>, frozenStacks: readonly FrameWalker[]): void {
    this.quickening.undoProvisional();
    new Redefinition(this.area, this.scheduler, this.jit, this.preparation).install(files, frozenStacks);
  }

  private learnSelection(fp: number, resolved: Method): void {
    const { area } = this;
    const receiver = area.classOfObject(area.memory.word(fp));
    const common = commonSelection(receiver, resolved);
    if (common) addToLookup(receiver, resolved.address, common.address);
    area.memory.setWord(
      InterpreterGlobals.operand0,
      (common ?? selectMethod(receiver, resolved, this.originOfCall(fp))).address,
    );
  }

  private originOfCall(fp: number): CallOrigin {
    const { scheduler } = this;
    scheduler.current.stack.top = fp;
    const caller = scheduler.framesOf(scheduler.current);
    const bytecode = caller.next() && caller.method.info.code?.bytecode;
    if (!bytecode) return "other";
    const opcode = bytecode[caller.bci];
    if (opcode !== Op.invokestatic) return opcode === Op.invokeinterface ? "invokeinterface" : "invokevirtual";
    // These two are the only static methods that select.
    const { name } = caller.method.file.pool.member(constantIndex(bytecode, caller.bci));
    return name === "linkToVirtual" ? name : "linkToInterface";
  }

  /** Does something for a call whose arguments are at `fp` but whose frame is not made yet. If it throws, the call does. */
  private beforeFrame(fp: number, record: number, action: (method: Method) => void): void {
    const method = this.area.methodAt(record);
    try {
      action(method);
    } catch (error) {
      const thread = this.scheduler.current;
      thread.stack.top = fp;
      this.driver.start(this.driver.failure(error), method, fp, thread.handles.length);
      this.driver.unwindIfNeeded("return", fp);
    }
  }
}

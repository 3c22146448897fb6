import type { ProgramCache } from "../cache/program-cache.js";
import type { JavaClass } from "../classes/java-class.js";
import { MethodArea } from "../classes/method-area.js";
import type { Method } from "../classes/method.js";
import { type Handle, Thrown } from "../classes/objects/handle.js";
import type { Objects } from "../classes/objects/objects.js";
import type { ClassFile } from "../classfile/class-file.js";
import { externalName } from "../classfile/descriptors.js";
import { JavaError } from "../control/java-error.js";
import type { Routine } from "../control/routine.js";
import { Engine } from "../engine/engine.js";
import { EventChannel, type VmEvents } from "../engine/events.js";
import type { NativeFunction } from "../engine/runtime/native-calls.js";
import { collectionLines, HEAP_START_LINE } from "../heap/gc-log.js";
import { type CollectionReport, Heap } from "../heap/heap.js";
import type { RootSet } from "../heap/roots.js";
import type { Host } from "../host/host.js";
import { RuntimeImage } from "../host/runtime-image.js";
import { Jni } from "../jni/jni.js";
import { HEAP_START, MB, METADATA_START, STOP_MAP, VECTOR, WASM_PAGE } from "../memory/address-map.js";
import { Allocator } from "../memory/allocator.js";
import { Memory } from "../memory/memory.js";
import { NativeMemory } from "../memory/native-memory.js";
import { alignUp } from "../memory/record.js";
import type { NativeEnv } from "../natives/env.js";
import { reportUncaught } from "../natives/java/lang/thread-lifecycle.js";
import { findNative } from "../natives/registry.js";
import { Doors } from "../serviceability/doors.js";
import { loadAgentsOfOptions } from "../serviceability/instrument/agent-loading.js";
import { Agents } from "../serviceability/instrument/agents.js";
import { JdwpAgent } from "../serviceability/jdwp/jdwp-agent.js";
import { findToolNative } from "../serviceability/natives.js";
import { readBacktrace } from "../threads/backtrace.js";
import { Continuations } from "../threads/continuations.js";
import type { FrameWalker } from "../threads/frames.js";
import type { JavaThread } from "../threads/java-thread.js";
import { Monitors } from "../threads/monitors.js";
import { Scheduler } from "../threads/scheduler.js";
import { VirtualWaiters } from "../threads/virtual-waiters.js";
import { describeReferences, runAttached, shutDown, startJavaBase, startModuleSystem } from "./boot.js";
import { type CheckpointState, resumeCheckpoint } from "./checkpoint/checkpoint.js";
import { ClassServices } from "./class-services.js";
import { CompilationLog } from "./compilation-log.js";
import { Log } from "./log.js";
import type { VmOptions } from "./options.js";
import { ImmediateExit } from "./out-of-memory.js";
import { VmRoots } from "./roots.js";
import { finishRestoring } from "./snapshot/restore.js";
import type { Snapshot, SnapshotState } from "./snapshot/snapshot.js";

/** From this size on, large pages save more in page faults than it costs to ask for them. */
const LARGE_EDEN = 48 * MB;

/** How a program that holds a VM takes part in it. */
export interface Embedder {
  classLoaded?(type: JavaClass): void;
  /** Comes before JNI, for a native method outside the library. */
  findNative?(method: Method): NativeFunction | undefined;
  /** The references that it holds. See `RootSet`. */
  readonly roots?: Pick<RootSet, "updateStrong" | "updateWeak">;
}

export interface VmParts {
  readonly host: Host;
  readonly options: VmOptions;
  /** What `buildCoreModule` made. */
  readonly core: WebAssembly.Module;
  /** Takes the place of boot. Unless it is a checkpoint, it must be of one of `variantsFor` these options, and one that `suits` them. */
  readonly snapshot?: Snapshot<SnapshotState | CheckpointState>;
  /** What earlier runs of the program have left. The VM closes it when it ends. */
  readonly cache?: ProgramCache;
  /** For a caller that has reserved one ahead of time. */
  readonly newMemory?: () => Memory;
  readonly embedder?: Embedder;
  /** For a VM that is to become a snapshot, and so compiles nothing: sees each native method as it is bound. */
  readonly intercept?: (method: Method, code: NativeFunction | undefined) => NativeFunction | undefined;
  /** For a snapshot too: `main` runs before the module system has started. */
  readonly stopsBeforeModules?: boolean;
}

/** One Java Virtual Machine: its parts, wired together. */
export class Vm implements NativeEnv {
  readonly host: Host;
  readonly options: VmOptions;
  readonly started: NativeEnv["started"];
  readonly log: Log;
  readonly image: RuntimeImage;
  readonly memory: Memory;
  readonly heap: Heap;
  readonly offHeap: Allocator;
  readonly nativeMemory: NativeMemory;
  readonly area: MethodArea;
  readonly objects: Objects;
  readonly scheduler: Scheduler;
  readonly continuations: Continuations;
  readonly monitors: Monitors;
  readonly engine: Engine;
  readonly embedder: Embedder;
  readonly jni = new Jni(this);

  private readonly states = new Map<unknown, unknown>();
  private readonly channel = new EventChannel();

  private hasLargePages = false;
  private readonly stopsBeforeModules: boolean;
  private readonly restored: SnapshotState | CheckpointState | undefined;

  constructor({
    host,
    options,
    core,
    snapshot,
    newMemory,
    cache,
    embedder = {},
    intercept,
    stopsBeforeModules,
  }: VmParts) {
    const { offHeap = Infinity, metadata = Infinity, threads = Infinity } = options.limits ?? {};
    const isDebugged = options.isDebugged ?? options.jdwp !== undefined;
    this.embedder = embedder;
    const memory = (this.memory = snapshot?.memory ?? newMemory?.() ?? new Memory());
    this.restored = snapshot?.state;
    this.stopsBeforeModules = stopsBeforeModules ?? false;
    this.host = host;
    this.options = options;
    this.nativeMemory = new NativeMemory(memory, host.foreignCode);
    this.started = { monotonicMs: host.monotonicMs(), epochMs: host.epochMs() };
    this.log = new Log(host, options.logs, () => this.uptimeMs());
    this.image = new RuntimeImage(host, options.javaHome);
    const release = (start: number, end: number) => this.releasePages(start, end);
    this.heap = new Heap(memory, options.heap, new VmRoots(this), {
      now: () => this.uptimeMs(),
      collected: (report) => this.collected(report),
      release,
    });
    this.offHeap = new Allocator(
      memory,
      this.heap.end,
      Math.min(this.heap.end + offHeap, memory.buffer.byteLength - VECTOR),
      release,
    );
    this.area = new MethodArea(
      memory,
      new Allocator(memory, METADATA_START, Math.min(METADATA_START + metadata, STOP_MAP), release),
      this.heap,
      new ClassServices(this, cache),
      snapshot?.state.area,
    );
    this.objects = this.area.objects;
    this.scheduler = new Scheduler(this.area, host, threads);
    this.continuations = new Continuations(this.area, this.scheduler);
    this.monitors = new Monitors(
      memory,
      this.scheduler,
      new VirtualWaiters(this.area, this.scheduler, this.continuations),
    );
    this.engine = this.scheduler.executor = new Engine(this.area, this.scheduler, this.monitors, {
      ...options,
      compileThresholdScaling: options.flags.CompileThresholdScaling,
      printIr: options.flags.PrintIR || null,
      verifyIr: options.flags.VerifyIR,
      omitStackTraceInFastThrow: options.flags.OmitStackTraceInFastThrow && !isDebugged,
      isDebugged,
      core,
      host,
      nativeMemory: this.nativeMemory,
      execution: intercept ? "interpreted" : options.execution,
      findNative: (declared) => {
        const method = this.state(Agents).wrapperOf(declared) ?? declared;
        const code =
          findToolNative(this, method) ??
          (method.holder.loader.isPrivileged
            ? (findNative(this, method) ?? this.jni.libraryFunction(method))
            : (embedder.findNative?.(method) ?? this.jni.nativeFunction(method)));
        return intercept ? intercept(method, code) : code;
      },
      uptimeMs: () => this.uptimeMs(),
      print: (text) => host.print(options.flags.DisplayVMOutputToStderr ? 2 : 1, text),
    });
    for (const part of [this.area, this.heap, this.scheduler, this.engine.jit]) part.events = this.channel.listeners;
  }

  /** Boots the library, runs `main` on the main thread, shuts down, and gives the exit status. */
  async run(main: (env: NativeEnv) => Routine<number>): Promise<number> {
    const { host, options } = this;
    const log = CompilationLog.isWanted(options) ? new CompilationLog(host, options, () => this.uptimeMs()) : undefined;
    if (log) this.subscribe(log);
    this.log.write(HEAP_START_LINE);
    const doors = this.state(Doors);
    this.scheduler.start(0, false, this.options.stackSize, () => this.mainThread(main));
    const status = await this.scheduler.run().catch((error: unknown) => {
      if (error instanceof ImmediateExit) return error.status;
      throw error;
    });
    doors.close();
    log?.vmEnded();
    this.area.services.cache?.close();
    return status;
  }

  subscribe(subscriber: Partial<VmEvents>): void {
    this.channel.subscribe(subscriber);
  }

  get thread(): JavaThread {
    return this.scheduler.current;
  }

  frames(): FrameWalker {
    return this.scheduler.framesOf(this.thread);
  }

  waitFor<Result>(promise: Promise<Result>): Routine<Result> {
    return this.scheduler.waitFor(promise);
  }

  state<State>(type: new (env: NativeEnv) => State): State {
    if (!this.states.has(type)) this.states.set(type, new type(this));
    return this.states.get(type) as State;
  }

  callSiteChanged(callSite: Handle): void {
    this.engine.jit.callSiteChanged(callSite.address);
  }

  runAttached(group: Handle, name: string | null, body: Routine): Routine {
    return runAttached(this, group, name, body);
  }

  compilationMs(): number {
    return this.engine.jit.totalMs;
  }

  redefine(files: ReadonlyMap<JavaClass, ClassFile>): void {
    this.engine.redefine(files, this.continuations.frozenStacks());
  }

  uptimeMs(): number {
    return this.host.monotonicMs() - this.started.monotonicMs;
  }

  private *mainThread(main: (env: NativeEnv) => Routine<number>): Routine {
    const { jdwp } = this.options;
    const debugAgent = jdwp && new JdwpAgent(this, this.engine, jdwp);
    if (!(yield* this.boot())) return yield* this.scheduler.halt(1);
    let status = 1;
    try {
      yield* this.state(Doors).open();
      if (debugAgent) yield* debugAgent.start();
      if (!(yield* loadAgentsOfOptions(this, this.options.javaAgents))) return yield* this.scheduler.halt(1);
      status = yield* main(this);
    } catch (error) {
      yield* reportUncaught(this, error);
    }
    try {
      yield* shutDown(this);
    } catch (error) {
      // With the heap full there may be no way to shut down in order. HotSpot, too, then just exits.
      if (!(error instanceof Thrown || error instanceof JavaError)) throw error;
    }
    yield* this.scheduler.halt(status);
  }

  private *boot(): Routine<boolean> {
    try {
      if (this.restored) {
        if (this.log.isOn("class+load")) this.logRestoredClasses();
        describeReferences(this);
        if (this.restored.kind === "boot") return yield* finishRestoring(this, this.restored);
        resumeCheckpoint(this, this.restored);
        return true;
      }
      yield* startJavaBase(this, this.engine);
      return this.stopsBeforeModules || (yield* startModuleSystem(this));
    } catch (error) {
      this.host.print(1, `Error occurred during initialization of VM\n${describeFailure(error).join("\n")}\n`);
      return false;
    }
  }

  /** A Wasm page is a whole number of the system's. */
  private releasePages(start: number, end: number): void {
    const first = alignUp(start, WASM_PAGE);
    const length = end - (end % WASM_PAGE) - first;
    if (length > 0) this.host.releasePages?.(this.memory.bytes(first, length));
  }

  /** In HotSpot's words for the classes of its own archive. */
  private logRestoredClasses(): void {
    for (const { externalName, isArray, isPrimitive } of this.area.allClasses()) {
      const text = `${externalName} source: shared objects file`;
      if (!isArray && !isPrimitive) this.log.write({ tagSet: "class+load", level: "info", text });
    }
  }

  private collected(report: CollectionReport): void {
    if (!this.hasLargePages && report.after.capacities.eden >= LARGE_EDEN) {
      this.hasLargePages = true;
      this.host.preferLargePages?.(this.memory.bytes(HEAP_START, this.heap.end - HEAP_START));
    }
    if (this.log.isOn("gc", "gc+age", "gc+heap")) for (const line of collectionLines(report)) this.log.write(line);
  }
}

/** The library may be too young to print an exception itself. */
export function describeFailure(error: unknown): string[] {
  const headline = (className: string, message: string | null): string =>
    message === null ? className : `${className}: ${message}`;
  if (error instanceof JavaError) return [headline(externalName(error.className), error.message)];
  if (!(error instanceof Thrown)) throw error;
  const { throwable } = error;
  const [backtrace, cause] = [throwable.getObject("backtrace"), throwable.getObject("cause")];
  const frames = backtrace.isNull ? [] : readBacktrace(throwable.area, backtrace).frames;
  return [
    headline(throwable.class.externalName, throwable.getObject("detailMessage").textOrNull),
    ...frames.map(({ method }) => `\tat ${method.holder.externalName}.${method.name}`),
    ...(cause.isNull || cause.address === throwable.address
      ? []
      : ["Caused by:", ...describeFailure(new Thrown(cause))]),
  ];
}

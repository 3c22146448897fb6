import type { ClassLoader } from "../classes/class-loader.js";
import type { JavaClass } from "../classes/java-class.js";
import type { MethodArea } from "../classes/method-area.js";
import type { Handle } from "../classes/objects/handle.js";
import type { Objects } from "../classes/objects/objects.js";
import type { ClassFile } from "../classfile/class-file.js";
import type { Routine } from "../control/routine.js";
import type { VmEvents } from "../engine/events.js";
import type { Flags } from "../flags/flags.js";
import type { Heap } from "../heap/heap.js";
import type { Host } from "../host/host.js";
import type { RuntimeImage } from "../host/runtime-image.js";
import type { Allocator } from "../memory/allocator.js";
import type { Memory } from "../memory/memory.js";
import type { NativeMemory } from "../memory/native-memory.js";
import type { Continuations } from "../threads/continuations.js";
import type { FrameWalker } from "../threads/frames.js";
import type { JavaThread } from "../threads/java-thread.js";
import type { Monitors } from "../threads/monitors.js";
import type { Scheduler } from "../threads/scheduler.js";

/** The options that native methods consult. */
interface NativeOptions {
  readonly javaHome: string;
  readonly properties: ReadonlyMap<string, string>;
  readonly stackSize: number;
  readonly limits?: { readonly offHeap: number };
  readonly execution: "mixed" | "interpreted" | "compiled";
  readonly assertions: {
    readonly user: boolean;
    readonly system: boolean;
    readonly directives: readonly { readonly name: string; readonly isPackage: boolean; readonly enabled: boolean }[];
  };
  readonly flags: Flags;
  /** Agents add to it. */
  readonly bootClassPath: string[];
  readonly runsFinalizers: boolean;
  readonly command?: readonly string[];
  readonly inputArguments: readonly string[];
}

/** C libraries, by their handles. */
interface JniLibraries {
  /** Null, or the reason why there can be no C. */
  prepare(): string | null;
  readonly linker: {
    makeDowncall(methodType: Handle, abi: Handle, storages: Handle, results: Handle, isCritical: boolean): number;
    freeDowncall(id: number): boolean;
    makeUpcall(methodHandle: Handle, abi: Handle, storages: Handle, results: Handle): number;
    freeUpcall(address: number): boolean;
  };
  /** Gives a handle, or the reason why the library cannot be opened. */
  open(path: string): number | string;
  /** Runs `JNI_OnLoad` and gives the version that it asks for. */
  start(library: number, path: string, loader: ClassLoader): Routine<number>;
  /** Runs `JNI_OnUnload`, and closes it. */
  unload(library: number): Routine;
  close(library: number): void;
}

/** The VM as a native method sees it. */
export interface NativeEnv {
  readonly options: NativeOptions;
  /** The tag sets that are logged to stdout. Management beans may change them. */
  readonly log: { readonly verbose: Set<string> };
  readonly host: Host;
  readonly image: RuntimeImage;
  readonly memory: Memory;
  /** The memory behind `Unsafe.allocateMemory`. It deals in offsets into `memory`, and Java in addresses. */
  readonly offHeap: Allocator;
  readonly nativeMemory: NativeMemory;
  readonly heap: Heap;
  readonly area: MethodArea;
  readonly objects: Objects;
  readonly scheduler: Scheduler;
  readonly continuations: Continuations;
  readonly monitors: Monitors;
  readonly jni: JniLibraries;
  /** When the VM started, on the host's two clocks. */
  readonly started: { readonly monotonicMs: number; readonly epochMs: number };

  /** The thread that is running. */
  readonly thread: JavaThread;
  /** Walks its stack; the first frame is the native method's own. */
  frames(): FrameWalker;
  /** Blocks this thread alone until the promise settles. Handles stay good; raw addresses and views do not. */
  waitFor<Result>(promise: Promise<Result>): Routine<Result>;
  /** This VM's one instance of a class, made on first use: where natives keep what C keeps in static variables. */
  state<State>(type: new (env: NativeEnv) => State): State;
  /** A call site's target has changed, so code that was compiled for the old one must go. */
  callSiteChanged(callSite: Handle): void;
  /** The time that the JIT has taken. */
  compilationMs(): number;
  subscribe(subscriber: Partial<VmEvents>): void;
  /** Gives classes new files, which have passed `checkRedefinition`. */
  redefine(files: ReadonlyMap<JavaClass, ClassFile>): void;
}

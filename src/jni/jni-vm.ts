import type { MethodArea } from "../classes/method-area.js";
import type { Handle } from "../classes/objects/handle.js";
import type { Routine } from "../control/routine.js";
import type { ForeignFrames } from "../engine/runtime/foreign-frames.js";
import type { Host } from "../host/host.js";
import type { NativeMemory } from "../memory/native-memory.js";
import type { Monitors } from "../threads/monitors.js";
import type { Scheduler } from "../threads/scheduler.js";
import type { Companion } from "./native-thread.js";

/** The VM as JNI sees it. */
export interface JniVm {
  readonly host: Host;
  readonly options: { readonly stackSize: number };
  readonly image: { readonly featureVersion: number; readonly isWindows: boolean };
  readonly area: MethodArea;
  readonly nativeMemory: NativeMemory;
  readonly scheduler: Scheduler;
  readonly monitors: Monitors;
  readonly engine: { readonly foreignFrames: ForeignFrames };
  /** Gives the running thread a `Thread`, in the main group if `group` is null, for as long as `body` lasts. */
  runAttached(group: Handle, name: string | null, body: Routine): Routine;
}

/** The tables of function pointers that C sees. */
export interface FunctionTables {
  /** The functions of `JNIEnv`, for C that runs on the VM's own thread. */
  readonly inPlace: number;
  /** C's `JavaVM *`. */
  readonly vm: number;
  startCompanion(): Companion;
  closeCompanion(companion: Companion): void;
}

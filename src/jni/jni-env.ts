import type { ClassLoader } from "../classes/class-loader.js";
import type { MethodArea } from "../classes/method-area.js";
import type { Method } from "../classes/method.js";
import { type Handle, Thrown } from "../classes/objects/handle.js";
import type { Objects } from "../classes/objects/objects.js";
import type { Routine } from "../control/routine.js";
import type { ForeignFrames } from "../engine/runtime/foreign-frames.js";
import type { Forward } from "../heap/roots.js";
import type { CValue, ForeignCode } from "../host/foreign-code.js";
import type { Host } from "../host/host.js";
import type { NativeMemory } from "../memory/native-memory.js";
import type { Monitors } from "../threads/monitors.js";
import type { Scheduler } from "../threads/scheduler.js";
import { References } from "./references.js";
import type { Parameter } from "./types.js";

/** The VM as JNI sees it. */
export interface JniVm {
  readonly host: Host;
  readonly image: { readonly featureVersion: number };
  readonly area: MethodArea;
  readonly nativeMemory: NativeMemory;
  readonly scheduler: Scheduler;
  readonly monitors: Monitors;
  readonly engine: { readonly foreignFrames: ForeignFrames };
}

/** A call from Java into C that has not returned yet. */
interface NativeFrame {
  /** Where `FindClass` looks. */
  readonly loader: ClassLoader;
  /** The depth of the local references' frames when it began. */
  readonly depth: number;
  /** The pending exception, or 0. */
  exception: number;
}

/** Each `JNI_VERSION_`, with the Java release that brought it. */
const VERSIONS: readonly (readonly [version: number, release: number])[] = [
  ...[0x10001, 0x10002, 0x10004, 0x10006, 0x10008].map((version) => [version, 8] as const),
  ...[9, 10, 19, 20, 21, 24].map((release) => [release << 16, release] as const),
];

/** What a shell reports for a process that aborted. */
const ABORTED = 134;

/** What stands behind C's `JNIEnv *`. Only one thread is in C at a time, so all threads share one. */
export class JniEnv {
  readonly area: MethodArea;
  readonly objects: Objects;
  readonly code: ForeignCode;
  readonly references = new References();
  /** The JNI versions that this library's release has, the latest last. */
  readonly versions: readonly number[];
  /** Where C finds the VM's linear memory. */
  readonly memoryBase: number;
  /** The C function of each native method that has been bound or registered. */
  readonly bound = new WeakMap<Method, (...args: CValue[]) => CValue>();
  /** C's `JNIEnv *` and `JavaVM *`. */
  pointers = { env: 0, vm: 0 };
  private readonly frames: NativeFrame[] = [];

  constructor(readonly vm: JniVm) {
    this.area = vm.area;
    this.objects = vm.area.objects;
    this.code = vm.host.foreignCode;
    this.memoryBase = vm.nativeMemory.base;
    this.versions = VERSIONS.filter(([, release]) => release <= vm.image.featureVersion).map(([version]) => version);
  }

  /** False in a call from a thread of C's own, which the event loop delivers. */
  get isInNativeCall(): boolean {
    return this.frames.length > 0;
  }

  get frame(): NativeFrame {
    return this.frames.at(-1) ?? this.abort("a JNI function was called from a thread that is not a Java thread");
  }

  /** Runs `call`, which enters C, with a frame of local references. An exception that C leaves pending is thrown. */
  *callC<Result>(loader: ClassLoader, result: Parameter<Result>, call: () => CValue): Routine<Result> {
    const { locals } = this.references;
    let value!: Result;
    let exception!: Handle;
    yield* this.vm.engine.foreignFrames.enter(() => {
      const frame: NativeFrame = { loader, depth: locals.depth, exception: 0 };
      this.frames.push(frame);
      locals.pushFrame();
      value = result.fromC(this, call());
      exception = this.objects.handle(frame.exception);
      locals.popFramesTo(frame.depth);
      this.frames.pop();
    });
    if (!exception.isNull) throw new Thrown(exception);
    return value;
  }

  abort(message: string): never {
    this.vm.host.print(2, `FATAL ERROR in native method: ${message}\n`);
    return this.code.exit(ABORTED);
  }

  updateStrong(forward: Forward): void {
    this.references.updateStrong(forward);
    for (const frame of this.frames) if (frame.exception !== 0) frame.exception = forward(frame.exception);
  }

  updateWeak(forward: Forward): void {
    this.references.updateWeak(forward);
  }
}

import type { ClassLoader } from "../classes/class-loader.js";
import type { MethodArea } from "../classes/method-area.js";
import type { Method } from "../classes/method.js";
import { Thrown } from "../classes/objects/handle.js";
import type { Objects } from "../classes/objects/objects.js";
import type { Routine } from "../control/routine.js";
import type { Forward } from "../heap/roots.js";
import type { CResult, CSignature, CValue, ForeignCode } from "../host/foreign-code.js";
import type { JavaThread } from "../threads/java-thread.js";
import { type Callback, finishDetaching, greet } from "./attachment.js";
import type { CFunction } from "./c-function.js";
import { Crossings } from "./crossings.js";
import type { FunctionTables, JniVm } from "./jni-vm.js";
import { type NativeFrame, NativeThread } from "./native-thread.js";
import { References } from "./references.js";
import type { Parameter } from "./types.js";

/** Each `JNI_VERSION_`, with the Java release that brought it. */
const VERSIONS: readonly (readonly [version: number, release: number])[] = [
  ...[0x10001, 0x10002, 0x10004, 0x10006, 0x10008].map((version) => [version, 8] as const),
  ...[9, 10, 19, 20, 21, 24].map((release) => [release << 16, release] as const),
];

/** What a shell reports for a process that aborted. */
const ABORTED = 134;

/** What stands behind C's `JNIEnv *`. A JNI function always runs on the Java thread whose pointer it was given. */
export class JniEnv {
  readonly area: MethodArea;
  readonly objects: Objects;
  readonly code: ForeignCode;
  readonly references = new References(() => this.thread.locals);
  /** By their addresses. */
  readonly callbacks = new Map<number, Callback>();
  readonly tables: FunctionTables;
  readonly crossings: Crossings;
  /** The JNI versions that this library's release has, the latest last. */
  readonly versions: readonly number[];
  /** Where C finds the VM's linear memory. */
  readonly memoryBase: number;
  /** The C function of each native method that has been bound or registered. */
  readonly bound = new WeakMap<Method, CFunction>();
  readonly threads = new Map<JavaThread, NativeThread>();
  private latest: NativeThread | undefined;

  constructor(
    readonly vm: JniVm,
    publish: (env: JniEnv) => FunctionTables,
  ) {
    this.area = vm.area;
    this.objects = vm.area.objects;
    this.code = vm.host.foreignCode;
    this.memoryBase = vm.nativeMemory.base;
    this.versions = VERSIONS.filter(([, release]) => release <= vm.image.featureVersion).map(([version]) => version);
    this.tables = publish(this);
    this.crossings = new Crossings(vm, this.tables, this.callbacks);
    this.code.onCall?.((thread) => greet(this, thread));
  }

  /** That of the running thread. */
  get thread(): NativeThread {
    const { current } = this.vm.scheduler;
    return this.latest?.java === current ? this.latest : (this.latest = this.threadOf(current));
  }

  /** C that a downcall has reached may use JNI too, with no native method's frame. */
  get frame(): NativeFrame {
    const { thread } = this;
    return thread.frames.at(-1) ?? thread.pushFrame(this.area.bootLoader);
  }

  /** Whether the call from C that has just come was made on the VM's own thread, and not delivered by the event loop. */
  get isCalledInPlace(): boolean {
    return this.vm.scheduler.isInTurn;
  }

  threadOf(java: JavaThread): NativeThread {
    const known = this.threads.get(java);
    if (known) return known;
    const thread = new NativeThread(java, this.code);
    this.threads.set(java, thread);
    java.onEnd = () => {
      this.threads.delete(java);
      if (thread.isAttached) finishDetaching(this, thread);
      else this.crossings.release(thread);
      this.code.free(thread.pointer);
    };
    return thread;
  }

  /** Makes a C function. `inPlace` is for the calls that are not events of a thread. The result is as `ForeignCode.callback`'s. */
  define(signature: CSignature, inPlace: (...args: CValue[]) => CResult, callback: Callback, refusal?: number): number {
    const address = this.code.callback(signature, inPlace, refusal);
    this.callbacks.set(address, callback);
    return address;
  }

  /** Calls C with a frame of local references. An exception that C leaves pending is thrown. */
  *callC<Result>(
    loader: ClassLoader,
    result: Parameter<Result>,
    callee: CFunction,
    args: () => CValue[],
  ): Routine<Result> {
    const { thread } = this;
    const frame = thread.pushFrame(loader);
    try {
      const value = (yield* this.crossings.call(thread, callee, args)) as CValue;
      if (frame.exception !== 0) throw new Thrown(this.objects.handle(frame.exception));
      return result.fromC(this, value);
    } finally {
      thread.popFrame();
    }
  }

  abort(message: string): never {
    this.vm.host.print(2, `FATAL ERROR in native method: ${message}\n`);
    return this.code.exit(ABORTED);
  }

  /** Nothing may be thrown at C, so a fault in the VM ends the process. */
  abortFor(error: unknown): never {
    return this.abort(error instanceof Error ? error.message : String(error));
  }

  updateStrong(forward: Forward): void {
    this.references.globals.update(forward);
    for (const { locals, frames } of this.threads.values()) {
      locals.update(forward);
      for (const frame of frames) if (frame.exception !== 0) frame.exception = forward(frame.exception);
    }
  }

  updateWeak(forward: Forward): void {
    this.references.weaks.update(forward);
  }
}

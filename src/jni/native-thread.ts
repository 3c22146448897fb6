import type { ClassLoader } from "../classes/class-loader.js";
import type { Routine } from "../control/routine.js";
import type { ForeignCode, OsThread } from "../host/foreign-code.js";
import type { JavaThread } from "../threads/java-thread.js";
import { copyToC, pointerBytes } from "./c-memory.js";
import { ReferenceTable } from "./references.js";

/** A call from Java into C that has not returned yet, or the time for which one of C's threads is attached. */
export interface NativeFrame {
  /** Where `FindClass` looks. */
  readonly loader: ClassLoader;
  /** The depth of the local references' frames when it began. */
  readonly depth: number;
  /** The pending exception, or 0. */
  exception: number;
}

/** An `OsThread`, with the table of JNI functions that lead back to the VM through it. */
export interface Companion {
  readonly os: OsThread;
  readonly table: number;
}

/** What a Java thread has for C's sake. */
export class NativeThread {
  /** Its `JNIEnv *`. */
  readonly pointer: number;
  readonly locals = new ReferenceTable();
  readonly frames: NativeFrame[] = [];
  errno = 0;
  companion: Companion | null = null;
  hasHandedOver = false;
  /** How many calls its companion is in. An attached thread is always in one. */
  companionDepth = 0;
  /** Whether its companion is one of C's own threads. */
  isAttached = false;
  /** How many arrays C has the address of. No object may move meanwhile. */
  criticals = 0;
  /** A call from C that has come through the event loop, as on Windows, for it to run. */
  job: Routine | null = null;
  isDetached = false;
  private table = 0;

  constructor(
    readonly java: JavaThread,
    private readonly code: ForeignCode,
  ) {
    this.pointer = copyToC(code, pointerBytes([0]));
  }

  /** C may keep the pointer from call to call, so it is the table behind it that follows where C runs. */
  useTable(table: number): void {
    if (table !== this.table) this.code.write(this.pointer, pointerBytes([(this.table = table)]));
  }

  pushFrame(loader: ClassLoader): NativeFrame {
    const frame = { loader, depth: this.locals.depth, exception: 0 };
    this.frames.push(frame);
    this.locals.pushFrame();
    return frame;
  }

  popFrame(): void {
    this.locals.popFramesTo(this.frames.pop()!.depth);
  }
}

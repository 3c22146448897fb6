import type { Method } from "../classes/method.js";
import type { Handle } from "../classes/objects/handle.js";
import type { Routine } from "../control/routine.js";
import type { JvmStack } from "./jvm-stack.js";
import type { LockStack } from "./lock-stack.js";
import { ThreadStatistics } from "./thread-statistics.js";

/** The values of `Thread.threadStatus`, which are JVMTI's state bits. */
export const ThreadStatus = {
  new: 0,
  terminated: 0x2,
  runnable: 0x5,
  sleeping: 0xe1,
  waiting: 0x191,
  timedWaiting: 0x1a1,
  parked: 0x291,
  timedParked: 0x2a1,
  blocked: 0x401,
} as const;

/** A routine in progress: a native method, a service for the interpreter, or the thread's own body. */
export interface Activation {
  routine: Routine<unknown>;
  /** The JVM stack's top when it began, as an offset from the stack's base. */
  top: number;
  /** What happens when it ends: a native method's frame returns, an instruction is resumed, C goes on, or the thread ends. */
  readonly serves: Method | "interpreter" | "c" | "thread";
  /** For a native method: its `fp`, as an offset. */
  frame: number;
  /** The handles past this many are its own. */
  handleMark: number;
  /** The Java method that it is waiting for. */
  callee: Method | null;
}

/** How a thread that was unwound goes on, at the top of its stack. */
export type Resumption =
  | { readonly kind: "routine" }
  /** At the top frame's instruction, or with the return of its callee, throwing `exception` unless that is 0. It comes at once. */
  | { readonly kind: "instruction" | "return"; readonly exception: number }
  /** `method`'s arguments are in place, but its frame needs `frameBytes` that may not be there yet. */
  | { readonly kind: "call"; readonly method: Method; readonly frameBytes: number };

/** A thread and the run-time data areas that are its own (JVMS §2.5). */
export class JavaThread {
  /** The native method stack (JVMS §2.5.6). */
  readonly nativeMethodStack: Activation[] = [];
  /** How many of those routines lie beneath C frames, and so cannot go on until a call from C has ended. */
  floor = 0;
  readonly handles: Handle[] = [];
  resumption: Resumption = { kind: "routine" };
  /** An exception that another thread asked this one to throw, or 0. */
  asyncException = 0;
  /** It has touched memory that is not there, and has not had the error yet. */
  hasMemoryFault = false;
  /** Frees what it has had for C. */
  onEnd: (() => void) | null = null;
  /** The `VirtualThread` that is mounted on it, or 0. */
  virtualThread = 0;
  /** The `fp` of that thread's first frame, as an offset from the stack's base, or 0. */
  virtualFrames = 0;
  /** An `Object[]` that the library keeps here, or 0. */
  scopedValueCache = 0;

  status: number = ThreadStatus.runnable;
  /** It is waiting for `wake`. */
  isBlocked = false;
  isInterruptible = false;
  /** It cannot go on until the event loop has run. */
  waitsForHost = false;
  /** `Thread.suspend` holds it back, whether or not it is blocked. */
  isSuspended = false;
  /** When a timed block ends. */
  deadline = Infinity;
  hasParkPermit = false;
  /** The object whose monitor it is entering or waiting on. */
  monitorObject: Handle | null = null;
  /** A monitor was handed straight to it. */
  wasGrantedMonitor = false;
  timesDenied = 0;
  readonly statistics = new ThreadStatistics();

  constructor(
    readonly id: number,
    /** The `java.lang.Thread`; 0 for the first moments of the main thread. */
    public object: number,
    readonly stack: JvmStack,
    readonly locks: LockStack,
    readonly isDaemon: boolean,
  ) {}
}

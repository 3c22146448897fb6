import type { Handle } from "../classes/objects/handle.js";
import type { Routine } from "../control/routine.js";

/** Each is heard on the thread that it is about. */
export interface ThreadEvents {
  /** It has yet to call `run`. */
  threadStarted(): Routine;
  /** It has run its last Java code, and is still alive. */
  threadEnding(): Routine;
  /** It finds the monitor taken, and after that has got it. */
  monitorContended(object: Handle): Routine;
  monitorEntered(object: Handle): Routine;
  /** Around `Object.wait`. */
  monitorWaiting(object: Handle, timeoutMs: bigint): Routine;
  monitorWaited(object: Handle, hasTimedOut: boolean): Routine;
  /** The shutdown hooks have run, and this thread is about to halt the VM. */
  vmEnding(): Routine;
}

import type { Routine } from "../control/routine.js";

/** Each is heard on the thread that it is about. */
export interface ThreadEvents {
  /** It has yet to call `run`. */
  threadStarted(): Routine;
  /** It has run its last Java code, and is still alive. */
  threadEnding(): Routine;
  /** The shutdown hooks have run, and this thread is about to halt the VM. */
  vmEnding(): Routine;
}

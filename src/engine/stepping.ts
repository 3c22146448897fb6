// What the stepping build of the interpreter shares with whoever steps it.
import type { Method } from "../classes/method.js";
import type { Handle } from "../classes/objects/handle.js";
import type { Value } from "../classes/objects/values.js";
import type { Routine } from "../control/routine.js";
import type { InterpretedFrame } from "./runtime/interpreted-frame.js";

/** An instruction's byte in the stop map. Any bit above `watched` makes the interpreter ask before each execution. */
export const StopFlag = { watched: 1, firstTrap: 2 } as const;

/** How a thread goes on after a pause. */
export type Continuation = "same thread" | "next thread";

export interface StepObserver {
  /** Takes the place of the suspension at the end of a turn. */
  atYield?(): Routine | null;
  /** Takes the place of a native method's call, which is `body`. */
  atNative?(method: Method, args: readonly Value[], body: () => Routine<unknown>): Routine<unknown> | null;
  /** The method has got its entry, and unless it is native its executable bytecode. Its part of the stop map may hold what another method left. */
  methodPrepared(method: Method): void;
  /**
   * The frame's instruction is about to run, and it has a trap, or `instructionsLeft` or `watchedLeft` is below zero.
   * A promise pauses the whole VM, with every stack unwound, until it settles. A routine holds up this thread alone.
   */
  atInstruction(frame: InterpretedFrame): Promise<Continuation> | Routine | null;
  /**
   * An exception has been thrown in the frame, or has come from its callee. Null stands for a native method, or for a call
   * that has failed before it had a frame. The routine says whether the exception is still thrown.
   */
  atThrow?(frame: InterpretedFrame | null, exception: Handle): Routine<boolean> | null;
}

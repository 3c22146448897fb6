import { record, WORD } from "./record.js";

/**
 * A JVM stack grows upwards. A frame is a header, then the locals (arguments first), then the operand stack;
 * `fp` points at local 0. A slot is one word, and a `long` or `double` takes two (JVMS §2.6).
 *
 * A frame's link describes its *caller*. So the top of a stack is named by the `fp` that a callee would get.
 * Compiled frames use only the link; the rest of what they hold is told by the safepoint in their callee's link.
 */
export const FrameHeader = record(
  {
    /** The operand stack's top, as an offset from `fp`. During a call it excludes the arguments. */
    sp: WORD,
    /** The address of the current instruction. The top frame's is the thread's PC register (JVMS §2.5.1). */
    pc: WORD,
    method: WORD,
    link: WORD,
  },
  -4 * WORD,
);

export const FRAME_HEADER_BYTES = 4 * WORD;

/** A link's low bits say what the caller is. The rest is the distance down to it, or for a compiled caller the address of a `SafepointRecord`. */
export const Link = {
  compiled: 0,
  /** An interpreted frame, which the interpreter returns to without leaving its loop. */
  inLoop: 1,
  /** A routine on the native method stack. The distance leads to the stack's top when the routine began. */
  routine: 2,
  /** An interpreted or native frame, reached by returning from Wasm. */
  outOfLoop: 3,
  kindMask: 3,
} as const;

/** A place where compiled code calls or deoptimises. */
export const SafepointRecord = record({
  /** The code's number in `StackMaps`. */
  code: WORD,
  /** From the frame's `fp` to its callee's. */
  frameBytes: WORD,
  /** The entry of code that goes on from here with a frame that was unwound, or 0. */
  resumeEntry: WORD,
});

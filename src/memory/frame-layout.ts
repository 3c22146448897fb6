import { record, WORD } from "./record.js";

/**
 * A JVM stack grows upwards. A frame is a header, then the locals (arguments first), then the operand stack;
 * `fp` points at local 0. A slot is one word, and a `long` or `double` takes two (JVMS §2.6).
 *
 * A frame's link describes its *caller*. So the top of a stack is named by the `fp` that a callee would get.
 * Compiled frames use only the link; the rest of what they hold is told by the site in their callee's link.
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

/** A link's low bits say what the caller is. The rest is the distance down to it, or a compiled caller's site id. */
export const Link = {
  compiled: 0,
  /** An interpreted frame, which the interpreter returns to without leaving its loop. */
  inLoop: 1,
  /** A routine on the native method stack. The distance leads to the stack's top when the routine began. */
  routine: 2,
  /** An interpreted or native frame, reached by returning from Wasm. */
  outOfLoop: 3,
  kindMask: 3,
  siteShift: 2,
} as const;

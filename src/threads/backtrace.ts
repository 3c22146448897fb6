import { methodAsOf } from "../classes/class-version.js";
import type { MethodArea } from "../classes/method-area.js";
import type { Method } from "../classes/method.js";
import type { Handle } from "../classes/objects/handle.js";
import type { Flags } from "../flags/flags.js";
import { ArrayHeader } from "../memory/object-layout.js";
import { WORD } from "../memory/record.js";
import type { FrameWalker } from "./frames.js";

export const maxTraceDepth = (flags: Flags): number => flags.MaxJavaStackTraceDepth || Infinity;

/**
 * Records the stack in a throwable's `backtrace` and `depth`, leaving out the frames that are making the throwable.
 * The backtrace is an `int[]` of method and bci pairs. If any of the methods could be unloaded, it is wrapped in an
 * `Object[]` that holds their classes after it. The first pair says where the exception arose, even if that frame is hidden.
 * An odd element at the end is the number of redefinitions so far.
 */
export function fillInBacktrace(throwable: Handle, frames: FrameWalker): void {
  const { area } = throwable;
  const { flags } = area.services;
  if (!flags.StackTraceInThrowable) return;
  const maxLength = 2 * maxTraceDepth(flags);
  const type = throwable.class;
  const pairs: number[] = [];
  const unloadable: Handle[] = [];
  let more = frames.next();
  while (more && frames.method.name === "fillInStackTrace" && type.isSubclassOf(frames.method.holder))
    more = frames.next();
  while (more && frames.method.name === "<init>" && type.isSubclassOf(frames.method.holder)) more = frames.next();
  pairs.push(more && !frames.method.isHidden ? frames.method.address : 0, frames.bci);
  for (; more && pairs.length <= maxLength; more = frames.next()) {
    const { method } = frames;
    if (method.isHidden && !flags.ShowHiddenFrames) continue;
    pairs.push(method.address, frames.bci);
    if (!method.holder.arena.isPermanent) unloadable.push(method.holder.mirror);
  }
  if (area.redefinitions > 0) pairs.push(area.redefinitions);

  const trace = area.objects.newArray("[I", pairs.length);
  const first = (trace.address + ArrayHeader.end) >>> 2;
  for (let i = 0; i < pairs.length; i++) area.memory.i32[first + i] = pairs[i];
  throwable.setObject(
    "backtrace",
    unloadable.length === 0 ? trace : area.objects.arrayOf("java/lang/Object", [trace, ...unloadable]),
  );
  throwable.setInt("depth", (pairs.length >> 1) - 1);
}

export interface BacktraceFrame {
  readonly method: Method;
  /** `NATIVE_BCI` in a native method. */
  readonly bci: number;
}

/** `origin` is null if the exception arose in a hidden frame. */
export function readBacktrace(
  area: MethodArea,
  backtrace: Handle,
): { origin: BacktraceFrame | null; frames: BacktraceFrame[] } {
  const pairs = backtrace.class.isReferenceArray ? backtrace.getElement(0) : backtrace;
  const { memory } = area;
  const first = pairs.address + ArrayHeader.end;
  const end = first + (pairs.length & ~1) * WORD;
  const redefinitions = pairs.length & 1 ? memory.int(end) : 0;
  const frameAt = (at: number): BacktraceFrame => ({
    method: methodAsOf(area.methodAt(memory.word(at)), redefinitions),
    bci: memory.int(at + WORD),
  });
  const frames = [];
  for (let at = first + 2 * WORD; at < end; at += 2 * WORD) frames.push(frameAt(at));
  return { origin: memory.word(first) === 0 ? null : frameAt(first), frames };
}

/** What a stack trace would show of the frames. */
export function visibleFrames(frames: FrameWalker, maxDepth: number): BacktraceFrame[] {
  const visible: BacktraceFrame[] = [];
  while (visible.length < maxDepth && frames.next()) {
    if (!frames.method.isHidden) visible.push({ method: frames.method, bci: frames.bci });
  }
  return visible;
}

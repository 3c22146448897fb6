import { call } from "../../../classes/calls.js";
import type { JavaClass } from "../../../classes/java-class.js";
import type { Method } from "../../../classes/method.js";
import type { Handle } from "../../../classes/objects/handle.js";
import { javaLang } from "../../../control/java-error.js";
import type { Routine } from "../../../control/routine.js";
import type { NativeEnv } from "../../env.js";
import { nativesOf } from "../../native-method.js";
import type { BacktraceFrame } from "../../../threads/backtrace.js";
import type { FrameWalker } from "../../../threads/frames.js";
import { fillFrameInfo } from "./stack-frame-info.js";

const FACTORY = "java/lang/StackStreamFactory";
const WALKER = `${FACTORY}$AbstractStackWalker`;

/** The bits of a walk's mode, under the names that the libraries have for them. */
const Mode = {
  FILL_CLASS_REFS_ONLY: 0x2,
  CLASS_INFO_ONLY: 0x2,
  GET_CALLER_CLASS: 0x4,
  SHOW_HIDDEN_FRAMES: 0x20,
  FILL_LIVE_STACK_FRAMES: 0x100,
} as const;

interface Walk {
  readonly mode: number;
  /** Frames that it has read but not given, the next one last. */
  frames: BacktraceFrame[];
  /** Reads those beneath them, if there are any. */
  readRest: (() => BacktraceFrame[]) | null;
}

/** Most walks look only for a caller, so this many frames are read at first, and the others when they are wanted. */
const FIRST_FRAMES = 12;

/** The walks in progress. */
class StackWalks {
  readonly byAnchor = new Map<number, Walk>();
  readonly doStackWalk: Method;
  lastAnchor = 0;

  constructor({ area }: NativeEnv) {
    this.doStackWalk = area.bootClass(WALKER).method("doStackWalk(JIIII)Ljava/lang/Object;");
  }

  at(anchor: bigint): Walk {
    const walk = this.byAnchor.get(Number(anchor));
    if (!walk) throw javaLang("InternalError", "doStackWalk: corrupted buffers");
    return walk;
  }
}

export const stackStreamFactoryNatives = nativesOf(FACTORY, {
  "static checkStackWalkModes()Z": ({ area, memory }) =>
    Object.entries(Mode).every(([name, bit]) => {
      const field = area.bootClass(FACTORY).findField(name);
      return !field || memory.int(field.offset) === bit;
    }),
});

/** Java 21 added continuations. Java 25 speaks of the buffer's size and the frames given, not of a batch's size and its end. */
export const stackWalkerNatives = nativesOf(WALKER, {
  "callStackWalk(JIII[Ljava/lang/Object;)Ljava/lang/Object;"(env, self, mode, skipped, size, start, buffer) {
    const walk = startWalk(env, Number(mode), skipped, env.objects.null, env.objects.null);
    return consume(env, self, walk, skipped, size, start, start + fillBatch(env, walk, size, start, buffer));
  },

  "callStackWalk(JILjdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;II[Ljava/lang/Object;)Ljava/lang/Object;"(
    env,
    self,
    mode,
    skipped,
    scope,
    continuation,
    size,
    start,
    buffer,
  ) {
    const walk = startWalk(env, Number(mode), skipped, scope, continuation);
    return consume(env, self, walk, skipped, size, start, start + fillBatch(env, walk, size, start, buffer));
  },

  "callStackWalk(IILjdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;II[Ljava/lang/Object;)Ljava/lang/Object;"(
    env,
    self,
    mode,
    skipped,
    scope,
    continuation,
    bufferSize,
    start,
    buffer,
  ) {
    const walk = startWalk(env, mode, skipped, scope, continuation);
    const count = fillBatch(env, walk, bufferSize - start, start, buffer);
    return consume(env, self, walk, skipped, count, start, start + count);
  },

  "fetchStackFrames(JJII[Ljava/lang/Object;)I": (env, _self, _mode, anchor, size, start, buffer) =>
    start + fillBatch(env, env.state(StackWalks).at(anchor), size, start, buffer),

  "fetchStackFrames(IJIII[Ljava/lang/Object;)I": (env, _self, _mode, anchor, _lastCount, bufferSize, start, buffer) =>
    fillBatch(env, env.state(StackWalks).at(anchor), bufferSize - start, start, buffer),

  /** The walk goes on in the parent of a nested continuation. */
  "setContinuation(J[Ljava/lang/Object;Ljdk/internal/vm/Continuation;)V"(env, _self, anchor, _buffer, continuation) {
    const walk = env.state(StackWalks).at(anchor);
    Object.assign(walk, startWalk(env, walk.mode, 0, env.objects.null, continuation));
  },
});

/** Walks a suspended continuation if one is given, and otherwise the running thread as far as the end of `scope`. */
function startWalk(env: NativeEnv, mode: number, skipped: number, scope: Handle, continuation: Handle): Walk {
  if (mode & Mode.FILL_LIVE_STACK_FRAMES)
    throw javaLang("UnsupportedOperationException", "this VM does not show locals and operands");
  const { continuations, scheduler, thread } = env;
  if (!continuation.isNull || !scope.isNull) {
    const frames = continuation.isNull ? continuations.framesWithin(scope) : continuations.frozenFramesOf(continuation);
    return { mode, frames: readFrames(frames, mode, skipped, Infinity), readRest: null };
  }
  // The stack may move before the rest is read.
  const top = thread.stack.top - thread.stack.base;
  const read = (limit: number): BacktraceFrame[] => {
    const frames = scheduler.framesOf(thread);
    frames.fp = thread.stack.base + top;
    return readFrames(frames, mode, skipped, limit);
  };
  const frames = read(FIRST_FRAMES);
  return { mode, frames, readRest: frames.length < FIRST_FRAMES ? null : () => read(Infinity).slice(0, -FIRST_FRAMES) };
}

function isWalkerClass(type: JavaClass): boolean {
  return type.name === "java/lang/StackWalker" || type.name === WALKER || type.superclass?.name === WALKER;
}

/** The outermost comes first. */
function readFrames(frames: FrameWalker, mode: number, skipped: number, limit: number): BacktraceFrame[] {
  const showsHidden = (mode & (Mode.SHOW_HIDDEN_FRAMES | Mode.GET_CALLER_CLASS)) === Mode.SHOW_HIDDEN_FRAMES;
  const result = [];
  let more = frames.next();
  while (more && isWalkerClass(frames.method.holder)) more = frames.next();
  for (let count = 0; more && count < skipped; count++) more = frames.next();
  for (; more && result.length < limit; more = frames.next()) {
    if (showsHidden || !frames.method.isHidden) result.push({ method: frames.method, bci: frames.bci });
  }
  return result.reverse();
}

/** Calls back with the first batch. The frames below stay as they are until that call returns. */
function* consume(env: NativeEnv, walker: Handle, walk: Walk, ...batch: number[]): Routine<Handle> {
  const walks = env.state(StackWalks);
  const anchor = ++walks.lastAnchor;
  walks.byAnchor.set(anchor, walk);
  try {
    return (yield* call(walks.doStackWalk, walker, anchor, ...batch)) as Handle;
  } finally {
    walks.byAnchor.delete(anchor);
  }
}

/** Returns how many it filled. */
function fillBatch({ objects }: NativeEnv, walk: Walk, size: number, start: number, buffer: Handle): number {
  if (walk.readRest && size > walk.frames.length) {
    walk.frames = walk.readRest().concat(walk.frames);
    walk.readRest = null;
  }
  const { mode, frames } = walk;
  const count = Math.min(size, frames.length);
  const holdsClasses = buffer.class.component!.name === "java/lang/Class";
  const mark = objects.handles.length;
  for (let index = start; index < start + count; index++) {
    const frame = frames.pop()!;
    const { method } = frame;
    if (mode & Mode.GET_CALLER_CLASS && index === start && method.isCallerSensitive) {
      const message = `StackWalker::getCallerClass called from @CallerSensitive '${method.toString()}' method`;
      throw javaLang("UnsupportedOperationException", message);
    }
    if (holdsClasses) buffer.setElement(index, method.holder.mirror);
    else fillFrameInfo(buffer.getElement(index), frame, (mode & Mode.CLASS_INFO_ONLY) !== 0);
    objects.releaseHandles(mark);
  }
  return count;
}

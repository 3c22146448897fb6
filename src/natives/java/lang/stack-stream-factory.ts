import { call } from "../../../classes/calls.js";
import type { JavaClass } from "../../../classes/java-class.js";
import type { Handle } from "../../../classes/objects/handle.js";
import { javaLang } from "../../../control/java-error.js";
import type { NativeEnv } from "../../env.js";
import { nativesOf } from "../../native-method.js";
import type { BacktraceFrame } from "../../../threads/backtrace.js";
import { bindMethod } from "./invoke/member-name.js";

const FACTORY = "java/lang/StackStreamFactory";
const WALKER = `${FACTORY}$AbstractStackWalker`;

/** The bits of a walk's mode, under the names that the library has for them. */
const Mode = {
  FILL_CLASS_REFS_ONLY: 0x2,
  GET_CALLER_CLASS: 0x4,
  SHOW_HIDDEN_FRAMES: 0x20,
  FILL_LIVE_STACK_FRAMES: 0x100,
} as const;

/** The walks in progress. Each is a list of the frames that it has yet to give, the next one last. */
class StackWalks {
  readonly byAnchor = new Map<bigint, BacktraceFrame[]>();
  lastAnchor = 0n;
}

export const stackStreamFactoryNatives = nativesOf(FACTORY, {
  "static checkStackWalkModes()Z": ({ area, memory }) =>
    Object.entries(Mode).every(([name, bit]) => memory.int(area.bootClass(FACTORY).field(name).offset) === bit),
});

export const stackWalkerNatives = nativesOf(WALKER, {
  /** Fills the first batch and calls back. The frames below stay as they are until that call returns. */
  *"callStackWalk(JIII[Ljava/lang/Object;)Ljava/lang/Object;"(env, self, mode, skipped, batchSize, start, buffer) {
    if (Number(mode) & Mode.FILL_LIVE_STACK_FRAMES) {
      throw javaLang("UnsupportedOperationException", "this VM does not show locals and operands");
    }
    const frames = framesToWalk(env, Number(mode), skipped).reverse();
    const end = fillBatch(env, frames, Number(mode), batchSize, start, buffer);
    const walks = env.state(StackWalks);
    const anchor = ++walks.lastAnchor;
    walks.byAnchor.set(anchor, frames);
    try {
      const consume = env.area.bootClass(WALKER).method("doStackWalk(JIIII)Ljava/lang/Object;");
      return (yield* call(consume, self, anchor, skipped, batchSize, start, end)) as Handle;
    } finally {
      walks.byAnchor.delete(anchor);
    }
  },

  "fetchStackFrames(JJII[Ljava/lang/Object;)I"(env, _self, mode, anchor, batchSize, start, buffer) {
    const frames = env.state(StackWalks).byAnchor.get(anchor);
    if (!frames) throw javaLang("InternalError", "doStackWalk: corrupted buffers");
    return fillBatch(env, frames, Number(mode), batchSize, start, buffer);
  },
});

function framesToWalk(env: NativeEnv, mode: number, skipped: number): BacktraceFrame[] {
  const showsHidden = (mode & (Mode.SHOW_HIDDEN_FRAMES | Mode.GET_CALLER_CLASS)) === Mode.SHOW_HIDDEN_FRAMES;
  const isWalkerClass = (type: JavaClass): boolean =>
    type.name === "java/lang/StackWalker" || type.name === WALKER || type.superclass?.name === WALKER;
  const frames = env.frames();
  const result = [];
  let more = frames.next();
  while (more && isWalkerClass(frames.method.holder)) more = frames.next();
  for (let count = 0; more && count < skipped; count++) more = frames.next();
  for (; more; more = frames.next()) {
    if (showsHidden || !frames.method.isHidden) result.push({ method: frames.method, bci: frames.bci });
  }
  return result;
}

/** Returns the index after the last that it filled. */
function fillBatch(
  { objects }: NativeEnv,
  frames: BacktraceFrame[],
  mode: number,
  size: number,
  start: number,
  buffer: Handle,
): number {
  const end = start + Math.min(size, frames.length);
  const mark = objects.handles.length;
  for (let index = start; index < end; index++) {
    const { method, bci } = frames.pop()!;
    if (mode & Mode.GET_CALLER_CLASS && index === start && method.isCallerSensitive) {
      const message = `StackWalker::getCallerClass called from @CallerSensitive '${method.toString()}' method`;
      throw javaLang("UnsupportedOperationException", message);
    }
    if (mode & Mode.FILL_CLASS_REFS_ONLY) buffer.setElement(index, method.holder.mirror);
    else {
      const info = buffer.getElement(index);
      bindMethod(info.getObject("memberName"), method, method.holder);
      info.setInt("bci", bci);
    }
    objects.releaseHandles(mark);
  }
  return end;
}

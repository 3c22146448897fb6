import { callVirtual } from "../../../../classes/calls.js";
import { initialize } from "../../../../classes/initialization.js";
import type { Handle } from "../../../../classes/objects/handle.js";
import { callStatic, instantiate } from "../../../../classes/static-calls.js";
import { visibleFrames } from "../../../../threads/backtrace.js";
import { heldMonitors } from "../../../../threads/held-monitors.js";
import { ThreadStatus } from "../../../../threads/java-thread.js";
import type { NativeEnv } from "../../../env.js";
import { newStackTrace, prepareStackTraces } from "../../../java/lang/stack-trace-element.js";
import { liveThreadOf } from "../../../java/lang/thread-signals.js";
import { nativesOf } from "../../../native-method.js";
import type { Obstacle } from "../../../../threads/obstacles.js";
import { snapshotOf, type ThreadSnapshot } from "../../../sun/management/thread-snapshot.js";

const SNAPSHOT = "jdk/internal/vm/ThreadSnapshot";
const ELEMENT = "java/lang/StackTraceElement";
const LOCK = `${SNAPSHOT}$ThreadLock`;

/** The ordinals of `BlockerLockType`. */
const Blocker = { park: 0, entering: 1, waiting: 2 } as const;

/** A status for each `Thread.State`, by its ordinal. */
const STATUSES = ["new", "runnable", "blocked", "waiting", "timedWaiting", "terminated"] as const;

/** Serves `HotSpotDiagnosticMXBean.dumpThreads`, the one dump that has virtual threads in it. */
export const threadSnapshotNatives = nativesOf(SNAPSHOT, {
  /** Null for a thread that is not alive. */
  *"static create(Ljava/lang/Thread;)Ljdk/internal/vm/ThreadSnapshot;"(env, object) {
    yield* prepareStackTraces(env);
    yield* initialize(env.area.bootClass(LOCK));
    const result = yield* instantiate(env.area.bootClass(SNAPSHOT));
    if (!(yield* callVirtual(object, "isAlive()Z"))) return null;
    result.setObject("name", object.getObject("name"));
    const thread = liveThreadOf(env, object);
    if (thread) fillIn(env, result, snapshotOf(env, thread, Infinity));
    else if (object.class.name === "java/lang/VirtualThread") {
      const state = yield* callVirtual(object, "getState()Ljava/lang/Thread$State;");
      result.setObject("carrierThread", object.getObject("carrierThread"));
      fillIn(env, result, describeVirtualThread(env, object, ThreadStatus[STATUSES[state.getInt("ordinal")]]));
    } else return null;
    // This decides which names of loaders and versions are printed.
    yield* callStatic(env.area.bootClass(ELEMENT), `of([L${ELEMENT};)[L${ELEMENT};`, result.getObject("stackTrace"));
    return result;
  },
});

type Description = Pick<ThreadSnapshot, "status" | "frames" | "monitors"> & {
  obstacle: Omit<Obstacle<Handle>, "owner"> | null;
};

function fillIn(env: NativeEnv, result: Handle, { status, obstacle, frames, monitors }: Description): void {
  const { area, objects } = env;
  result.setInt("threadStatus", status);
  result.setObject("stackTrace", newStackTrace(env, frames));
  const locks = monitors.map(({ object, depth }) => {
    const lock = objects.newInstance(area.bootClass(LOCK));
    lock.setInt("depth", depth);
    lock.setObject("obj", object);
    return lock;
  });
  result.setObject("locks", objects.arrayOf(LOCK, locks));
  if (!obstacle) return;
  const onMonitor = status === ThreadStatus.blocked ? Blocker.entering : Blocker.waiting;
  result.setInt("blockerTypeOrdinal", obstacle.isMonitor ? onMonitor : Blocker.park);
  result.setObject("blockerObject", obstacle.object);
}

/** Its frames and monitors are on its carrier, or else frozen in its continuation. */
function describeVirtualThread(env: NativeEnv, object: Handle, status: number): Description {
  const { continuations, objects, scheduler } = env;
  // `Thread` has a field of this name too.
  const continuation = object.getObject(object.class.fields.find(({ name }) => name === "cont")!);
  const carrierObject = object.getObject("carrierThread");
  const mounted = carrierObject.isNull ? undefined : liveThreadOf(env, carrierObject);
  const carrier = mounted?.virtualFrames ? mounted : undefined;
  const walk = () => (carrier ? scheduler.framesOf(carrier) : continuations.frozenFramesOf(continuation));
  const locks = carrier?.locks.entries ?? continuations.frozenLocksOf(continuation);
  const monitor = carrier ? carrier.monitorObject : continuations.monitorAwaitedBy(continuation);
  const blocker = monitor ?? object.getObject("parkBlocker");
  return {
    status,
    frames: visibleFrames(walk(), Infinity),
    monitors: heldMonitors(locks, monitor?.address, walk()).map((held) => ({
      ...held,
      object: objects.handle(held.object),
    })),
    obstacle: blocker.isNull ? null : { object: objects.handle(blocker.address), isMonitor: monitor !== null },
  };
}

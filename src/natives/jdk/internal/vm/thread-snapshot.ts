import { callVirtual } from "../../../../classes/calls.js";
import { initialize } from "../../../../classes/initialization.js";
import type { Handle } from "../../../../classes/objects/handle.js";
import { instantiate } from "../../../../classes/static-calls.js";
import type { Routine } from "../../../../control/routine.js";
import { type JavaThread, ThreadStatus } from "../../../../threads/java-thread.js";
import type { NativeEnv } from "../../../env.js";
import { newStackTrace, prepareStackTraces } from "../../../java/lang/stack-trace-element.js";
import { liveThreadOf } from "../../../java/lang/thread-signals.js";
import { nativesOf } from "../../../native-method.js";
import { snapshotOf } from "../../../sun/management/thread-snapshot.js";

const SNAPSHOT = "jdk/internal/vm/ThreadSnapshot";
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
    if (thread) describePlatformThread(env, result, thread);
    else yield* describeVirtualThread(result, object);
    return result;
  },
});

function describePlatformThread(env: NativeEnv, result: Handle, thread: JavaThread): void {
  const { area, objects } = env;
  const { status, obstacle, frames, monitors } = snapshotOf(env, thread, Infinity);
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

/** It is described as the library sees it, which is without its monitors. */
function* describeVirtualThread(result: Handle, object: Handle): Routine {
  result.setObject("stackTrace", yield* callVirtual(object, "getStackTrace()[Ljava/lang/StackTraceElement;"));
  const state = yield* callVirtual(object, "getState()Ljava/lang/Thread$State;");
  result.setInt("threadStatus", ThreadStatus[STATUSES[state.getInt("ordinal")]]);
  result.setObject("carrierThread", object.class.findField("carrierThread") ? object.getObject("carrierThread") : null);
  result.setObject("blockerObject", object.getObject("parkBlocker"));
}

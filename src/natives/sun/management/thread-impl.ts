import type { Handle } from "../../../classes/objects/handle.js";
import { construct } from "../../../classes/static-calls.js";
import type { Routine } from "../../../control/routine.js";
import type { NativeEnv } from "../../env.js";
import { newStackTrace, prepareStackTraces } from "../../java/lang/stack-trace-element.js";
import { nanoseconds } from "../../java/lang/system.js";
import { liveThreads } from "../../java/lang/thread-signals.js";
import { nativesOf } from "../../native-method.js";
import type { JavaThread } from "../../../threads/java-thread.js";
import { ThreadClocks } from "./thread-clocks.js";
import { findDeadlocks } from "../../../threads/obstacles.js";
import { ownedSynchronizers, snapshotOf } from "./thread-snapshot.js";

const THREAD_INFO = "java/lang/management/ThreadInfo";
const THREAD_INFO_CONSTRUCTOR =
  "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V";
/** `ThreadInfo` finds this among the bits of the thread's status. */
const SUSPENDED = 0x100000;

/** Both are always measured; the switches only say whether the bean reports them. */
export class ThreadMonitoring {
  reportsCpuTime = true;
  reportsAllocation = true;
}

export const threadImplNatives = nativesOf("sun/management/ThreadImpl", {
  "static getThreads()[Ljava/lang/Thread;": (env) => threadArray(env, liveThreads(env)),

  *"static getThreadInfo1([JI[Ljava/lang/management/ThreadInfo;)V"(env, ids, maxDepth, result) {
    yield* prepareStackTraces(env);
    const infos = yield* threadInfos(env, threadsWithIds(env, ids.longs()), maxDepth, false, false);
    infos.forEach((info, index) => result.setElement(index, info));
  },

  *"static dumpThreads0([JZZI)[Ljava/lang/management/ThreadInfo;"(env, ids, withMonitors, withSynchronizers, maxDepth) {
    yield* prepareStackTraces(env);
    const threads = ids.isNull ? liveThreads(env) : threadsWithIds(env, ids.longs());
    return env.objects.arrayOf(
      THREAD_INFO,
      yield* threadInfos(env, threads, maxDepth, withMonitors, withSynchronizers),
    );
  },

  "static findMonitorDeadlockedThreads0()[Ljava/lang/Thread;": (env) => deadlockedThreads(env, false),
  "static findDeadlockedThreads0()[Ljava/lang/Thread;": (env) => deadlockedThreads(env, true),

  // The system's share of a thread's time cannot be told apart, so all of it counts as user time.
  "static getThreadTotalCpuTime0(J)J": ofOneThread(cpuTime),
  "static getThreadUserCpuTime0(J)J": ofOneThread(cpuTime),
  "static getThreadTotalCpuTime1([J[J)V": ofEachThread(cpuTime),
  "static getThreadUserCpuTime1([J[J)V": ofEachThread(cpuTime),

  "static getThreadAllocatedMemory0(J)J": ofOneThread(allocatedBytes),
  "static getThreadAllocatedMemory1([J[J)V": ofEachThread(allocatedBytes),
  "static getTotalThreadAllocatedMemory()J": ({ heap }) => BigInt(heap.allocatedBytes),

  "static setThreadAllocatedMemoryEnabled0(Z)V"(env, isEnabled) {
    env.state(ThreadMonitoring).reportsAllocation = isEnabled;
  },

  "static setThreadCpuTimeEnabled0(Z)V"(env, isEnabled) {
    env.state(ThreadMonitoring).reportsCpuTime = isEnabled;
  },

  "static setThreadContentionMonitoringEnabled0(Z)V"({ scheduler }, isEnabled) {
    scheduler.accounting.timesContention = isEnabled;
  },

  /** The library only ever asks for all threads. */
  "static resetContentionTimes0(J)V"({ scheduler, host }) {
    for (const { statistics } of scheduler.threads.values()) statistics.resetContentionTimes(host.monotonicMs());
  },

  "static resetPeakThreadCount0()V"(env) {
    env.scheduler.counts.peak = liveThreads(env).length;
  },
});

/** The ids are those of `Thread.getId`. */
function threadsWithIds(env: NativeEnv, ids: Iterable<bigint>): (JavaThread | undefined)[] {
  const byId = new Map(liveThreads(env).map((thread) => [env.objects.handle(thread.object).getLong("tid"), thread]));
  return Array.from(ids, (id) => byId.get(id));
}

type Measure = (env: NativeEnv, thread: JavaThread) => bigint;

/** Id 0 is the running thread; one that is not alive gives -1. */
function ofOneThread(measure: Measure) {
  return (env: NativeEnv, id: bigint): bigint => {
    const thread = id === 0n ? env.thread : threadsWithIds(env, [id])[0];
    return thread ? measure(env, thread) : -1n;
  };
}

function ofEachThread(measure: Measure) {
  return (env: NativeEnv, ids: Handle, result: Handle): void =>
    result.longs().set(threadsWithIds(env, ids.longs()).map((thread) => (thread ? measure(env, thread) : -1n)));
}

function cpuTime(env: NativeEnv, thread: JavaThread): bigint {
  return nanoseconds(env.state(ThreadClocks).cpuMsOf(thread));
}

function allocatedBytes({ scheduler }: NativeEnv, thread: JavaThread): bigint {
  scheduler.accounting.chargeAllocation(scheduler.current);
  return BigInt(thread.statistics.allocatedBytes);
}

function deadlockedThreads(env: NativeEnv, includeSynchronizers: boolean): Handle | null {
  const threads = findDeadlocks(env, liveThreads(env), () => includeSynchronizers).flat();
  return threads.length === 0 ? null : threadArray(env, threads);
}

function threadArray({ objects }: NativeEnv, threads: readonly JavaThread[]): Handle {
  return objects.arrayOf(
    "java/lang/Thread",
    threads.map((thread) => objects.handle(thread.object)),
  );
}

/** Other threads may run during a constructor, so everything is read before the first one. A negative depth means all. */
function* threadInfos(
  env: NativeEnv,
  threads: readonly (JavaThread | undefined)[],
  maxDepth: number,
  withMonitors: boolean,
  withSynchronizers: boolean,
): Routine<(Handle | null)[]> {
  const { area, host, objects, scheduler } = env;
  const synchronizers = withSynchronizers ? ownedSynchronizers(env) : null;
  const time = (ms: number): bigint => (scheduler.accounting.timesContention ? BigInt(Math.floor(ms)) : -1n);
  const argumentLists = threads.map((thread) => {
    if (!thread) return null;
    const { object, status, obstacle, frames, monitors } = snapshotOf(env, thread, maxDepth < 0 ? Infinity : maxDepth);
    const { statistics } = thread;
    statistics.account(status, host.monotonicMs());
    const shown = monitors.filter(
      (each) => withMonitors && each.depth < frames.length && each.object.address !== obstacle?.object.address,
    );
    const depths = objects.newArray("[I", shown.length);
    depths.ints().set(shown.map(({ depth }) => depth));
    return [
      object,
      status | (thread.isSuspended ? SUSPENDED : 0),
      obstacle?.object ?? null,
      objects.handle(obstacle?.owner?.object ?? 0),
      BigInt(statistics.blockedCount),
      time(statistics.blockedMs),
      BigInt(statistics.waitedCount),
      time(statistics.waitedMs),
      newStackTrace(env, frames),
      objects.arrayOf(
        "java/lang/Object",
        shown.map((monitor) => monitor.object),
      ),
      depths,
      objects.arrayOf("java/lang/Object", synchronizers?.get(thread) ?? []),
    ];
  });
  const infos = [];
  for (const args of argumentLists)
    infos.push(args && (yield* construct(area.bootClass(THREAD_INFO), THREAD_INFO_CONSTRUCTOR, ...args)));
  return infos;
}

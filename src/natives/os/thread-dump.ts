import { sourceFile } from "../../classfile/attributes.js";
import { type BacktraceFrame, visibleFrames } from "../../threads/backtrace.js";
import { type JavaThread, ThreadStatus } from "../../threads/java-thread.js";
import { objectOf } from "../../threads/lock-stack.js";
import type { NativeEnv } from "../env.js";
import { lineNumberOf } from "../java/lang/stack-trace-element.js";
import { liveThreads } from "../java/lang/thread-signals.js";

/** HotSpot's words for each status: on the thread's own line, and as its state. */
const STATUS_WORDS: Readonly<Record<number, readonly [string, string]>> = {
  [ThreadStatus.runnable]: ["runnable", "RUNNABLE"],
  [ThreadStatus.sleeping]: ["waiting on condition", "TIMED_WAITING (sleeping)"],
  [ThreadStatus.waiting]: ["in Object.wait()", "WAITING (on object monitor)"],
  [ThreadStatus.timedWaiting]: ["in Object.wait()", "TIMED_WAITING (on object monitor)"],
  [ThreadStatus.parked]: ["waiting on condition", "WAITING (parking)"],
  [ThreadStatus.timedParked]: ["waiting on condition", "TIMED_WAITING (parking)"],
  [ThreadStatus.blocked]: ["waiting for monitor entry", "BLOCKED (on object monitor)"],
};

function describeFrame(frame: BacktraceFrame): string {
  const { holder, name, isNative } = frame.method;
  const { module } = holder;
  const file = sourceFile(holder.file);
  const line = lineNumberOf(frame);
  const place = isNative ? "Native Method" : file === null ? "Unknown Source" : line < 0 ? file : `${file}:${line}`;
  const origin = module.name === null ? "" : `${module.name}${module.version === null ? "" : `@${module.version}`}/`;
  return `\tat ${holder.externalName}.${name}(${origin}${place})`;
}

function describeThread(env: NativeEnv, thread: JavaThread): string {
  const object = env.objects.handle(thread.object);
  const describeLock = (verb: string, address: number) =>
    `\t- ${verb} <0x${address.toString(16).padStart(16, "0")}> (a ${env.area.classOfObject(address).externalName})`;
  const frames = visibleFrames(env.scheduler.framesOf(thread)).map(describeFrame);
  const blocker = object.getObject("parkBlocker");
  if (thread.monitorObject !== null) {
    const verb = thread.status === ThreadStatus.blocked ? "waiting to lock" : "waiting on";
    frames.splice(1, 0, describeLock(verb, thread.monitorObject.address));
  } else if (!blocker.isNull) {
    frames.splice(1, 0, describeLock("parking to wait for ", blocker.address));
  }
  const [activity, state] = STATUS_WORDS[thread.status];
  const identity = `"${object.getObject("name").text}" #${object.getLong("tid")}${thread.isDaemon ? " daemon" : ""}`;
  return [
    `${identity} prio=${object.getInt("priority")} cpu=${thread.statistics.cpuMs.toFixed(2)}ms ${activity}`,
    `   java.lang.Thread.State: ${state}`,
    ...frames,
    // Frames record no locks, so a thread's monitors come after them all.
    ...Array.from(thread.locks.entries, (entry) => describeLock("locked", objectOf(entry))).reverse(),
  ].join("\n");
}

/** Every thread's stack, laid out as HotSpot prints it on `SIGQUIT`. */
export function threadDump(env: NativeEnv): string {
  const mark = env.objects.handles.length;
  const threads = liveThreads(env).map((thread) => `${describeThread(env, thread)}\n\n`);
  env.objects.releaseHandles(mark);
  return `Full thread dump Dalgona (${env.options.execution} mode):\n\n${threads.join("")}`;
}

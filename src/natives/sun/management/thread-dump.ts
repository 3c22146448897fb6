import type { Handle } from "../../../classes/objects/handle.js";
import { sourceFile } from "../../../classfile/attributes.js";
import { KB } from "../../../memory/address-map.js";
import type { BacktraceFrame } from "../../../threads/backtrace.js";
import { type JavaThread, ThreadStatus } from "../../../threads/java-thread.js";
import { platformFieldsOf } from "../../../threads/thread-object.js";
import type { NativeEnv } from "../../env.js";
import { lineNumberOf } from "../../java/lang/stack-trace-element.js";
import { liveThreads } from "../../java/lang/thread-signals.js";
import { vmProperties } from "../../jdk/internal/util/system-props.js";
import { ThreadClocks } from "./thread-clocks.js";
import { findDeadlocks, obstacleOf } from "../../../threads/obstacles.js";
import { ownedSynchronizers, snapshotOf, type ThreadSnapshot } from "./thread-snapshot.js";

const MAX_FRAMES = 1024;

/** What the heading and the second line say of each status. */
const STATUS_TEXTS: Readonly<Record<number, readonly [activity: string, state: string]>> = {
  [ThreadStatus.runnable]: ["runnable", "RUNNABLE"],
  [ThreadStatus.sleeping]: ["waiting on condition", "TIMED_WAITING (sleeping)"],
  [ThreadStatus.waiting]: ["in Object.wait()", "WAITING (on object monitor)"],
  [ThreadStatus.timedWaiting]: ["in Object.wait()", "TIMED_WAITING (on object monitor)"],
  [ThreadStatus.parked]: ["waiting on condition", "WAITING (parking)"],
  [ThreadStatus.timedParked]: ["waiting on condition", "TIMED_WAITING (parking)"],
  [ThreadStatus.blocked]: ["waiting for monitor entry", "BLOCKED (on object monitor)"],
};

/** Every thread's stack and locks, then any deadlocks, laid out as HotSpot prints them on `SIGQUIT`. It calls no Java. */
export function threadDump(env: NativeEnv, { withSynchronizers = false, withAllocation = false } = {}): string {
  const mark = env.objects.handles.length;
  const properties = vmProperties(env);
  const [name, version, info] = ["name", "version", "info"].map((key) => properties.get(`java.vm.${key}`));
  const deadlocks = findDeadlocks(env, liveThreads(env), () => true);
  const synchronizers = withSynchronizers ? ownedSynchronizers(env) : null;
  const now = env.host.epochMs();
  const lines = [
    new Date(now + 1000 * env.host.system.utcOffset(now)).toISOString().slice(0, 19).replace("T", " "),
    `Full thread dump ${name} (${version} ${info}):`,
    "",
    ...liveThreads(env).flatMap((thread) => [
      ...describeThread(env, snapshotOf(env, thread, MAX_FRAMES), withAllocation),
      ...(synchronizers ? describeSynchronizers(synchronizers.get(thread) ?? []) : []),
    ]),
    ...deadlocks.flatMap((cycle) => describeDeadlock(env, cycle)),
  ];
  if (deadlocks.length > 0) lines.push(`Found ${deadlocks.length} deadlock${deadlocks.length > 1 ? "s" : ""}.`, "");
  env.objects.releaseHandles(mark);
  return `${lines.join("\n")}\n`;
}

function describeThread(env: NativeEnv, snapshot: ThreadSnapshot, withAllocation: boolean): string[] {
  const { thread, object, status } = snapshot;
  const [activity, state] = STATUS_TEXTS[status];
  const identity = `${quotedName(env, thread)} #${object.getLong("tid")}${thread.isDaemon ? " daemon" : ""}`;
  const allocation = withAllocation ? ` allocated=${Math.floor(thread.statistics.allocatedBytes / KB)}K` : "";
  const details = `prio=${platformFieldsOf(object).getInt("priority")} cpu=${env.state(ThreadClocks).cpuMsOf(thread).toFixed(2)}ms${allocation} tid=${hex(thread.id)} nid=0x${thread.id.toString(16)}`;
  return [`${identity} ${details} ${activity}`, `   java.lang.Thread.State: ${state}`, ...describeStack(snapshot), ""];
}

function describeSynchronizers(owned: readonly Handle[]): string[] {
  const lines = owned.map((object) => `\t- <${hex(object.address)}> (a ${object.class.externalName})`);
  return ["   Locked ownable synchronizers:", ...(lines.length > 0 ? lines : ["\t- None"]), ""];
}

function describeDeadlock(env: NativeEnv, cycle: readonly JavaThread[]): string[] {
  const waits = cycle.flatMap((thread) => {
    const { object: wanted, isMonitor, owner } = obstacleOf(env, thread)!;
    const object = env.objects.handle(wanted);
    const [address, type] = [hex(object.address), object.class.externalName];
    const wait = isMonitor
      ? `waiting to lock monitor ${address} (object ${address}, a ${type})`
      : `waiting for ownable synchronizer ${address}, (a ${type})`;
    return [`${quotedName(env, thread)}:`, `  ${wait},`, `  which is held by ${quotedName(env, owner!)}`, ""];
  });
  const stacks = cycle.flatMap((thread) => [
    `${quotedName(env, thread)}:`,
    ...describeStack(snapshotOf(env, thread, MAX_FRAMES)),
  ]);
  const underlined = (title: string): string[] => [title, "=".repeat(title.length - 1)];
  return [
    ...underlined("Found one Java-level deadlock:"),
    ...waits,
    ...underlined("Java stack information for the threads listed above:"),
    ...stacks,
    "",
  ];
}

function describeStack({ frames, monitors, obstacle, status }: ThreadSnapshot): string[] {
  const onMonitor = status === ThreadStatus.blocked ? "waiting to lock" : "waiting on";
  return frames.flatMap((frame, depth) => [
    `\tat ${describeFrame(frame)}`,
    ...(depth === 0 && obstacle
      ? [lockLine(obstacle.isMonitor ? onMonitor : "parking to wait for ", obstacle.object)]
      : []),
    ...monitors.filter((monitor) => monitor.depth === depth).map(({ object }) => lockLine("locked", object)),
  ]);
}

function describeFrame(frame: BacktraceFrame): string {
  const { holder, name, isNative } = frame.method;
  const { module } = holder;
  const file = sourceFile(holder.file);
  const line = lineNumberOf(frame);
  const place = isNative ? "Native Method" : file === null ? "Unknown Source" : line < 0 ? file : `${file}:${line}`;
  const prefix = module.name === null ? "" : `${module.name}${module.version === null ? "" : `@${module.version}`}/`;
  return `${holder.externalName}.${name}(${prefix}${place})`;
}

function lockLine(relation: string, object: Handle): string {
  const type = object.class.externalName;
  const mirrored = type === "java.lang.Class" ? ` for ${object.mirroredClass.externalName}` : "";
  return `\t- ${relation} <${hex(object.address)}> (a ${type}${mirrored})`;
}

function quotedName(env: NativeEnv, thread: JavaThread): string {
  return `"${env.objects.handle(thread.object).getObject("name").text}"`;
}

function hex(value: number): string {
  return `0x${value.toString(16).padStart(16, "0")}`;
}

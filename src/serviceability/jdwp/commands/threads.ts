import { callVirtual } from "../../../classes/calls.js";
import type { Handle } from "../../../classes/objects/handle.js";
import type { HeldMonitor } from "../../../threads/held-monitors.js";
import { type JavaThread, ThreadStatus } from "../../../threads/java-thread.js";
import { platformFieldsOf } from "../../../threads/thread-object.js";
import { fail } from "../constants.js";
import type { PacketReader } from "../packet-reader.js";
import type { CommandSet, Exchange, Session } from "../session.js";
import type { DebuggedThread } from "../threads.js";
import { forceEarlyReturn } from "./frames.js";

/** The protocol's states. Any other status of a live thread is a wait, and one that has not started has -1. */
const STATES: Readonly<Partial<Record<number, number>>> = {
  [ThreadStatus.new]: -1,
  [ThreadStatus.terminated]: 0,
  [ThreadStatus.runnable]: 1,
  [ThreadStatus.sleeping]: 2,
  [ThreadStatus.blocked]: 3,
};
const WAITING = 4;

export const threadCommands = (): CommandSet => ({
  1: ({ input, out }) => out.text(input.thread().getObject("name").textOrNull),
  2: (exchange) => changeSuspension(exchange, 1),

  3: function resume(exchange) {
    exchange.session.registry.endLoans();
    changeSuspension(exchange, -1);
  },

  4: function status({ input, out, session }) {
    const thread = session.threadOf(input.thread());
    out.int(STATES[thread.status] ?? WAITING).int(Number(suspendCountOf(session, thread) > 0));
  },

  5: function threadGroup({ input, out, env, session }) {
    const { object, isVirtual, status } = session.threadOf(input.thread());
    if (status === ThreadStatus.terminated) return out.object(0);
    if (!isVirtual) return out.object(platformFieldsOf(object).getObject("group").address);
    return out.object(env.memory.word(env.area.bootClass("java/lang/Thread$Constants").field("VTHREAD_GROUP").offset));
  },

  /** A frame's id is its place from the bottom. */
  6: function frames({ input, out, session }) {
    const all = session.suspendedThread(input.thread()).frames();
    const [first, given] = [input.int(), input.int()];
    const count = given === -1 ? all.length - first : given;
    if (first < 0 || first > all.length) fail("invalidIndex");
    if (count < 0 || first + count > all.length) fail("invalidLength");
    out.list([...all.entries()].slice(first, first + count), ([index, frame]) =>
      out.long(all.length - index).location(frame),
    );
  },

  7: ({ input, out, session }) => out.int(session.suspendedThread(input.thread()).frames().length),
  8: ({ input, out, session }) =>
    out.list(ownedMonitors(session.suspendedThread(input.thread())), ({ object }) => out.taggedObject(object)),
  9: ({ input, out, session }) =>
    out.taggedObject(session.suspendedThread(input.thread()).runner?.monitorObject?.address ?? 0),

  10: function stop({ input, env, session }) {
    const thread = session.threadOf(input.thread()).runner ?? fail("invalidThread");
    thread.asyncException = input.instance("java/lang/Throwable", "invalidObject").address;
    if (thread.isInterruptible) env.scheduler.wake(thread);
  },

  11: ({ input }) => callVirtual(input.thread(), "interrupt()V"),
  12: ({ input, out, session }) => out.int(suspendCountOf(session, session.threadOf(input.thread()))),

  13: function ownedMonitorsWithDepths({ input, out, session }) {
    out.list(ownedMonitors(session.suspendedThread(input.thread())), ({ object, depth }) =>
      out.taggedObject(object).int(depth),
    );
  },

  14: forceEarlyReturn,
  15: ({ input, out, session }) => out.byte(session.threadOf(input.thread()).isVirtual),
});

const readGroup = (input: PacketReader): Handle => input.instance("java/lang/ThreadGroup", "invalidThreadGroup");

export const threadGroupCommands = (): CommandSet => ({
  1: ({ input, out }) => out.text(readGroup(input).getObject("name").textOrNull),
  2: ({ input, out }) => out.object(readGroup(input).getObject("parent").address),

  3: function children({ input, out, env, session }) {
    const group = readGroup(input);
    const isMember = ({ object }: JavaThread) =>
      platformFieldsOf(env.objects.handle(object)).getObject("group").address === group.address;
    // From Java 19 on, a group holds most of its subgroups weakly.
    const listed = (name: string): Handle[] =>
      !group.class.findField(name) || group.getObject(name).isNull
        ? []
        : group.getObject(name).elements.slice(0, group.getInt(`n${name}`));
    const groups = [...listed("groups"), ...listed("weaks").map((weak) => weak.getObject("referent"))];
    out.list(session.threads.filter(isMember), ({ object }) => out.object(object));
    out.list(
      groups.filter(({ isNull }) => !isNull),
      ({ address }) => out.object(address),
    );
  },
});

function changeSuspension({ input, session }: Exchange, by: number): void {
  const { runner, isVirtual } = session.threadOf(input.thread());
  if (runner) session.suspension.change(runner, by);
  else if (isVirtual && by > 0) fail("notImplemented");
}

function suspendCountOf({ suspension }: Session, { runner, isVirtual }: DebuggedThread): number {
  return runner || isVirtual ? suspension.countOf(runner) : 0;
}

/** Each once, and without one that it has given up to wait on. */
function ownedMonitors(thread: DebuggedThread): HeldMonitor[] {
  const held = thread.monitors().filter(({ object }) => object !== thread.runner?.monitorObject?.address);
  return held.filter(({ object }, index) => held.findIndex((other) => other.object === object) === index);
}

import type { ClassEvents } from "../classes/class-events.js";
import type { Routine } from "../control/routine.js";
import type { HeapEvents } from "../heap/heap.js";
import type { ThreadEvents } from "../threads/thread-events.js";
import type { JitEvents } from "./jit/jit-events.js";

/** All that a VM tells its subscribers: logs, beans, the inspector, agents and debuggers. */
export type VmEvents = ClassEvents & HeapEvents & JitEvents & ThreadEvents;

type EventName = keyof VmEvents;
type Listener = (...args: unknown[]) => Routine;

/** A `notice` must not change the VM. At a `wait`, the thread goes on only when each subscriber's routine has ended. */
const KINDS: Readonly<Record<EventName, "notice" | "wait">> = {
  classFileRead: "wait",
  classReached: "notice",
  classLinked: "wait",
  classesUnloading: "notice",
  loaderAsked: "notice",
  loaderAnswered: "notice",
  collecting: "notice",
  objectsMove: "notice",
  collected: "notice",
  compiled: "notice",
  skipped: "notice",
  deoptimized: "notice",
  retired: "notice",
  threadStarted: "wait",
  threadEnding: "wait",
  monitorContended: "wait",
  monitorEntered: "wait",
  monitorWaiting: "wait",
  monitorWaited: "wait",
  vmEnding: "wait",
};

/** The one channel of a VM's events. Where one happens, the VM tests a field, and none of those places is in generated code. */
export class EventChannel {
  /** The parts of the VM share this. It has a function only for an event that has a subscriber. */
  readonly listeners: Partial<VmEvents> = {};

  /** Subscribers hear in the order in which they came. */
  subscribe(subscriber: Partial<VmEvents>): void {
    const listeners = this.listeners as Partial<Record<EventName, Listener>>;
    for (const name of Object.keys(KINDS) as EventName[]) {
      const earlier = listeners[name];
      const added = (subscriber[name] as Listener | undefined)?.bind(subscriber);
      if (!added) continue;
      if (!earlier) listeners[name] = added;
      else if (KINDS[name] === "notice") listeners[name] = (...args) => (earlier(...args), added(...args));
      else
        listeners[name] = function* (...args) {
          yield* earlier(...args);
          yield* added(...args);
        };
    }
  }
}

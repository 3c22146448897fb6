/** What differs between the libraries' `java.lang.Thread`s. */
import { callVirtual } from "../classes/calls.js";
import type { MethodArea } from "../classes/method-area.js";
import type { Handle } from "../classes/objects/handle.js";
import type { Routine } from "../control/routine.js";

/**
 * The object with a platform thread's `group`, `priority`, `daemon`, `stackSize` and `threadStatus`. That is the `Thread`
 * itself in Java 17. Later it is a holder that virtual threads do without, and null until the constructor has run.
 */
export function platformFieldsOf(thread: Handle): Handle {
  const holder = thread.area.bootClass("java/lang/Thread").findField("holder");
  return holder ? thread.getObject(holder) : thread;
}

/** Sets `threadStatus` without making a handle. */
export function writeThreadStatus(area: MethodArea, thread: number, status: number): void {
  const holder = area.bootClass("java/lang/Thread").findField("holder");
  const fields = holder ? area.memory.word(thread + holder.offset) : thread;
  if (fields !== 0) area.memory.setWord(fields + area.classOfObject(fields).field("threadStatus").offset, status);
}

/** For a thread that `Thread.start` did not start. Only Java 17's groups list their threads. */
export function* joinThreadGroup(thread: Handle): Routine {
  const group = platformFieldsOf(thread).getObject("group");
  if (thread.area.bootClass("java/lang/ThreadGroup").findField("threads"))
    yield* callVirtual(group, "add(Ljava/lang/Thread;)V", thread);
}

import { construct } from "../../../classes/static-calls.js";
import type { Routine } from "../../../control/routine.js";
import { joinThreadGroup, platformFieldsOf } from "../../../threads/thread-object.js";
import type { NativeEnv } from "../../env.js";
import { type JavaThread, ThreadStatus } from "../../../threads/java-thread.js";
import { reportUncaught } from "./thread-lifecycle.js";

const PRIORITY = 9;

/** A daemon in the system thread group that runs Java code for the VM, which cannot do so in a collection or a callback. */
export class ServiceThread {
  private readonly jobs: (() => Routine)[] = [];
  private isStarted = false;
  /** Set while it has no job. */
  private idle: JavaThread | null = null;

  constructor(
    private readonly env: NativeEnv,
    private readonly name: string,
  ) {}

  *ensureStarted(): Routine {
    if (this.isStarted) return;
    this.isStarted = true;
    const { area, objects, options, scheduler, thread } = this.env;
    let group = platformFieldsOf(objects.handle(thread.object)).getObject("group");
    while (!group.getObject("parent").isNull) group = group.getObject("parent");
    const object = yield* construct(
      area.bootClass("java/lang/Thread"),
      "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V",
      group,
      this.name,
    );
    platformFieldsOf(object).setBoolean("daemon", true);
    platformFieldsOf(object).setInt("priority", PRIORITY);
    yield* joinThreadGroup(object);
    object.setLong("eetop", BigInt(scheduler.start(object.address, true, options.stackSize, () => this.serve()).id));
  }

  /** It allocates nothing on the heap and calls no Java, so it may be used anywhere. */
  post(job: () => Routine): void {
    this.jobs.push(job);
    if (this.idle) this.env.scheduler.wake(this.idle);
  }

  private *serve(): Routine {
    const { env } = this;
    for (;;) {
      this.idle = env.thread;
      while (this.jobs.length === 0) yield* env.scheduler.block(ThreadStatus.runnable, false);
      this.idle = null;
      try {
        yield* this.jobs.shift()!();
      } catch (error) {
        yield* reportUncaught(env, error);
      }
      env.objects.releaseHandles(0);
    }
  }
}

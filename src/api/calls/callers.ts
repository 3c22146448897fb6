// The Java threads that make JavaScript's calls. JavaScript runs only between turns, when no Java is on V8's stack.
import { call, callVirtual } from "../../classes/calls.js";
import type { Method } from "../../classes/method.js";
import { isJavaException } from "../../classes/objects/exceptions.js";
import type { Handle } from "../../classes/objects/handle.js";
import { Access } from "../../classfile/access-flags.js";
import { javaLang } from "../../control/java-error.js";
import type { Routine } from "../../control/routine.js";
import { type JavaThread, ThreadStatus } from "../../threads/java-thread.js";
import { joinThreadGroup, platformFieldsOf } from "../../threads/thread-object.js";
import { becomeThread } from "../../vm/boot.js";
import { applicationLoader } from "../../vm/snapshot/restore.js";
import type { Vm } from "../../vm/vm.js";
import { defineNativeClass } from "../../classes/loading/native-class.js";
import type { Job } from "./job.js";

/**
 * A callback that calls Java stays on V8's stack, which Java needs most of. Other threads' callbacks would pile up on it,
 * so beyond a few, such a call goes ahead of those threads.
 */
const NESTING = { fair: 8, most: 100 };

const ENTRY_CLASS = "dalgona/JavaScript";

/** A thread that waits for jobs: the main one, one of the pool, or one that has called JavaScript. */
class Station {
  job: Job | null = null;

  constructor(readonly thread: JavaThread) {}
}

export class Callers {
  /** Where a synchronous call goes: to the thread that called the running JavaScript, or else the main one. */
  private current!: Station;
  /** How many callbacks are in progress. */
  private depth = 0;
  private readonly queue: Job[] = [];
  private readonly idle: JavaThread[] = [];
  /** Whether a thread is on its way to the queue. */
  private isSummoned = false;
  private started = 0;
  /** The frame beneath each call. Methods that ask for their caller find a class of the class path. */
  private entry!: Method;
  private readonly entering = new Map<JavaThread, Routine>();
  /** The main thread keeps these. */
  private group!: Handle;
  private loader!: Handle;

  constructor(private readonly vm: Vm) {}

  /** The main thread's work. It never ends. */
  *serveAsMain(onReady: () => void): Routine {
    const { area, objects, thread } = this.vm;
    this.group = platformFieldsOf(objects.handle(thread.object)).getObject("group");
    this.loader = applicationLoader(this.vm);
    const loader = area.loaderOf(this.loader);
    // A copy of a checkpoint has it already.
    const type =
      loader.classes.get(ENTRY_CLASS) ??
      (yield* defineNativeClass(area, loader, {
        name: ENTRY_CLASS,
        interfaces: [],
        methods: [{ name: "call", descriptor: "()V" }],
        methodFlags: Access.private | Access.static,
      }));
    this.entry = type.methods[0];
    this.current = new Station(thread);
    onReady();
    yield* this.enter(this.serve(this.current, () => false));
  }

  /** Whether a synchronous call would be the only one on the main thread. */
  get isMainFree(): boolean {
    return this.depth === 0 && !this.current.job;
  }

  findNative(method: Method): (() => Routine) | undefined {
    if (method !== this.entry) return undefined;
    return () => {
      const routine = this.entering.get(this.vm.thread);
      if (!routine) throw javaLang("IllegalCallerException");
      this.entering.delete(this.vm.thread);
      return routine;
    };
  }

  /** The station is busy only with a call that was given up, and so goes on by itself. */
  postSynchronous(job: Job): void {
    if (this.depth > NESTING.most)
      throw new RangeError(`Calls between JavaScript and Java are nested more than ${NESTING.most} deep`);
    if (this.current.job) return this.post(job);
    this.current.job = job;
    if (this.depth > NESTING.fair) this.vm.scheduler.wakeFirst(this.current.thread);
    else this.vm.scheduler.wake(this.current.thread);
  }

  /** For a thread of the pool, which grows while all of them are busy. */
  post(job: Job): void {
    this.queue.push(job);
    this.summon();
  }

  /** Runs JavaScript for the current thread, which makes that code's synchronous calls meanwhile. */
  *callOut(action: () => unknown): Routine<{ value: unknown } | { error: unknown }> {
    const { scheduler, thread } = this.vm;
    const station = new Station(thread);
    let outcome: { value: unknown } | { error: unknown } | undefined;
    scheduler.afterTurn(() => {
      const outer = this.current;
      this.current = station;
      this.depth++;
      try {
        outcome = { value: action() };
      } catch (error) {
        outcome = { error };
      }
      this.depth--;
      this.current = outer;
      if (!station.job) scheduler.wake(thread);
    });
    yield* this.serve(station, () => outcome !== undefined);
    return outcome!;
  }

  private *enter(routine: Routine): Routine {
    this.entering.set(this.vm.thread, routine);
    yield* call(this.entry);
  }

  /** Does the station's jobs, waiting for each, until it has none and `isDone`. */
  private *serve(station: Station, isDone: () => boolean): Routine {
    const { scheduler, objects, thread } = this.vm;
    while (station.job || !isDone()) {
      if (!station.job) yield scheduler.rest();
      const { job } = station;
      if (!job) continue;
      const mark = objects.handles.length;
      job.thread = thread;
      try {
        const work = job.start();
        job.succeed("kind" in work ? yield work : yield* work);
      } catch (error) {
        yield* job.fail(error);
      }
      objects.releaseHandles(mark);
      station.job = null;
    }
  }

  private summon(): void {
    const { scheduler, options } = this.vm;
    if (this.isSummoned || this.queue.length === 0) return;
    try {
      if (this.idle.length > 0) scheduler.wake(this.idle.pop()!);
      else scheduler.start(0, true, options.stackSize, () => this.joinPool());
      this.isSummoned = true;
    } catch (error) {
      if (!isJavaException(error)) throw error;
      // At the limit on threads, jobs wait for those that the pool has.
      if (this.started > 0) return;
      this.queue.pop();
      throw new RangeError("Java has as many threads as maxThreads allows, and the call needs another", {
        cause: error,
      });
    }
  }

  private *joinPool(): Routine {
    const { objects, thread } = this.vm;
    yield* becomeThread(this.vm, this.group, `JavaScript-${++this.started}`);
    const object = objects.handle(thread.object);
    yield* joinThreadGroup(object);
    yield* callVirtual(object, "setContextClassLoader(Ljava/lang/ClassLoader;)V", this.loader);
    yield* this.enter(this.serveQueue());
  }

  private *serveQueue(): Routine {
    const { scheduler, thread } = this.vm;
    const station = new Station(thread);
    for (;;) {
      this.isSummoned = false;
      while ((station.job = this.queue.shift() ?? null)) {
        this.summon();
        yield* this.serve(station, () => true);
      }
      this.idle.push(thread);
      while (this.idle.includes(thread)) yield* scheduler.block(ThreadStatus.runnable, false);
    }
  }
}

// The order in which a VM brings the class library up and takes it down.
import { call } from "../classes/calls.js";
import { initialize } from "../classes/initialization.js";
import type { MethodArea } from "../classes/method-area.js";
import type { Handle } from "../classes/objects/handle.js";
import { createFirstMirrors } from "../classes/objects/mirrors.js";
import { writeValue } from "../classes/objects/values.js";
import { callStatic, construct, instantiate } from "../classes/static-calls.js";
import type { Routine } from "../control/routine.js";
import type { Engine } from "../engine/engine.js";
import { KB } from "../memory/address-map.js";
import type { NativeEnv } from "../natives/env.js";
import { exitThread } from "../natives/java/lang/thread-lifecycle.js";
import { ThreadStatus } from "../threads/java-thread.js";
import { joinThreadGroup, platformFieldsOf } from "../threads/thread-object.js";

const NORMAL_PRIORITY = 5;

/** What `UnsafeConstants` wants from the VM. Addresses are 64 bits wide to Java, as the library was built for that. */
const MACHINE = {
  ADDRESS_SIZE0: 8,
  PAGE_SIZE: 4 * KB,
  BIG_ENDIAN: false,
  UNALIGNED_ACCESS: true,
  DATA_CACHE_LINE_FLUSH_SIZE: 0,
};

/** The first half of boot, after which all of `java.base` works. */
export function* startJavaBase(env: NativeEnv, engine: Engine): Routine {
  const { area } = env;
  area.bootClass("java/lang/Object");
  describeReferences(env);
  createFirstMirrors(area);
  engine.bindLibrary();

  yield* initializeAll(
    area,
    "java/lang/String",
    "java/lang/System",
    "java/lang/Class",
    "jdk/internal/misc/UnsafeConstants",
  );
  for (const [name, value] of Object.entries(MACHINE)) {
    const field = area.bootClass("jdk/internal/misc/UnsafeConstants").field(name);
    writeValue(env.memory, field.offset, field.descriptor, value);
  }
  yield* createMainThread(env);
  yield* initializeAll(area, "java/lang/Module", "java/lang/reflect/Method", "java/lang/ref/Finalizer");

  yield* callStatic(area.bootClass("java/lang/System"), "initPhase1()V");
  yield* engine.preallocateErrors();
  yield* initializeAll(
    area,
    "java/lang/NullPointerException",
    "java/lang/invoke/MethodHandle",
    "java/lang/invoke/MemberName",
    "java/lang/invoke/MethodHandleNatives",
  );
}

/** The second half. Returns false if the module system could not be set up, in which case the library has said why. */
export function* startModuleSystem({ area }: NativeEnv): Routine<boolean> {
  const system = area.bootClass("java/lang/System");
  if ((yield* callStatic(system, "initPhase2(ZZ)I", false, false)) !== 0) return false;
  yield* callStatic(system, "initPhase3()V");
  return true;
}

/** What follows `main`: its thread ends, the other threads that are not daemons end, and the shutdown hooks run (JLS §12.8). */
export function* shutDown(env: NativeEnv): Routine {
  const { area, objects, scheduler, thread } = env;
  const group = platformFieldsOf(objects.handle(thread.object)).getObject("group");
  yield* exitThread(env);
  yield* becomeThread(env, group, "DestroyJavaVM");
  yield* joinThreadGroup(objects.handle(thread.object));
  yield* scheduler.awaitLastUserThread();
  yield* callStatic(area.bootClass("java/lang/Shutdown"), "shutdown()V");
}

function* initializeAll(area: MethodArea, ...names: string[]): Routine {
  for (const name of names) yield* initialize(area.bootClass(name));
}

export function describeReferences({ area, heap }: NativeEnv): void {
  const soft = area.bootClass("java/lang/ref/SoftReference");
  const [referent, discovered, next, softTimestamp, softClock] = [
    "referent",
    "discovered",
    "next",
    "timestamp",
    "clock",
  ].map((name) => soft.field(name).offset);
  heap.referenceLayout = { referent, discovered, next, softTimestamp, softClock };
}

function* createMainThread(env: NativeEnv): Routine {
  const groupClass = env.area.bootClass("java/lang/ThreadGroup");
  const system = yield* construct(groupClass, "()V");
  const main = yield* construct(groupClass, "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V", system, "main");
  yield* becomeThread(env, main, "main");
}

/** Gives the running thread a new `Thread` object. Its constructor copies from the current thread, which is already itself. */
export function* becomeThread({ area, scheduler, thread }: NativeEnv, group: Handle, name: string | null): Routine {
  const type = area.bootClass("java/lang/Thread");
  const object = yield* instantiate(type);
  if (type.findField("priority")) object.setInt("priority", NORMAL_PRIORITY);
  object.setLong("eetop", BigInt(thread.id));
  thread.object = object.address;
  scheduler.publishCurrent();
  const second = name === null ? "Runnable" : "String";
  yield* call(type.method(`<init>(Ljava/lang/ThreadGroup;Ljava/lang/${second};)V`), object, group, name);
  scheduler.setStatus(thread, ThreadStatus.runnable);
}

/** The life of a thread that stands for one of C's. */
export function* runAttached(env: NativeEnv, group: Handle, name: string | null, body: Routine): Routine {
  const { objects, scheduler, thread } = env;
  const [main] = scheduler.threads.values();
  yield* becomeThread(
    env,
    group.isNull ? platformFieldsOf(objects.handle(main.object)).getObject("group") : group,
    name,
  );
  const object = objects.handle(thread.object);
  platformFieldsOf(object).setBoolean("daemon", thread.isDaemon);
  yield* joinThreadGroup(object);
  yield* body;
  yield* exitThread(env);
}

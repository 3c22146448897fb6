import type { Handle } from "../../../classes/objects/handle.js";
import { callStatic } from "../../../classes/static-calls.js";
import { javaLang } from "../../../control/java-error.js";
import type { Routine } from "../../../control/routine.js";
import { ClassRecord, ClassTrait, ObjectKind } from "../../../memory/metadata-layout.js";
import { ArrayHeader, ObjectHeader } from "../../../memory/object-layout.js";
import type { NativeEnv } from "../../env.js";
import { nativesOf } from "../../native-method.js";
import { isInterrupted, throwIfInterrupted } from "./thread-signals.js";

export const objectNatives = nativesOf("java/lang/Object", {
  /** The engine comes here only for an object that has a finalizer. */
  "<init>()V": (env, self) => (env.options.runsFinalizers ? registerFinalizer(self) : undefined),

  "clone()Ljava/lang/Object;"(env, self) {
    const type = self.class;
    if (type.isArray) {
      const bytes = self.length * (1 << type.word(ClassRecord.elementShift));
      return copyContents(env, self, env.objects.newArray(type, self.length), ArrayHeader.end + bytes);
    }
    // A copy of a `Reference` would be unknown to the collector that is about to clear the original.
    if (!type.has(ClassTrait.cloneable) || type.word(ClassRecord.kind) !== ObjectKind.instance) {
      throw javaLang("CloneNotSupportedException", type.externalName);
    }
    const copy = copyContents(env, self, env.objects.newInstance(type), type.word(ClassRecord.instanceSize));
    return type.has(ClassTrait.finalizable) && env.options.runsFinalizers ? withFinalizer(copy) : copy;
  },

  "notify()V": (env, self) => env.monitors.notify(self, 1),
  "notifyAll()V": (env, self) => env.monitors.notify(self, Infinity),

  *"wait(J)V"(env, self, timeoutMs) {
    if (timeoutMs < 0n) throw javaLang("IllegalArgumentException", "timeout value is negative");
    env.monitors.requireOwner(self);
    const { monitorWaiting, monitorWaited } = env.scheduler.events;
    if (monitorWaiting) yield* monitorWaiting(self, timeoutMs);
    throwIfInterrupted(env);
    const wasNotified = yield* env.monitors.wait(self, timeoutMs === 0n ? Infinity : Number(timeoutMs));
    if (monitorWaited) yield* monitorWaited(self, !wasNotified && !isInterrupted(env));
    // JLS §17.2.4: an interrupt must not swallow a notification.
    if (!wasNotified) throwIfInterrupted(env);
  },
});

function copyContents({ memory }: NativeEnv, original: Handle, copy: Handle, size: number): Handle {
  memory.u8.copyWithin(copy.address + ObjectHeader.end, original.address + ObjectHeader.end, original.address + size);
  if (copy.class.word(ClassRecord.kind) !== ObjectKind.primitiveArray) memory.dirtyCards(copy.address, size - 1);
  return copy;
}

function* withFinalizer(object: Handle): Routine<Handle> {
  yield* registerFinalizer(object);
  return object;
}

function registerFinalizer(object: Handle): Routine {
  return callStatic(object.area.bootClass("java/lang/ref/Finalizer"), "register(Ljava/lang/Object;)V", object);
}

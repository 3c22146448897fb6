import type { Field } from "../../../../classes/field.js";
import { initialize } from "../../../../classes/initialization.js";
import type { JavaClass } from "../../../../classes/java-class.js";
import { type Handle, Thrown } from "../../../../classes/objects/handle.js";
import { reflectedField } from "../../../../classes/reflected-members.js";
import { instantiate } from "../../../../classes/static-calls.js";
import { Access } from "../../../../classfile/access-flags.js";
import { JavaError, javaLang } from "../../../../control/java-error.js";
import { ClassRecord } from "../../../../memory/metadata-layout.js";
import { ArrayHeader } from "../../../../memory/object-layout.js";
import { defineOrdinaryClass } from "../../../java/lang/class-loader.js";
import { isInterrupted, liveThreadOf } from "../../../java/lang/thread-signals.js";
import { nativesOf } from "../../../native-method.js";
import { ThreadStatus } from "../../../../threads/java-thread.js";
import { ABSOLUTE_OFFSET } from "./unsafe-memory.js";

/** The part of `Unsafe` that deals in classes, objects and threads. Its loads and stores are intrinsics of the engine. */
export const unsafeNatives = nativesOf("jdk/internal/misc/Unsafe", {
  "static registerNatives()V"() {},

  "objectFieldOffset0(Ljava/lang/reflect/Field;)J": (_env, _self, field) => unsafeOffsetOf(requireField(field, false)),
  "staticFieldOffset0(Ljava/lang/reflect/Field;)J": (_env, _self, field) => unsafeOffsetOf(requireField(field, true)),
  "staticFieldBase0(Ljava/lang/reflect/Field;)Ljava/lang/Object;": (_env, _self, field) =>
    requireField(field, true).holder.mirror,

  "objectFieldOffset1(Ljava/lang/Class;Ljava/lang/String;)J"(_env, _self, { mirroredClass }, { text: name }) {
    const field = mirroredClass.fields.find((each) => each.name === name && !each.isInjected);
    if (!field) throw javaLang("InternalError");
    return unsafeOffsetOf(field);
  },

  "arrayBaseOffset0(Ljava/lang/Class;)I"(_env, _self, mirror) {
    requireArrayClass(mirror);
    return ArrayHeader.end;
  },
  "arrayIndexScale0(Ljava/lang/Class;)I": (_env, _self, mirror) =>
    1 << requireArrayClass(mirror).word(ClassRecord.elementShift),

  "shouldBeInitialized0(Ljava/lang/Class;)Z": (_env, _self, { mirroredClass }) => !mirroredClass.isInitialized,
  "ensureClassInitialized0(Ljava/lang/Class;)V": (_env, _self, { mirroredClass }) => initialize(mirroredClass),

  "allocateInstance(Ljava/lang/Class;)Ljava/lang/Object;"(env, _self, { mirroredClass: type }) {
    if (type.isPrimitive) throw javaLang("InstantiationException");
    if (type.isArray || type.is(Access.abstract | Access.interface))
      throw javaLang("InstantiationException", type.externalName);
    if (type.name === "java/lang/Class") throw javaLang("IllegalAccessException", type.externalName);
    return type.isInitialized ? env.objects.newInstance(type) : instantiate(type);
  },

  "defineClass0(Ljava/lang/String;[BIILjava/lang/ClassLoader;Ljava/security/ProtectionDomain;)Ljava/lang/Class;": (
    env,
    _self,
    name,
    bytes,
    offset,
    length,
    loader,
    domain,
  ) => defineOrdinaryClass(env, loader, name, bytes.bytes(offset, length), domain, null),

  "throwException(Ljava/lang/Throwable;)V"(_env, _self, throwable) {
    throw throwable.isNull ? javaLang("NullPointerException") : new Thrown(throwable);
  },

  /** `time` is milliseconds since 1970 if it is absolute, and otherwise nanoseconds from now, with 0 for no limit. */
  *"park(ZJ)V"(env, _self, isAbsolute, time) {
    const { thread } = env;
    const timeoutMs = isAbsolute ? Number(time) - env.host.epochMs() : time === 0n ? Infinity : Number(time) / 1e6;
    if (!thread.hasParkPermit && timeoutMs > 0 && !isInterrupted(env)) {
      yield* env.scheduler.block(
        timeoutMs === Infinity ? ThreadStatus.parked : ThreadStatus.timedParked,
        true,
        timeoutMs,
      );
    }
    thread.hasParkPermit = false;
  },

  "unpark(Ljava/lang/Object;)V"(env, _self, object) {
    const thread = object.isNull ? undefined : liveThreadOf(env, object);
    if (!thread) return;
    thread.hasParkPermit = true;
    if (thread.status === ThreadStatus.parked || thread.status === ThreadStatus.timedParked) env.scheduler.wake(thread);
  },

  "getLoadAverage0([DI)I"(env, _self, result, count) {
    const averages = env.host.system.loadAverage().slice(0, count);
    result.bytes().set(new Uint8Array(Float64Array.from(averages).buffer));
    return averages.length;
  },
});

/** The offset that `Unsafe` takes for a field, along with the object or, if it is static, the holder's `Class` object. */
export function unsafeOffsetOf(field: Field): bigint {
  return BigInt(field.isStatic ? ABSOLUTE_OFFSET + field.offset : field.offset);
}

function requireField(reflected: Handle, mustBeStatic: boolean): Field {
  const field = reflectedField(reflected);
  if (field.isStatic !== mustBeStatic) throw javaLang("IllegalArgumentException");
  return field;
}

function requireArrayClass({ mirroredClass }: Handle): JavaClass {
  // HotSpot asks for an exception class that does not exist, and this is what its callers see.
  if (!mirroredClass.isArray) throw new JavaError("java/lang/NoClassDefFoundError", "java/lang/InvalidClassException");
  return mirroredClass;
}

import { newDirectBuffer } from "../../classes/objects/direct-byte-buffer.js";
import type { Handle } from "../../classes/objects/handle.js";
import { javaLang } from "../../control/java-error.js";
import type { JniEnv } from "../jni-env.js";
import { ReferenceKind } from "../references.js";
import {
  jboolean,
  jclass,
  jint,
  jlong,
  jniFunction,
  type JniFunctions,
  jobject,
  nothing,
  pointer,
  status,
} from "../types.js";

const MAX_CAPACITY = 2n ** 31n - 1n;

/** References, monitors and direct buffers. */
export function objectFunctions(): JniFunctions {
  const create = (kind: number) =>
    jniFunction(pointer, [jobject], (env, object) => env.references.create(kind, object.address));
  const remove = (kind: number) =>
    jniFunction(nothing, [pointer], (env, reference) => env.references.delete(kind, reference));
  return {
    NewLocalRef: create(ReferenceKind.local),
    NewGlobalRef: create(ReferenceKind.global),
    NewWeakGlobalRef: create(ReferenceKind.weak),
    DeleteLocalRef: remove(ReferenceKind.local),
    DeleteGlobalRef: remove(ReferenceKind.global),
    DeleteWeakGlobalRef: remove(ReferenceKind.weak),
    GetObjectRefType: jniFunction(jint, [pointer], (env, reference) => env.references.kindOf(reference)),

    // A frame grows as it needs to, so any capacity is there.
    EnsureLocalCapacity: jniFunction(jint, [jint], (_, capacity) => (capacity < 0 ? -1 : 0)),
    PushLocalFrame: jniFunction(jint, [jint], (env, capacity) => {
      if (capacity < 0) return -1;
      env.thread.locals.pushFrame();
      return 0;
    }),
    /** The native method's own frame is never popped. */
    PopLocalFrame: jniFunction(jobject, [jobject], ({ thread: { locals }, frame }, result) => {
      locals.popFramesTo(Math.max(locals.depth - 1, frame.depth + 1));
      return result;
    }),

    IsSameObject: jniFunction(jboolean, [jobject, jobject], (_, a, b) => a.address === b.address),
    GetObjectClass: jniFunction(jclass, [jobject], (_, object) => object.class),
    IsInstanceOf: jniFunction(
      jboolean,
      [jobject, jclass],
      (_, object, type) => object.isNull || object.isInstanceOf(type),
    ),
    IsVirtualThread: jniFunction(jboolean, [jobject], ({ area }, object) => {
      const type = area.bootLoader.classes.get("java/lang/BaseVirtualThread");
      return type !== undefined && object.isInstanceOf(type);
    }),

    MonitorEnter: jniFunction(status, [jobject], (env, object) => env.vm.monitors.enter(object)),
    MonitorExit: jniFunction(status, [jobject], (env, object) => env.vm.monitors.exit(object.target)),

    NewDirectByteBuffer: jniFunction(jobject, [pointer, jlong], (env, address, capacity) => {
      if (capacity < 0n || capacity > MAX_CAPACITY)
        throw javaLang("IllegalArgumentException", `JNI NewDirectByteBuffer passed a capacity of ${capacity}`);
      return newDirectBuffer(env.area, address, Number(capacity));
    }),
    GetDirectBufferAddress: jniFunction(pointer, [jobject], (env, buffer) =>
      isDirect(env, buffer) ? Number(buffer.getLong("address")) : 0,
    ),
    GetDirectBufferCapacity: jniFunction(jlong, [jobject], (env, buffer) =>
      isDirect(env, buffer) ? BigInt(buffer.getInt("capacity")) : -1n,
    ),
  };
}

function isDirect({ area }: JniEnv, object: Handle): boolean {
  return ["sun/nio/ch/DirectBuffer", "java/nio/Buffer"].every((name) => object.isInstanceOf(area.bootClass(name)));
}

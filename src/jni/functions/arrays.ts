import type { Handle } from "../../classes/objects/handle.js";
import { javaLang } from "../../control/java-error.js";
import { ArrayHeader } from "../../memory/object-layout.js";
import { copyToC, reportCopy } from "../c-memory.js";
import type { JniEnv } from "../jni-env.js";
import {
  jclass,
  jint,
  jniFunction,
  type JniFunction,
  type JniFunctions,
  jobject,
  nothing,
  pointer,
  PRIMITIVE_TYPES,
} from "../types.js";

/** The modes of `Release…ArrayElements`. 0 copies back and frees. */
const JNI_COMMIT = 1;
const JNI_ABORT = 2;

export function arrayFunctions(): JniFunctions {
  const functions: Record<string, JniFunction> = {
    GetArrayLength: jniFunction(jint, [jobject], (_, array) => array.length),

    NewObjectArray: jniFunction(jobject, [jint, jclass, jobject], (env, length, component, initial) => {
      const array = env.objects.newArray(env.area.arrayOf(component), length);
      for (let index = 0; !initial.isNull && index < length; index++) array.setElement(index, initial);
      return array;
    }),
    GetObjectArrayElement: jniFunction(jobject, [jobject, jint], (_, array, index) =>
      array.getElement(checked(array, index)),
    ),
    SetObjectArrayElement: jniFunction(nothing, [jobject, jint, jobject], (_, array, index, value) => {
      checked(array, index);
      if (!value.isNull && !value.isInstanceOf(array.class.component!)) {
        const place = array.class.typeName.replace("[]", `[${index}]`);
        throw javaLang("ArrayStoreException", `type mismatch: can not store ${value.class.externalName} to ${place}`);
      }
      array.setElement(index, value);
    }),

    // The array itself: until it is released C may call no other JNI function, and no other thread runs, so nothing can start a
    // collection. Only between calls that come through the event loop can the others not be held back.
    GetPrimitiveArrayCritical: jniFunction(pointer, [jobject, pointer], (env, array, isCopy) => {
      const { code, thread } = env;
      const isGuest = env.vm.scheduler.cFrames.guest === thread.java;
      reportCopy(code, isCopy, isGuest);
      if (isGuest) return copyToC(code, array.bytes());
      thread.criticals++;
      return env.memoryBase + array.target + ArrayHeader.end;
    }),
    ReleasePrimitiveArrayCritical: jniFunction(nothing, [jobject, pointer, jint], (env, array, elements, mode) => {
      if (env.vm.nativeMemory.offsetOf(elements) < 0) release(env, array, elements, mode);
      else env.thread.criticals = Math.max(env.thread.criticals - 1, 0);
    }),
  };

  const getElements = jniFunction(pointer, [jobject, pointer], ({ code }, array, isCopy) => {
    reportCopy(code, isCopy, true);
    return copyToC(code, array.bytes());
  });
  const releaseElements = jniFunction(nothing, [jobject, pointer, jint], release);
  const getRegion = jniFunction(nothing, [jobject, jint, jint, pointer], ({ code }, array, start, length, buffer) =>
    code.write(buffer, region(array, start, length)),
  );
  const setRegion = jniFunction(nothing, [jobject, jint, jint, pointer], ({ code }, array, start, length, buffer) =>
    code.read(buffer, region(array, start, length)),
  );
  for (const { name, descriptor } of PRIMITIVE_TYPES) {
    functions[`New${name}Array`] = jniFunction(jobject, [jint], (env, length) =>
      env.objects.newArray(`[${descriptor}`, length),
    );
    functions[`Get${name}ArrayElements`] = getElements;
    functions[`Release${name}ArrayElements`] = releaseElements;
    functions[`Get${name}ArrayRegion`] = getRegion;
    functions[`Set${name}ArrayRegion`] = setRegion;
  }
  return functions;
}

function release({ code }: JniEnv, array: Handle, copy: number, mode: number): void {
  if (mode !== JNI_ABORT) code.read(copy, array.bytes());
  if (mode !== JNI_COMMIT) code.free(copy);
}

function checked(array: Handle, index: number): number {
  if (index >= 0 && index < array.length) return index;
  throw javaLang("ArrayIndexOutOfBoundsException", `Index ${index} out of bounds for length ${array.length}`);
}

function region(array: Handle, start: number, length: number): Uint8Array {
  if (length < 0) throw javaLang("ArrayIndexOutOfBoundsException", `Length ${length} is negative`);
  return array.bytes(start, length);
}

// The two tables of function pointers that C sees, behind `JNIEnv *` and `JavaVM *`.
import { isJavaException } from "../classes/objects/exceptions.js";
import type { Thrown } from "../classes/objects/handle.js";
import type { Routine } from "../control/routine.js";
import type { CValue, VariadicArguments } from "../host/foreign-code.js";
import { copyToC, pointerBytes } from "./c-memory.js";
import { arrayFunctions } from "./functions/arrays.js";
import { callFunctions } from "./functions/calls.js";
import { classFunctions } from "./functions/classes.js";
import { exceptionFunctions } from "./functions/exceptions.js";
import { fieldFunctions } from "./functions/fields.js";
import { invocationFunctions } from "./functions/invocation.js";
import { objectFunctions } from "./functions/objects.js";
import { stringFunctions } from "./functions/strings.js";
import type { JniEnv } from "./jni-env.js";
import {
  FIELD_TYPES,
  type JavaType,
  type JniFunction,
  type JniFunctions,
  PRIMITIVE_TYPES,
  RESULT_TYPES,
} from "./types.js";

/** The order of `JNINativeInterface`, after its reserved slots. */
function interfaceOrder(): string[] {
  const each = (types: readonly JavaType[], pattern: string) => types.map(({ name }) => pattern.replace("*", name));
  const forms = (names: string[]) => names.flatMap((name) => [name, `${name}V`, `${name}A`]);
  const words = (text: string) => text.split(/\s+/);
  return [
    words(`GetVersion DefineClass FindClass FromReflectedMethod FromReflectedField ToReflectedMethod GetSuperclass
      IsAssignableFrom ToReflectedField Throw ThrowNew ExceptionOccurred ExceptionDescribe ExceptionClear FatalError
      PushLocalFrame PopLocalFrame NewGlobalRef DeleteGlobalRef DeleteLocalRef IsSameObject NewLocalRef
      EnsureLocalCapacity AllocObject`),
    forms(["NewObject"]),
    words("GetObjectClass IsInstanceOf GetMethodID"),
    forms(each(RESULT_TYPES, "Call*Method")),
    forms(each(RESULT_TYPES, "CallNonvirtual*Method")),
    "GetFieldID",
    each(FIELD_TYPES, "Get*Field"),
    each(FIELD_TYPES, "Set*Field"),
    "GetStaticMethodID",
    forms(each(RESULT_TYPES, "CallStatic*Method")),
    "GetStaticFieldID",
    each(FIELD_TYPES, "GetStatic*Field"),
    each(FIELD_TYPES, "SetStatic*Field"),
    words(`NewString GetStringLength GetStringChars ReleaseStringChars NewStringUTF GetStringUTFLength GetStringUTFChars
      ReleaseStringUTFChars GetArrayLength NewObjectArray GetObjectArrayElement SetObjectArrayElement`),
    each(PRIMITIVE_TYPES, "New*Array"),
    each(PRIMITIVE_TYPES, "Get*ArrayElements"),
    each(PRIMITIVE_TYPES, "Release*ArrayElements"),
    each(PRIMITIVE_TYPES, "Get*ArrayRegion"),
    each(PRIMITIVE_TYPES, "Set*ArrayRegion"),
    words(`RegisterNatives UnregisterNatives MonitorEnter MonitorExit GetJavaVM GetStringRegion GetStringUTFRegion
      GetPrimitiveArrayCritical ReleasePrimitiveArrayCritical GetStringCritical ReleaseStringCritical NewWeakGlobalRef
      DeleteWeakGlobalRef ExceptionCheck NewDirectByteBuffer GetDirectBufferAddress GetDirectBufferCapacity
      GetObjectRefType GetModule IsVirtualThread GetStringUTFLengthAsLong`),
  ].flat();
}

const RESERVED_SLOTS = { env: 4, vm: 3 };

/** Builds both tables in C's memory, where they stay for as long as the process lives. */
export function publishTables(env: JniEnv): JniEnv["pointers"] {
  const functions: JniFunctions = {
    ...classFunctions(),
    ...objectFunctions(),
    ...exceptionFunctions(),
    ...callFunctions(),
    ...fieldFunctions(),
    ...stringFunctions(),
    ...arrayFunctions(),
  };
  const publish = (reserved: number, entries: readonly JniFunction[]): number => {
    const slots = [...new Array<number>(reserved).fill(0), ...entries.map((entry) => callbackFor(env, entry))];
    return copyToC(env.code, pointerBytes([copyToC(env.code, pointerBytes(slots))]));
  };
  const ordered = interfaceOrder().map((name) => functions[name]);
  return {
    env: publish(RESERVED_SLOTS.env, ordered),
    vm: publish(RESERVED_SLOTS.vm, Object.values(invocationFunctions())),
  };
}

function callbackFor(env: JniEnv, entry: JniFunction): number {
  const signature = { result: entry.result.c, parameters: ["pointer" as const, ...entry.parameters.map(({ c }) => c)] };
  return entry.isVariadic
    ? env.code.variadicCallback(signature, (fixed, rest) => serve(env, entry, fixed, rest))
    : env.code.callback(signature, (...args) => serve(env, entry, args));
}

/** Nothing may be thrown at C: a Java exception becomes pending, and a fault in the VM ends the process. */
function serve(env: JniEnv, entry: JniFunction, args: readonly CValue[], rest?: VariadicArguments): CValue {
  const { objects } = env;
  const { foreignFrames } = env.vm.engine;
  const handleMark = objects.handles.length;
  try {
    const values = entry.parameters.map((type, index) => type.fromC(env, args[index + 1]));
    const result = entry.body(env, ...([...values, rest] as never[]));
    return entry.result.toC(env, isRoutine(result) ? foreignFrames.complete(result) : result);
  } catch (error) {
    if (!isJavaException(error)) env.abort(error instanceof Error ? error.message : String(error));
    try {
      foreignFrames.complete(throwing(error));
    } catch (thrown) {
      env.frame.exception = (thrown as Thrown).throwable.address;
    }
    return entry.result.failure ?? 0;
  } finally {
    objects.releaseHandles(handleMark);
  }
}

function isRoutine(value: unknown): value is Routine<unknown> {
  return typeof value === "object" && value !== null && Symbol.iterator in value;
}

function* throwing(error: unknown): Routine {
  throw error;
}

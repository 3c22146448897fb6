// The tables of function pointers that C sees, behind `JNIEnv *` and `JavaVM *`.
import { isJavaException } from "../classes/objects/exceptions.js";
import type { Routine } from "../control/routine.js";
import type { CCallback, CSignature, CValue } from "../host/foreign-code.js";
import { copyToC, pointerBytes } from "./c-memory.js";
import { arrayFunctions } from "./functions/arrays.js";
import { callFunctions } from "./functions/calls.js";
import { classFunctions } from "./functions/classes.js";
import { exceptionFunctions } from "./functions/exceptions.js";
import { fieldFunctions } from "./functions/fields.js";
import { defineInvocationFunctions } from "./functions/invocation.js";
import { objectFunctions } from "./functions/objects.js";
import { stringFunctions } from "./functions/strings.js";
import type { JniEnv } from "./jni-env.js";
import type { FunctionTables } from "./jni-vm.js";
import type { Companion } from "./native-thread.js";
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

const FOREIGN_ENV = "a JNI function was called with the JNIEnv of another thread";
const RESERVED_SLOTS = { env: 4, vm: 3 };

/** Windows has only so many callbacks. Further companions share the VM's own table, through the event loop. */
const COMPANION_TABLES = 32;

/** The tables lie in C's memory. Those of the VM's own thread stay for as long as the process lives. */
export class PublishedTables implements FunctionTables {
  readonly inPlace: number;
  readonly vm: number;
  /** Some fill several slots. */
  private readonly functions: readonly JniFunction[];
  private readonly slots: readonly number[];
  private readonly callbacks: readonly CCallback[];
  private companionTables = 0;

  constructor(private readonly env: JniEnv) {
    const { code } = env;
    const byName: JniFunctions = {
      ...classFunctions(),
      ...objectFunctions(),
      ...exceptionFunctions(),
      ...callFunctions(),
      ...fieldFunctions(),
      ...stringFunctions(),
      ...arrayFunctions(),
    };
    const ordered = interfaceOrder().map((name) => byName[name]);
    this.functions = [...new Set(ordered)];
    this.slots = ordered.map((entry) => this.functions.indexOf(entry));
    const signatures = this.functions.map(({ result, parameters, isVariadic }): CSignature => ({
      result: result.c,
      parameters: isVariadic ? code.argumentPlaces : ["pointer", ...parameters.map(({ c }) => c)],
    }));
    const greet = () => env.abort(FOREIGN_ENV);
    this.callbacks = signatures.map((signature, index) => {
      const serve = (args: readonly CValue[]) => this.serve(index, args);
      return { signature, address: env.define(signature, (...args) => this.receive(index, args), { serve, greet }) };
    });
    this.inPlace = this.tableOf(this.callbacks.map(({ address }) => address));
    this.vm = copyToC(code, pointerBytes([this.publish(RESERVED_SLOTS.vm, defineInvocationFunctions(env))]));
  }

  startCompanion(): Companion {
    const os = this.env.code.startThread(this.companionTables < COMPANION_TABLES ? this.callbacks : []);
    if (!os.callbacks) return { os, table: this.inPlace };
    this.companionTables++;
    return { os, table: this.tableOf(os.callbacks) };
  }

  closeCompanion({ os, table }: Companion): void {
    os.close();
    if (table === this.inPlace) return;
    this.companionTables--;
    this.env.code.free(table);
  }

  private *serve(index: number, args: readonly CValue[]): Routine<CValue> {
    const { objects } = this.env;
    const handleMark = objects.handles.length;
    const entry = this.functions[index];
    const result = yield* this.finish(entry, this.begin(entry, args));
    objects.releaseHandles(handleMark);
    return result;
  }

  /** A call through the VM's own table. */
  private receive(index: number, args: readonly CValue[]): CValue {
    const { env } = this;
    const { objects, code } = env;
    try {
      if (!env.isCalledInPlace) {
        const thread = [...env.threads.values()].find((each) => each.pointer === args[0] && each.companionDepth > 0);
        return thread ? env.crossings.runAsGuest(thread, this.serve(index, args)) : env.abort(FOREIGN_ENV);
      }
      const { errno } = code;
      const handleMark = objects.handles.length;
      const entry = this.functions[index];
      const outcome = this.begin(entry, args);
      const result = isRoutine(outcome)
        ? env.vm.engine.foreignFrames.complete(this.finish(entry, outcome))
        : entry.result.toC(env, outcome);
      objects.releaseHandles(handleMark);
      env.thread.useTable(this.inPlace);
      code.errno = errno;
      return result;
    } catch (error) {
      return env.abortFor(error);
    }
  }

  /** Gives the function's result, or a routine that gives it or throws. */
  private begin({ parameters, isVariadic, body }: JniFunction, args: readonly CValue[]): unknown {
    const { env } = this;
    try {
      const values = parameters.map((type, index) => type.fromC(env, args[index + 1]));
      if (isVariadic) values.push(env.code.argumentsInPlaces(args, parameters.length + 1));
      return body(env, ...(values as never[]));
    } catch (error) {
      return throwing(error);
    }
  }

  /** Nothing may be thrown at C: a Java exception becomes pending. */
  private *finish({ result }: JniFunction, outcome: unknown): Routine<CValue> {
    const { env } = this;
    try {
      return result.toC(env, isRoutine(outcome) ? yield* outcome : outcome);
    } catch (error) {
      if (!isJavaException(error)) env.abortFor(error);
      const { throwable } = yield* env.vm.engine.foreignFrames.thrownFor(error);
      env.frame.exception = throwable.address;
      return result.failure ?? 0;
    }
  }

  private tableOf(callbacks: readonly number[]): number {
    return this.publish(
      RESERVED_SLOTS.env,
      this.slots.map((index) => callbacks[index]),
    );
  }

  private publish(reserved: number, functions: readonly number[]): number {
    return copyToC(this.env.code, pointerBytes([...new Array<number>(reserved).fill(0), ...functions]));
  }
}

function isRoutine(value: unknown): value is Routine<unknown> {
  return typeof value === "object" && value !== null && Symbol.iterator in value;
}

function* throwing(error: unknown): Routine {
  throw error;
}

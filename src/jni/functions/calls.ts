import { call } from "../../classes/calls.js";
import { initialize } from "../../classes/initialization.js";
import type { JavaClass } from "../../classes/java-class.js";
import { maximallySpecificMethods } from "../../classes/linking/default-methods.js";
import { selectMethod } from "../../classes/linking/selection.js";
import type { Method } from "../../classes/method.js";
import type { Handle } from "../../classes/objects/handle.js";
import { reflectedMethod, reflectExecutable } from "../../classes/reflected-members.js";
import type { Value } from "../../classes/objects/values.js";
import { instantiate } from "../../classes/static-calls.js";
import { Access } from "../../classfile/access-flags.js";
import { javaLang } from "../../control/java-error.js";
import type { Routine } from "../../control/routine.js";
import type { VariadicArguments } from "../../host/foreign-code.js";
import { readBytes } from "../c-memory.js";
import type { JniEnv } from "../jni-env.js";
import {
  jclass,
  jmethodID,
  jniFunction,
  type JniFunction,
  type JniFunctions,
  jobject,
  ofBits,
  type Parameter,
  pointer,
  type Result,
  RESULT_TYPES,
  text,
} from "../types.js";

const JVALUE_SIZE = 8;

export function callFunctions(): JniFunctions {
  const finder = (isStatic: boolean) =>
    jniFunction(jmethodID, [jclass, text, text], (_, type, name, descriptor) =>
      findMethod(type, name ?? "<init>", descriptor ?? "", isStatic),
    );
  const functions: Record<string, JniFunction> = {
    GetMethodID: finder(false),
    GetStaticMethodID: finder(true),
    FromReflectedMethod: jniFunction(jmethodID, [jobject], function* (_, executable) {
      const method = reflectedMethod(executable);
      yield* initialize(method.holder);
      return method;
    }),
    ToReflectedMethod: jniFunction(jobject, [jobject, jmethodID], (_, _type, method) => reflectExecutable(method)),
    AllocObject: jniFunction(jobject, [jclass], (_, type) => allocate(type)),
    ...threeForms("NewObject", jobject, [jobject], function* (constructor, args, mirror) {
      const object = yield* allocate(mirror.mirroredClass);
      yield* call(constructor, object, ...args);
      return object;
    }),
  };
  for (const { name, type } of RESULT_TYPES) {
    Object.assign(
      functions,
      threeForms(`Call${name}Method`, type, [jobject], (method, args, receiver) =>
        call(selectMethod(receiver.class, method), receiver, ...args),
      ),
      threeForms(`CallNonvirtual${name}Method`, type, [jobject, jobject], (method, args, receiver) => {
        if (receiver.isNull) throw javaLang("NullPointerException");
        return call(method, receiver, ...args);
      }),
      threeForms(`CallStatic${name}Method`, type, [jobject], (method, args) => call(method, ...args)),
    );
  }
  return functions;
}

/** A call takes `leading` references and a method, then its arguments as `...`, in a `va_list` (V) or in an array (A). */
function threeForms<Returned>(
  name: string,
  result: Result<Returned>,
  leading: readonly Parameter<Handle>[],
  perform: (method: Method, args: Value[], target: Handle) => Routine<Returned>,
): JniFunctions {
  const form = <Source>(
    last: Parameter<Source> | null,
    read: (env: JniEnv, method: Method, from: Source) => Value[],
  ) => ({
    result,
    parameters: [...leading, jmethodID, ...(last ? [last] : [])],
    isVariadic: last === null,
    *body(env: JniEnv, ...given: unknown[]): Routine<Returned> {
      const method = given[leading.length] as Method;
      const args = read(env, method, given[leading.length + 1] as Source);
      return yield* perform(method, args, given[0] as Handle);
    },
  });
  const vaList: Parameter<VariadicArguments> = {
    c: "pointer",
    fromC: (env, list) => env.code.argumentsIn(Number(list)),
  };
  return {
    [name]: form(null, fromVariadic),
    [`${name}V`]: form(vaList, fromVariadic),
    [`${name}A`]: form(pointer, fromArray),
  };
}

function fromVariadic(env: JniEnv, method: Method, rest: VariadicArguments): Value[] {
  return method.parameterTypes.map((type) =>
    type === "F" || type === "D" ? rest.double() : ofBits(env, type, rest.integer()),
  );
}

function fromArray(env: JniEnv, { parameterTypes }: Method, address: number): Value[] {
  const view = new DataView(readBytes(env.code, address, parameterTypes.length * JVALUE_SIZE).buffer);
  return parameterTypes.map((type, index) => {
    const at = index * JVALUE_SIZE;
    if (type === "F") return view.getFloat32(at, true);
    return type === "D" ? view.getFloat64(at, true) : ofBits(env, type, view.getBigInt64(at, true));
  });
}

function* findMethod(type: JavaClass, name: string, descriptor: string, isStatic: boolean): Routine<Method> {
  if (type.classFile && !type.isInitialized) yield* initialize(type);
  const method = name.startsWith("<")
    ? type.declaredMethod(name, descriptor)
    : (type.findMethod(name, descriptor) ?? inheritedFromInterface(type, name, descriptor));
  if (method?.isStatic === isStatic) return method;
  throw javaLang("NoSuchMethodError", `${isStatic ? "static " : ""}${type.descriptor}.${name}${descriptor}`);
}

function inheritedFromInterface(type: JavaClass, name: string, descriptor: string): Method | undefined {
  const methods = maximallySpecificMethods(type, { name, descriptor });
  return methods.find((method) => !method.isAbstract) ?? methods[0];
}

function allocate(type: JavaClass): Routine<Handle> {
  if (!type.classFile || type.is(Access.abstract)) throw javaLang("InstantiationException", type.externalName);
  if (type.name === "java/lang/Class") throw javaLang("IllegalAccessException", type.externalName);
  return instantiate(type);
}

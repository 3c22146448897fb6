// JNI's C types, each with its conversions, and the form in which a JNI function is declared.
import type { Field } from "../classes/field.js";
import type { JavaClass } from "../classes/java-class.js";
import type { Method } from "../classes/method.js";
import type { Handle } from "../classes/objects/handle.js";
import type { Value } from "../classes/objects/values.js";
import type { Routine } from "../control/routine.js";
import type { CType, CValue } from "../host/foreign-code.js";
import { readText } from "./c-memory.js";
import type { JniEnv } from "./jni-env.js";
import { ReferenceKind } from "./references.js";

export interface Parameter<Type> {
  readonly c: CType;
  fromC(env: JniEnv, value: CValue): Type;
}

export interface Result<Type> {
  readonly c: CType;
  toC(env: JniEnv, value: Type): CValue;
  /** What a function returns when it throws, if that is not 0. */
  readonly failure?: number;
}

type Both<Type> = Parameter<Type> & Result<Type>;

function numeric(c: CType): Both<number> {
  return { c, fromC: (_, value) => Number(value), toC: (_, value) => value };
}

export const jint = numeric("int32");
export const pointer = numeric("pointer");
export const jlong: Both<bigint> = { c: "int64", fromC: (_, value) => BigInt(value), toC: (_, value) => value };
export const jboolean: Both<boolean> = { c: "uint8", fromC: (_, value) => value !== 0, toC: (_, value) => +value };
export const nothing: Both<void> = { c: "void", fromC() {}, toC: () => 0 };
/** `JNI_OK`, or `JNI_ERR` with an exception pending. */
export const status: Result<void> = { c: "int32", toC: () => 0, failure: -1 };

/** It reaches C as a new local reference. */
export const jobject: Parameter<Handle> & Result<Handle | null> = {
  c: "pointer",
  fromC: (env, value) => env.objects.handle(env.references.resolve(Number(value))),
  toC: (env, value) => env.references.create(ReferenceKind.local, value?.address ?? 0),
};

export const jclass: Parameter<JavaClass> & Result<JavaClass | null> = {
  c: "pointer",
  fromC: (env, value) => jobject.fromC(env, value).mirroredClass,
  toC: (env, type) => jobject.toC(env, type && type.mirror),
};

/** A member's ID is the address of its record. */
export const jmethodID: Both<Method> = {
  c: "pointer",
  fromC: (env, value) => env.area.methodAt(memberAddress(env, value)),
  toC: (_, method) => method.address,
};

export const jfieldID: Both<Field> = {
  c: "pointer",
  fromC: (env, value) => env.area.fieldAt(memberAddress(env, value)),
  toC: (_, field) => field.address,
};

function memberAddress(env: JniEnv, id: CValue): number {
  return id === 0 ? env.abort("a JNI function was given a null method or field ID") : Number(id);
}

export const text: Parameter<string | null> = {
  c: "pointer",
  fromC: (env, value) => (value === 0 ? null : readText(env.code, Number(value))),
};

/** For a value of any Java type. */
export type Conversion = Both<Value | undefined>;

/** One of the kinds of value that the function families are named after. */
export interface JavaType {
  /** As in `GetIntField`. */
  readonly name: string;
  readonly descriptor: string;
  readonly type: Conversion;
}

function javaType<Type>(name: string, descriptor: string, type: Parameter<Type> & Result<Type>): JavaType {
  return { name, descriptor, type: type as Conversion };
}

/** These lists are in the function table's order. */
export const PRIMITIVE_TYPES: readonly JavaType[] = [
  javaType("Boolean", "Z", jboolean),
  javaType("Byte", "B", numeric("int8")),
  javaType("Char", "C", numeric("uint16")),
  javaType("Short", "S", numeric("int16")),
  javaType("Int", "I", jint),
  javaType("Long", "J", jlong),
  javaType("Float", "F", numeric("float")),
  javaType("Double", "D", numeric("double")),
];
export const FIELD_TYPES: readonly JavaType[] = [javaType<Handle>("Object", "L", jobject), ...PRIMITIVE_TYPES];
export const RESULT_TYPES: readonly JavaType[] = [...FIELD_TYPES, javaType("Void", "V", nothing)];

export function typeOf(descriptor: string): Conversion {
  return RESULT_TYPES.find((each) => each.descriptor === descriptor)?.type ?? FIELD_TYPES[0].type;
}

/** The value of an integer or reference type that is in the low bits of a word. */
export function ofBits(env: JniEnv, type: string, bits: bigint): Value {
  const low = Number(BigInt.asIntN(32, bits));
  switch (type) {
    case "Z":
      return (low & 0xff) !== 0;
    case "B":
      return (low << 24) >> 24;
    case "C":
      return low & 0xffff;
    case "S":
      return (low << 16) >> 16;
    case "I":
      return low;
    case "J":
      return bits;
    default:
      return jobject.fromC(env, bits);
  }
}

export interface JniFunction {
  readonly result: Result<unknown>;
  /** Those after the `JNIEnv *`. */
  readonly parameters: readonly Parameter<unknown>[];
  /** Its body gets a `VariadicArguments` after the others. */
  readonly isVariadic?: boolean;
  /** It throws a `JavaError` or a `Thrown` to leave an exception pending. One that calls Java or blocks is a generator. */
  readonly body: (env: JniEnv, ...args: never[]) => unknown;
}

export type JniFunctions = Readonly<Record<string, JniFunction>>;

type ValuesOf<Parameters extends readonly unknown[]> = {
  -readonly [Index in keyof Parameters]: Parameters[Index] extends Parameter<infer Type> ? Type : never;
};

export function jniFunction<Returned, const Parameters extends readonly Parameter<unknown>[]>(
  result: Result<Returned>,
  parameters: Parameters,
  body: (env: JniEnv, ...args: ValuesOf<Parameters>) => NoInfer<Returned> | Routine<NoInfer<Returned>>,
): JniFunction {
  return { result, parameters, body: body as unknown as JniFunction["body"] };
}

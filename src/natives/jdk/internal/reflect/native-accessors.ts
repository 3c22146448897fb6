import { Access } from "../../../../classfile/access-flags.js";
import { initialize } from "../../../../classes/initialization.js";
import { selectMethod } from "../../../../classes/linking/selection.js";
import type { Method } from "../../../../classes/method.js";
import type { Handle } from "../../../../classes/objects/handle.js";
import { box, readExact, type Value } from "../../../../classes/objects/values.js";
import { reflectedMethod } from "../../../../classes/reflected-members.js";
import { instantiate, throwableOf } from "../../../../classes/static-calls.js";
import { JavaError, javaLang } from "../../../../control/java-error.js";
import type { Routine } from "../../../../control/routine.js";
import { Registers } from "../../../../memory/globals.js";
import { typeMismatch, unboxAs } from "../../../java/lang/reflect/conversions.js";
import { nativesOf } from "../../../native-method.js";

/** Checks and converts what the caller passed, and adds it to `args`. */
function addArguments(args: Value[], executable: Handle, passed: Handle): Value[] {
  const types = executable.getObject("parameterTypes");
  const count = passed.isNull ? 0 : passed.length;
  if (count !== types.length) throw javaLang("IllegalArgumentException", "wrong number of arguments");
  for (let index = 0; index < count; index++) {
    const type = types.getElement(index).mirroredClass;
    const arg = passed.getElement(index);
    if (type.isPrimitive) args.push(unboxAs(arg, type.descriptor));
    else if (arg.isNull || arg.isInstanceOf(type)) args.push(arg);
    else throw typeMismatch();
  }
  return args;
}

function* wrapped({ holder }: Method, error: unknown): Routine<JavaError> {
  return new JavaError("java/lang/reflect/InvocationTargetException", null, yield* throwableOf(holder.area, error));
}

export const methodAccessorNatives = nativesOf("jdk/internal/reflect/NativeMethodAccessorImpl", {
  *"static invoke0(Ljava/lang/reflect/Method;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;"(
    { area },
    executable,
    receiver,
    passed,
  ) {
    const method = reflectedMethod(executable);
    const { holder, isStatic, resultType } = method;
    if (!holder.isInitialized) yield* initialize(holder);
    if (!isStatic && !receiver.class.isSubtypeOf(holder))
      throw javaLang("IllegalArgumentException", "object is not an instance of declaring class");
    const args = addArguments(isStatic ? [] : [receiver], executable, passed);
    let result;
    try {
      const selected = isStatic ? method : selectMethod(receiver.class, method);
      result = (yield { kind: "call", method: selected.address, args }) as Value;
    } catch (error) {
      throw yield* wrapped(method, error);
    }
    if (resultType === "V") return null;
    return typeof result === "object" ? result : box(area, resultType, readExact(area, Registers.result, resultType));
  },
});

export const constructorAccessorNatives = nativesOf("jdk/internal/reflect/NativeConstructorAccessorImpl", {
  *"static newInstance0(Ljava/lang/reflect/Constructor;[Ljava/lang/Object;)Ljava/lang/Object;"(_, executable, passed) {
    const method = reflectedMethod(executable);
    if (method.holder.is(Access.abstract)) throw javaLang("InstantiationException", method.holder.externalName);
    const object = yield* instantiate(method.holder);
    const args = addArguments([object], executable, passed);
    try {
      yield { kind: "call", method: method.address, args };
    } catch (error) {
      throw yield* wrapped(method, error);
    }
    return object;
  },
});

import { JavaError } from "../control/java-error.js";
import type { Routine } from "../control/routine.js";
import { call, type CallArgument } from "./calls.js";
import { initialize } from "./initialization.js";
import type { JavaClass } from "./java-class.js";
import type { MethodArea } from "./method-area.js";
import { type Handle, Thrown } from "./objects/handle.js";
import type { ResultOf } from "./objects/values.js";

/** Initialises the class, then calls one of its static methods. */
export function* callStatic<Signature extends string>(
  type: JavaClass,
  signature: Signature,
  ...args: readonly CallArgument[]
): Routine<ResultOf<Signature>> {
  if (!type.isInitialized) yield* initialize(type);
  return (yield* call(type.method(signature), ...args)) as ResultOf<Signature>;
}

/** What the `new` instruction does once its class is resolved. */
export function* instantiate(type: JavaClass): Routine<Handle> {
  if (!type.isInitialized) yield* initialize(type);
  return type.area.objects.newInstance(type);
}

/** Makes an instance and runs the constructor that has this descriptor. */
export function* construct(type: JavaClass, descriptor: string, ...args: readonly CallArgument[]): Routine<Handle> {
  const object = yield* instantiate(type);
  yield* call(type.method(`<init>${descriptor}`), object, ...args);
  return object;
}

/** The object for an exception that VM code caught. Anything that is no Java exception is thrown on. */
export function* throwableOf(area: MethodArea, error: unknown): Routine<Handle> {
  if (error instanceof Thrown) return error.throwable;
  if (!(error instanceof JavaError)) throw error;
  const type = area.bootClass(error.className);
  const withCause = type.declaredMethod("<init>", "(Ljava/lang/Throwable;)V");
  if (error.cause && error.message === null && withCause)
    return yield* construct(type, withCause.descriptor, error.cause);
  const throwable = yield* error.message === null
    ? construct(type, "()V")
    : construct(type, "(Ljava/lang/String;)V", error.message);
  if (error.cause) throwable.setObject("cause", area.objects.handle(error.cause.address));
  return throwable;
}

import type { Argument, Routine } from "../control/routine.js";
import { selectMethod } from "./linking/selection.js";
import { type Method, splitSignature } from "./method.js";
import type { Handle } from "./objects/handle.js";
import type { ResultOf, Value } from "./objects/values.js";

/** A text is passed as a new `String`. */
export type CallArgument = Argument | string;

/** Calls exactly this method, whose class must be initialised. A receiver is the first argument. */
export function* call(method: Method, ...args: readonly CallArgument[]): Routine<Value | undefined> {
  const { objects } = method.holder.area;
  const converted = args.map((arg) => (typeof arg === "string" ? objects.newString(arg) : arg));
  return (yield { kind: "call", method: method.address, args: converted }) as Value | undefined;
}

/** Calls a method of one of the library's classes as `invokevirtual` would. */
export function* callVirtual<Signature extends string>(
  receiver: Handle,
  signature: Signature,
  ...args: readonly CallArgument[]
): Routine<ResultOf<Signature>> {
  const { name, descriptor } = splitSignature(signature);
  // Resolving in a user's class could find a private or static method of the same name.
  let libraryClass = receiver.class;
  while (!libraryClass.loader.isPrivileged && libraryClass.superclass!.findMethod(name, descriptor))
    libraryClass = libraryClass.superclass!;
  const method = selectMethod(receiver.class, libraryClass.method(signature));
  return (yield* call(method, receiver, ...args)) as ResultOf<Signature>;
}

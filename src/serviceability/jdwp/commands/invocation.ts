// A debugger's calls. They run on a thread that waits at an event, and the reply is sent from there.

import { call } from "../../../classes/calls.js";
import { initialize } from "../../../classes/initialization.js";
import { selectMethod } from "../../../classes/linking/selection.js";
import type { Method } from "../../../classes/method.js";
import { Handle } from "../../../classes/objects/handle.js";
import type { Value } from "../../../classes/objects/values.js";
import { construct, throwableOf } from "../../../classes/static-calls.js";
import { Access } from "../../../classfile/access-flags.js";
import { isReferenceType } from "../../../classfile/descriptors.js";
import { javaLang } from "../../../control/java-error.js";
import type { Argument, Routine } from "../../../control/routine.js";
import type { JavaThread } from "../../../threads/java-thread.js";
import { fail } from "../constants.js";
import { checkedValue } from "../packet-reader.js";
import type { Exchange } from "../session.js";

const InvokeOption = { singleThreaded: 1, nonvirtual: 2 } as const;

export function invokeStatic(exchange: Exchange): void {
  const { input } = exchange;
  const [type, thread, method] = [input.type(), input.thread(), input.method()];
  // An interface's static methods are not inherited.
  const hasMethod = method.holder.isInterface ? type === method.holder : type.isSubtypeOf(method.holder);
  if (!method.isStatic || !hasMethod) fail("invalidMethod");
  invoke(exchange, thread, method, method.resultType, [], function* (args) {
    yield* initialize(method.holder);
    return yield* call(method, ...args);
  });
}

export function newInstance(exchange: Exchange): void {
  const { input } = exchange;
  const [type, thread, method] = [input.type(), input.thread(), input.method()];
  if (method.name !== "<init>" || method.holder !== type) fail("invalidMethod");
  invoke(exchange, thread, method, type.descriptor, [], function* (args) {
    if (type.is(Access.abstract)) throw javaLang("InstantiationException", type.externalName);
    return yield* construct(type, method.descriptor, ...args);
  });
}

export function invokeOnObject(exchange: Exchange): void {
  const { input } = exchange;
  const [object, thread, method] = [input.object(), input.thread(), input.typeAndMethod()];
  if (!object.isInstanceOf(method.holder)) fail("invalidMethod");
  const { class: type } = object;
  invoke(exchange, thread, method, method.resultType, method.isStatic ? [] : [object], (args, isVirtual) =>
    call(isVirtual && !method.isStatic ? selectMethod(type, method) : method, ...args),
  );
}

/** Reads the arguments and the options. The threads are resumed once for the call, and suspended again after it. */
function invoke(
  { input, out, env, session, later }: Exchange,
  threadObject: Handle,
  method: Method,
  resultType: string,
  receiver: readonly Handle[],
  perform: (args: readonly Argument[], isVirtual: boolean) => Routine<Value | undefined>,
): void {
  const { suspension } = session;
  const given = input.list(() => input.taggedValue());
  const options = input.int();
  if (given.length !== method.parameterTypes.length) fail("illegalArgument");
  const args = [
    ...receiver,
    ...given.map((each, index) => checkedValue(each, method.parameterTypes[index], method.holder)),
  ];
  const { runner, isOnTop } = session.threadOf(threadObject);
  const halt = (runner && isOnTop && suspension.haltOf(runner)) || fail("invalidThread");
  if (halt.place === "at a poll") fail("invalidThread");
  if (halt.errand || halt.isBusy) fail("alreadyInvoking");
  const kept = args.map((arg) => keptFor(runner!, arg));
  const change = (by: number) =>
    options & InvokeOption.singleThreaded ? suspension.change(runner!, by) : suspension.changeAll(by);
  const reply = later();
  halt.errand = function* () {
    try {
      out.value(resultType, yield* perform(kept, !(options & InvokeOption.nonvirtual))).taggedObject(0);
    } catch (error) {
      const exception = yield* throwableOf(env.area, error);
      out
        .value(resultType, isReferenceType(resultType) ? env.objects.null : resultType === "V" ? undefined : 0)
        .taggedObject(exception.address);
    }
    if (!session.isOver) change(1);
    reply();
  };
  change(-1);
}

/** The same value, in a handle that lasts until the thread leaves its event. */
export function keptFor(thread: JavaThread, value: Argument): Argument {
  if (!(value instanceof Handle) || value.isNull) return value;
  const handle = new Handle(value.area, value.address);
  thread.handles.push(handle);
  return handle;
}

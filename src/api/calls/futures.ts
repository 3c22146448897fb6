// Promises as futures, and futures as promises.
import { callVirtual } from "../../classes/calls.js";
import { isJavaException } from "../../classes/objects/exceptions.js";
import { type Handle, Thrown } from "../../classes/objects/handle.js";
import { construct, throwableOf } from "../../classes/static-calls.js";
import type { Routine } from "../../control/routine.js";
import { callInterface } from "./members.js";
import type { Session } from "./session.js";

export const COMPLETION_STAGE = "java/util/concurrent/CompletionStage";
export const FUTURE = "java/util/concurrent/Future";
const WHEN_COMPLETE = "whenComplete(Ljava/util/function/BiConsumer;)Ljava/util/concurrent/CompletionStage;";
/** They only carry the exception that a computation threw. */
const WRAPPERS = ["java/util/concurrent/CompletionException", "java/util/concurrent/ExecutionException"];

const ignore = () => {};

export function* futureOf(session: Session, promise: Promise<unknown>): Routine<Handle> {
  const { vm, link } = session;
  const future = yield* construct(vm.area.bootClass("java/util/concurrent/CompletableFuture"), "()V");
  completeLater(link, session.references.hold({}, future.address), promise);
  return future;
}

/** It reaches the VM only through the link, as the promise may outlive it. */
function completeLater(link: Session["link"], future: object, promise: Promise<unknown>): void {
  const complete = ([outcome]: PromiseSettledResult<unknown>[]) =>
    link.live.runner.runAsync(() => completing(link.live, future, outcome));
  Promise.allSettled([promise]).then(complete).catch(ignore);
}

function* completing(session: Session, holder: object, outcome: PromiseSettledResult<unknown>): Routine {
  const { vm, typing, conversions, callbacks, link } = session;
  const future = typing.objectOf(holder)!;
  link.release(holder);
  try {
    if (outcome.status === "rejected") throw outcome.reason;
    const type = vm.area.bootClass("java/lang/Object");
    const value = yield* conversions.checkedToJava(type, outcome.value ?? null, "a promise's value");
    yield* callVirtual(future, "complete(Ljava/lang/Object;)Z", value);
  } catch (error) {
    const throwable = yield* isJavaException(error) ? throwableOf(vm.area, error) : callbacks.throwableFor(error);
    yield* callVirtual(future, "completeExceptionally(Ljava/lang/Throwable;)Z", throwable);
  }
}

/**
 * The wait counts as an asynchronous call. A `CompletionStage` takes no thread meanwhile, and a mere `Future` one.
 * As in Java, a failure that no one asks for goes unnoticed.
 */
export function* promiseOf(
  session: Session,
  future: Handle,
  convert: (value: unknown) => Routine<unknown>,
): Routine<Promise<unknown>> {
  const { vm, runner, typing, conversions } = session;
  let promise;
  if (future.isInstanceOf(vm.area.bootClass(COMPLETION_STAGE))) {
    let listener!: (value: unknown, failure: object | null) => void;
    const completion = new Promise<() => Routine<unknown>>((resolve) => {
      listener = (value, failure) =>
        resolve(function* () {
          if (failure) throw unwrapped(typing.objectOf(failure)!);
          return yield* convert(value);
        });
    });
    const action = yield* session.implement(vm.area.bootClass("java/util/function/BiConsumer"), listener);
    yield* callInterface(future, COMPLETION_STAGE, WHEN_COMPLETE, action);
    promise = runner.runLater(completion);
  } else {
    const holder = session.references.hold({}, future.address);
    promise = runner.runAsync(function* () {
      let value;
      try {
        value = yield* callInterface(typing.objectOf(holder)!, FUTURE, "get()Ljava/lang/Object;");
      } catch (error) {
        throw error instanceof Thrown ? unwrapped(error.throwable) : error;
      }
      return yield* convert(conversions.toJavaScript("L", value));
    });
  }
  promise.catch(ignore);
  return promise;
}

function unwrapped(throwable: Handle): Thrown {
  const cause = throwable.getObject("cause");
  return new Thrown(WRAPPERS.includes(throwable.class.name) && !cause.isNull ? cause : throwable);
}

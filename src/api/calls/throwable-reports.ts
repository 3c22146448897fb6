import { callVirtual } from "../../classes/calls.js";
import { isJavaException } from "../../classes/objects/exceptions.js";
import type { Handle } from "../../classes/objects/handle.js";
import { construct } from "../../classes/static-calls.js";
import type { Routine } from "../../control/routine.js";
import { ThrowableReport } from "./java-exception.js";
import type { JavaObject } from "./types.js";

/** A chain of causes may be a ring. */
const MAX_CAUSES = 8;

interface Crossing {
  wrap(object: Handle): JavaObject;
  /** What JavaScript threw, if the throwable stands for that. */
  originOf(throwable: Handle): { readonly error: unknown } | undefined;
}

/** A `ThrowableReport`, or the JavaScript error that the throwable stands for. */
export function* reportThrowable(crossing: Crossing, throwable: Handle, depth = 0): Routine<unknown> {
  const origin = crossing.originOf(throwable);
  if (origin) return origin.error;
  const { area } = throwable;
  const className = throwable.class.externalName;
  const message = throwable.getObject("detailMessage").textOrNull;
  let headline = message === null ? className : `${className}: ${message}`;
  let [trace, cause]: [string, unknown] = [headline, undefined];
  try {
    headline = (yield* callVirtual(throwable, "toString()Ljava/lang/String;")).text;
    const text = yield* construct(area.bootClass("java/io/StringWriter"), "()V");
    const writer = yield* construct(area.bootClass("java/io/PrintWriter"), "(Ljava/io/Writer;)V", text);
    yield* callVirtual(throwable, "printStackTrace(Ljava/io/PrintWriter;)V", writer);
    trace = (yield* callVirtual(text, "toString()Ljava/lang/String;")).text;
    const next = yield* callVirtual(throwable, "getCause()Ljava/lang/Throwable;");
    if (!next.isNull && depth < MAX_CAUSES) cause = yield* reportThrowable(crossing, next, depth + 1);
  } catch (error) {
    // With the heap full, or an override that throws, the class and the message must do.
    if (!isJavaException(error)) throw error;
  }
  return new ThrowableReport(className, headline, trace, crossing.wrap(throwable), cause);
}

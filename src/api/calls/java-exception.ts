import type { JavaObject } from "./types.js";

/** What Java said of a throwable. */
export class ThrowableReport {
  constructor(
    readonly className: string,
    readonly headline: string,
    readonly trace: string,
    readonly throwable: JavaObject,
    readonly cause: unknown,
  ) {}
}

/** A Java exception that reached JavaScript. Its message is what `toString` gives in Java. */
export class JavaException extends Error {
  override readonly name = "JavaException";
  readonly className: string;
  /** What `printStackTrace` prints. `stack` has it too, above the JavaScript frames. */
  readonly javaStack: string;
  declare readonly throwable: JavaObject;

  constructor({ className, headline, trace, throwable, cause }: ThrowableReport) {
    super(headline, cause === undefined ? undefined : { cause: toError(cause) });
    this.className = className;
    this.javaStack = trace;
    Object.defineProperty(this, "throwable", { value: throwable });
    const frames = this.stack?.slice(this.stack.indexOf(headline) + headline.length) ?? "";
    this.stack = trace.trimEnd() + frames;
  }
}

/** It is made where JavaScript called, so that it has the caller's frames. */
export function toError(failure: unknown): unknown {
  return failure instanceof ThrowableReport ? new JavaException(failure) : failure;
}

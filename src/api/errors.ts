export type ErrorCode =
  /** A jar, a class path entry, a class or a member is missing. */
  | "NOT_FOUND"
  | "TIMEOUT"
  | "ABORTED"
  | "OUTPUT_LIMIT"
  /** A synchronous call had to wait for the event loop. */
  | "WOULD_BLOCK"
  /** The VM is doing something that a checkpoint cannot hold. */
  | "BUSY"
  | "BAD_CHECKPOINT"
  /** The VM has ended, by `System.exit` or by `dispose`. */
  | "EXITED"
  | "DISPOSED"
  /** The VM has failed, as after a wild store by `Unsafe`. */
  | "CRASHED";

/** A run or a call did not end in Java's own way. A wrong option or argument is a `TypeError` instead. */
export class DalgonaError extends Error {
  override readonly name = "DalgonaError";
  /** What a program wrote before it was stopped. */
  stdout?: string;
  stderr?: string;

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export const timedOut = (ms: number, what = "Java") => new DalgonaError("TIMEOUT", `${what} timed out after ${ms} ms`);

export const aborted = (signal: AbortSignal) =>
  new DalgonaError("ABORTED", "Java was aborted", { cause: signal.reason });

export const disposed = () => new DalgonaError("DISPOSED", "The VM has been disposed of");

/** For closing something, which the VM's own end does as well. */
export function unlessEnded(error: unknown): void {
  if (!(error instanceof DalgonaError && (error.code === "DISPOSED" || error.code === "EXITED"))) throw error;
}

export function crashed(cause: unknown): DalgonaError {
  const { message = String(cause) } = Object(cause) as { message?: string };
  return new DalgonaError("CRASHED", `The VM crashed: ${message}`, { cause });
}

/** A JavaScript value, briefly, for a message. */
export function describeValue(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (Array.isArray(value))
    return `[${value
      .slice(0, 8)
      .map((each) => (Array.isArray(each) ? "[…]" : describeValue(each)))
      .join(", ")}${value.length > 8 ? ", …" : ""}]`;
  if (typeof value === "object" && value !== null) return Object.prototype.toString.call(value);
  return String(value);
}

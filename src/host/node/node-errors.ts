import { WOULD_BLOCK } from "../descriptor.js";
import { HostError, isErrorCode } from "../host-error.js";

/** Turns an error from one of Node's system calls into a `HostError`. */
export function toHostError(error: unknown): HostError {
  if (error instanceof HostError) return error;
  const { code, message } = error as NodeJS.ErrnoException;
  if (code === undefined) throw error;
  if (isErrorCode(code)) return new HostError(code);
  // Node checks some arguments itself, where the kernel would answer EINVAL.
  return /^ERR_(INVALID_ARG|OUT_OF_RANGE)/.test(code) ? new HostError("EINVAL") : new HostError("EIO", message);
}

export function systemCall<Result>(action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw toHostError(error);
  }
}

/** A transfer on a non-blocking descriptor. */
export function unlessBlocked(transfer: () => number): number {
  try {
    return transfer();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EAGAIN") return WOULD_BLOCK;
    throw toHostError(error);
  }
}

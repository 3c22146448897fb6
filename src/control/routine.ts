import type { HeapReference } from "./java-error.js";

/** A Java value as VM code passes it: `long` is a bigint, and `boolean` may be a boolean or a number. */
export type Argument = number | bigint | boolean | HeapReference | null;

/** Runs a method, exactly the one named, on the routine's thread. The routine resumes with its result or its exception. */
export interface CallRequest {
  readonly kind: "call";
  /** The address of the method's record. */
  readonly method: number;
  readonly args: readonly Argument[];
}

/** Gives up the processor. The routine resumes once the scheduler runs its thread again. */
interface SuspendRequest {
  readonly kind: "suspend";
}

export const SUSPEND: SuspendRequest = { kind: "suspend" };

/** The routine has taken itself off its thread, which goes on as its `resumption` says. */
interface TransferRequest {
  readonly kind: "transfer";
}

export const TRANSFER: TransferRequest = { kind: "transfer" };

/** VM code that may call Java or block. It is a generator, so that it can wait on its thread's native method stack. */
export type Routine<Result = void> = Generator<CallRequest | SuspendRequest | TransferRequest, Result, unknown>;

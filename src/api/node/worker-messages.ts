import type { ErrorCode } from "../errors.js";
import type { RunResult } from "../options.js";

/** The build's bundle of `sandbox-worker.ts`, in dist/. */
export const WORKER_BUNDLE = "sandbox-worker.cjs";

/** What a worker that runs a program tells its owner. */
export type WorkerMessage =
  | { readonly kind: "started" }
  | { readonly kind: "output"; readonly fd: 1 | 2; readonly bytes: Uint8Array }
  | ({ readonly kind: "ended" } & Pick<RunResult, "exitCode" | "files">)
  /** The code of a `DalgonaError`, or else the class of the error. */
  | { readonly kind: "failed"; readonly code: ErrorCode | "TypeError" | "Error"; readonly message: string };

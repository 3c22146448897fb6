import type { ErrorCode } from "../errors.js";
import type { RunOptions } from "../options.js";
import type { Copyable } from "../owner.js";
import type { Exit } from "../run.js";
import type { Signal } from "../running-java.js";
import type { StreamReply, StreamReport } from "../streams/remote-streams.js";

/** The file in dist/ that starts `sandbox-worker.ts`. */
export const WORKER_SCRIPT = "sandbox-worker.cjs";

export interface WorkerData {
  readonly options: Copyable<RunOptions>;
  readonly input: Uint8Array | null;
}

export type OwnerMessage = StreamReply | { readonly kind: "signal"; readonly signal: Signal };

/** What a worker that runs a program tells its owner. */
export type WorkerMessage =
  | { readonly kind: "started" }
  | StreamReport
  | ({ readonly kind: "ended" } & Exit)
  /** The code of a `DalgonaError`, or else the class of the error. */
  | { readonly kind: "failed"; readonly code: ErrorCode | "TypeError" | "Error"; readonly message: string };

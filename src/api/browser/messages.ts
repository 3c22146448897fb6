// What a page and its worker say to each other.
import { DalgonaError, type ErrorCode } from "../errors.js";
import type { CommonOptions, RunOptions, RunResult } from "../options.js";
import type { PeerMessage } from "./calls/peer.js";
import type { Manifest } from "./manifest.js";
import type { Progress } from "./options.js";

/** The options that can be copied to a worker. */
export type Copyable<Options> = Omit<Options, "signal" | "onStdout" | "onStderr">;

export type Task = { kind: "run"; options: Copyable<RunOptions> } | { kind: "serve"; options: Copyable<CommonOptions> };

/** A worker's first message. It has one task in its life. Any later message is a `PeerMessage`. */
export interface Start {
  readonly manifest: Manifest;
  /** The page's base URL. */
  readonly base: string;
  readonly task: Task;
}

export type Output = readonly [fd: 1 | 2, bytes: Uint8Array];

export type Report =
  | { kind: "progress"; progress: Progress }
  | { kind: "output"; output: readonly Output[] }
  /** The packs have come, and the VM starts. */
  | { kind: "loaded" }
  | { kind: "started" }
  | { kind: "peer"; message: PeerMessage }
  | { kind: "finished"; result: RunResult }
  | { kind: "failed"; error: CopiedError };

/** Copying keeps the class of JavaScript's own errors only. */
export type CopiedError = { code: ErrorCode; message: string } | { other: unknown };

export function copyError(error: unknown): CopiedError {
  return error instanceof DalgonaError ? { code: error.code, message: error.message } : { other: error };
}

export function restoreError(copy: CopiedError): unknown {
  return "code" in copy ? new DalgonaError(copy.code, copy.message) : copy.other;
}

// What a page and its worker say to each other.
import { DalgonaError, type ErrorCode } from "../errors.js";
import type { CommonOptions, RunOptions } from "../options.js";
import type { Copyable } from "../owner.js";
import type { Exit } from "../run.js";
import type { Signal } from "../running-java.js";
import type { StreamReply, StreamReport } from "../streams/remote-streams.js";
import type { PeerMessage } from "./calls/peer.js";
import type { Manifest } from "./manifest.js";
import type { Progress } from "./options.js";

export type Task = { kind: "run"; options: Copyable<RunOptions> } | { kind: "serve"; options: Copyable<CommonOptions> };

/** A worker's first message. It has one task in its life. Any later message is an `Order`. */
export interface Start {
  readonly manifest: Manifest;
  /** The page's base URL. */
  readonly base: string;
  readonly task: Task;
  readonly input: Uint8Array | null;
}

export type Order = StreamReply | { kind: "signal"; signal: Signal } | { kind: "peer"; message: PeerMessage };

export type Report =
  | { kind: "progress"; progress: Progress }
  | StreamReport
  /** The packs have come, and the VM starts. */
  | { kind: "loaded" }
  | { kind: "started" }
  | { kind: "peer"; message: PeerMessage }
  | { kind: "finished"; exit: Exit }
  | { kind: "failed"; error: CopiedError };

/** Copying keeps the class of JavaScript's own errors only. */
export type CopiedError = { code: ErrorCode; message: string } | { other: unknown };

export function copyError(error: unknown): CopiedError {
  return error instanceof DalgonaError ? { code: error.code, message: error.message } : { other: error };
}

export function restoreError(copy: CopiedError): unknown {
  return "code" in copy ? new DalgonaError(copy.code, copy.message) : copy.other;
}

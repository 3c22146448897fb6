import type { Method } from "../classes/method.js";

/** A place in a method, and the call through which that method was inlined. */
export interface Position {
  readonly method: Method;
  readonly bci: number;
  readonly caller: Position | null;
}

/** A place where compiled code calls out, and what its frame holds there. */
export interface Site {
  /** From the frame's `fp` to its callee's. */
  readonly frameBytes: number;
  readonly position: Position;
  /** The offsets from `fp` of the live references. */
  readonly references: readonly number[];
}

/** A compiled frame names its site by an index into this table. */
export type SiteTable = (Site | null)[];

import type { Method } from "../classes/method.js";
import type { HeapReference } from "../control/java-error.js";
import type { Memory } from "../memory/memory.js";

/** Where compiled code keeps one word of an interpreted frame: `payload * SOURCE_KINDS + kind`. */
export const Source = { constant: 0, frame: 1, root: 2, virtual: 3 } as const;
export const SOURCE_KINDS = 4;

/** `virtuals` stand for the objects that the code did without. */
export function readSource(memory: Memory, fp: number, source: number, virtuals: readonly HeapReference[]): number {
  const payload = Math.floor(source / SOURCE_KINDS);
  const kind = source % SOURCE_KINDS;
  if (kind === Source.constant) return payload;
  return kind === Source.virtual
    ? virtuals[payload].address
    : memory.word(kind === Source.frame ? fp + payload : payload);
}

/** A place in a method, and the call through which that method was inlined. */
export interface Position {
  readonly method: Method;
  readonly bci: number;
  /** A source for each slot of the frame that the interpreter would have. */
  readonly sources: readonly number[];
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

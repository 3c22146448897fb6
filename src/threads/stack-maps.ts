import type { Arena } from "../classes/arena.js";
import type { Method } from "../classes/method.js";
import type { HeapReference } from "../control/java-error.js";
import { SafepointRecord } from "../memory/frame-layout.js";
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

/** What a compiled frame holds at a safepoint, which is a place where the code calls or deoptimises. */
export interface StackMap {
  readonly code: MappedCode;
  /** From the frame's `fp` to its callee's. */
  readonly frameBytes: number;
  readonly position: Position;
  /** The offsets from `fp` of the live references. */
  readonly references: readonly number[];
  /** The arenas that could be unloaded, but that the frame needs. */
  readonly arenas: readonly Arena[];
}

/** Compiled code, as a walk of a stack knows it. */
export interface MappedCode {
  /** Frames of it have gone to the heap with a continuation, where no walk of the threads finds them. */
  wasFrozen: boolean;
  stackMapAt(link: number): StackMap;
}

/** Finds the stack map of a compiled frame, whose callee's link is the address of a `SafepointRecord`. */
export class StackMaps {
  /** By the number in the records. The code cache fills it. */
  readonly codes: (MappedCode | null)[] = [];

  constructor(private readonly memory: Memory) {}

  at(link: number): StackMap {
    return this.codes[this.memory.int(link + SafepointRecord.code)]!.stackMapAt(link);
  }
}

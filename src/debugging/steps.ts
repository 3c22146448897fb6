import type { Method } from "../classes/method.js";
import { lineNumberAt } from "../classfile/attributes.js";
import { instructionsOf } from "../classfile/bytecode.js";

/** An instruction that a thread is about to run. */
export interface Spot {
  /** Any measure that grows with each frame on the stack. */
  readonly height: number;
  readonly method: Method;
  readonly bci: number;
}

/** How far a thread has come. It has `looped` if it is back at or before where it was, in the same line. */
export type Progress = "returned" | "called" | "left the line" | "looped" | "in the line";

/** -1 if unknown. */
export function lineOf(method: Method, bci: number): number {
  return method.isNative ? -1 : lineNumberAt(method.file, method.code, bci);
}

/** The first instruction of each stretch of a method that belongs to one of the lines. */
export function startsOfLines(method: Method, lines: readonly number[]): number[] {
  if (lines.length === 0 || method.isNative) return [];
  const all = Array.from(instructionsOf(method.code), (bci) => ({ bci, line: lineOf(method, bci) }));
  return all.filter(({ line }, index) => lines.includes(line) && all[index - 1]?.line !== line).map(({ bci }) => bci);
}

/** In code without line numbers, each instruction is a line. */
export function progressOf(from: Spot, to: Spot): Progress {
  if (to.height !== from.height) return to.height < from.height ? "returned" : "called";
  const line = lineOf(from.method, from.bci);
  if (line < 0 || to.method !== from.method || lineOf(to.method, to.bci) !== line) return "left the line";
  return to.bci > from.bci ? "in the line" : "looped";
}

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

export interface StepKind {
  readonly depth: "into" | "over" | "out";
  /** A "turn" is a line, but also ends where a loop within that line begins again. */
  readonly size: "instruction" | "line" | "turn";
}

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

/** For two spots of one thread. In code without line numbers, each instruction is a line. */
export function endsStep({ depth, size }: StepKind, from: Spot, to: Spot): boolean {
  if (to.height !== from.height) return to.height < from.height || depth === "into";
  if (depth === "out") return false;
  if (size === "instruction" || to.method !== from.method || (size === "turn" && to.bci <= from.bci)) return true;
  const line = lineOf(from.method, from.bci);
  return line < 0 || lineOf(to.method, to.bci) !== line;
}

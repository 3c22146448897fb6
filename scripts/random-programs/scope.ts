import type { Random } from "./random.js";

export const NUMBERS = ["int", "long", "float", "double", "byte", "short", "char"] as const;
export type NumberType = (typeof NUMBERS)[number];
export type Type = NumberType | "Node";
export const TYPES: readonly Type[] = [...NUMBERS, "Node"];

/** The length of every array that a program makes. */
export const ARRAY_LENGTH = 16;

export interface Variable {
  readonly name: string;
  readonly type: Type;
  /** A loop's counter, which is never assigned, so that every loop ends. */
  readonly isCounter?: boolean;
}

export interface Method {
  readonly name: string;
  readonly parameters: readonly Variable[];
  readonly result: Type;
  /** A bound on the statements that one call runs. */
  cost: number;
}

/** What code at one place may use. */
export interface Scope {
  readonly random: Random;
  readonly method: Method;
  /** Only methods that were made earlier, so that every call ends. */
  readonly callable: readonly Method[];
  /** Is `apply` among them? It is not inside its own bodies. */
  readonly mayApply: boolean;
  readonly variables: Variable[];
  /** The labels of the enclosing loops. */
  readonly loops: readonly string[];
  /** How often this place may run in one call. */
  readonly repeats: number;
  /** Gives a number that is new in the program, for a name. */
  readonly fresh: () => number;
}

/** Mostly the types that the JVM computes in. */
export function pickType(random: Random): Type {
  return random.pick(random.oneIn(2) ? ["int", "long"] : TYPES);
}

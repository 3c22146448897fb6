import { STEPS_PER_KEPT_SLOT } from "../subject.js";
import { Top, type Type } from "../types.js";
import type { MethodContext } from "./method-context.js";

/** JVMS §4.10.2.5: a subroutine that every path to some point is inside, and the locals that it may have used. */
export interface Subroutine {
  readonly entry: number;
  readonly used: ReadonlySet<number>;
}

/** What is known before an instruction. States never change, so they share their parts. */
export interface State {
  /** Those past the end have never been set on some path. */
  readonly locals: readonly Type[];
  readonly stack: readonly Type[];
  /** Outermost first. */
  readonly subroutines: readonly Subroutine[];
  /** On some path, this constructor has not called another. */
  readonly isThisUninitialized: boolean;
  /** On some path, the call of another constructor on `this` has thrown. */
  readonly hasFailedToConstruct: boolean;
}

/** JVMS §4.10.2.2, step 4. Returns `known` itself if `incoming` adds nothing to it. */
export function mergeStates(context: MethodContext, known: State, incoming: State): State {
  const stack = mergeStacks(context, known.stack, incoming.stack);
  const locals = mergeLocals(context, known.locals, incoming.locals);
  const subroutines = mergeSubroutines(context, known.subroutines, incoming.subroutines);
  const isThisUninitialized = known.isThisUninitialized || incoming.isThisUninitialized;
  const hasFailedToConstruct = known.hasFailedToConstruct || incoming.hasFailedToConstruct;
  const isSame =
    stack === known.stack &&
    locals === known.locals &&
    subroutines === known.subroutines &&
    isThisUninitialized === known.isThisUninitialized &&
    hasFailedToConstruct === known.hasFailedToConstruct;
  return isSame ? known : { locals, stack, subroutines, isThisUninitialized, hasFailedToConstruct };
}

function mergeStacks(context: MethodContext, known: readonly Type[], incoming: readonly Type[]): readonly Type[] {
  const { lattice } = context;
  if (known.length !== incoming.length) {
    context.reject(`Inconsistent stack height ${incoming.length} != ${known.length}`);
  }
  context.subject.spend(1 + known.length);
  if (known.findLastIndex((type, at) => !lattice.isAssignable(incoming[at], type)) < 0) return known;
  const merged = known.map((type, at) => lattice.merge(type, incoming[at]));
  return merged.includes(Top) ? context.reject("Mismatched stack types") : merged;
}

function mergeLocals({ lattice, subject }: MethodContext, known: readonly Type[], incoming: readonly Type[]) {
  if (known === incoming) return known;
  const length = Math.min(known.length, incoming.length);
  subject.spend(length);
  let at = 0;
  while (at < length && lattice.isAssignable(incoming[at], known[at])) at++;
  if (at === known.length) return known;
  subject.spend(STEPS_PER_KEPT_SLOT * length);
  const merged = known.slice(0, length);
  if (at === length) return merged;
  for (; at < length; at++) merged[at] = lattice.merge(incoming[at], known[at]);
  while (merged.at(-1) === Top) merged.pop();
  return merged;
}

function mergeSubroutines({ subject }: MethodContext, known: readonly Subroutine[], incoming: readonly Subroutine[]) {
  if (known === incoming || known.length === 0) return known;
  const merged: Subroutine[] = [];
  let next = 0;
  for (const subroutine of known) {
    const at = incoming.findIndex(({ entry }, position) => position >= next && entry === subroutine.entry);
    subject.spend(incoming.length + (at < 0 ? 0 : STEPS_PER_KEPT_SLOT * incoming[at].used.size));
    if (at < 0) continue;
    merged.push(withUsed(subroutine, [...incoming[at].used]));
    next = at + 1;
  }
  return known.every((subroutine, at) => subroutine === merged[at]) ? known : merged;
}

/** Returns `subroutine` itself if it has used them all before. */
export function withUsed(subroutine: Subroutine, locals: readonly number[]): Subroutine {
  const { entry, used } = subroutine;
  return locals.every((local) => used.has(local)) ? subroutine : { entry, used: new Set([...used, ...locals]) };
}

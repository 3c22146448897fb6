/** JVMS §4.10.2. Class files without stack maps get their types by following every path until nothing changes. */
import {
  branchTarget,
  fallsThrough,
  instructionLength,
  jumpTargets,
  localIndex,
  widenedOpcode,
} from "../../classfile/bytecode.js";
import { flowOf } from "../../classfile/opcodes.js";
import type { Routine } from "../../control/routine.js";
import { STEPS_PER_HANDLER, STEPS_PER_KEPT_SLOT, type Subject } from "../subject.js";
import { isNewObject, subroutineOf, THROWABLE, Top, UninitializedThis, type Type } from "../types.js";
import { checkDeadCalls } from "./dead-calls.js";
import { applyInstruction } from "./instruction-rules.js";
import { Lattice } from "./lattice.js";
import { MethodContext } from "./method-context.js";
import { mergeStates, type State } from "./state.js";
import { checkStaticConstraints } from "./static-constraints.js";
import { Transition } from "./transition.js";

export function* inferTypes(subject: Subject): Routine {
  const lattice = new Lattice(subject);
  const withDeadCalls: MethodContext[] = [];
  for (const method of subject.file.methods.toReversed()) {
    if (!method.code) continue;
    subject.beginMethod(method.code);
    const context = new MethodContext(subject, lattice, method, method.code);
    const dataflow = new Dataflow(context, yield* checkStaticConstraints(context));
    yield* lattice.whileLoading(() => dataflow.run());
    if (dataflow.hasDeadCalls()) withDeadCalls.push(context);
  }
  for (const context of withDeadCalls) {
    subject.beginMethod(context.code);
    checkDeadCalls(context);
  }
}

class Dataflow {
  private readonly bytecode: Uint8Array;
  private readonly states: (State | undefined)[];
  /** §4.10.2.2: the "changed" bit of each instruction. */
  private readonly changed: Uint8Array;
  /** The `jsr` instructions by the subroutine that they call, and that subroutine's one `ret`. */
  private readonly callers = new Map<number, number[]>();
  private readonly exits = new Map<number, number>();
  private bci = 0;

  constructor(
    private readonly context: MethodContext,
    instructions: Iterable<number>,
  ) {
    const bytecode = (this.bytecode = context.code.bytecode);
    this.states = new Array<State | undefined>(bytecode.length);
    this.changed = new Uint8Array(bytecode.length);
    for (const bci of instructions) {
      if (flowOf(bytecode[bci]) !== "jsr") continue;
      const entry = branchTarget(bytecode, bci);
      if (!this.callers.get(entry)?.push(bci)) this.callers.set(entry, [bci]);
    }
    const locals = context.subject.initialLocals(context.method);
    const isThisUninitialized = locals[0] === UninitializedThis;
    this.flowTo(0, { locals, stack: [], subroutines: [], isThisUninitialized, hasFailedToConstruct: false });
  }

  /** Sweeps the code until nothing changes. If it stops for a class, it resumes with the same instruction. */
  run(): void {
    while (this.bci >= 0) {
      this.changed[this.bci] = 0;
      this.step(this.bci, this.states[this.bci]!);
      this.bci = this.changed.indexOf(1, this.bci + 1);
      if (this.bci >= 0) continue;
      this.context.subject.spend(this.changed.length >> 4);
      this.bci = this.changed.indexOf(1);
    }
  }

  hasDeadCalls(): boolean {
    return [...this.callers.values()].flat().some((jsr) => !this.states[jsr]);
  }

  private step(bci: number, before: State): void {
    const { bytecode } = this;
    const opcode = widenedOpcode(bytecode, bci);
    const flow = flowOf(opcode);
    const transition = new Transition(this.context, bci, before);
    applyInstruction(transition, opcode);
    const after = transition.finish();

    const isSubroutineJump = flow === "jsr" || flow === "ret";
    const carried = isSubroutineJump ? this.withoutNewObjects(after) : after;
    this.flowToHandlers(bci, isSubroutineJump ? this.withoutNewObjects(before) : before);
    if (transition.constructed !== null) {
      const hasFailedToConstruct = after.hasFailedToConstruct || transition.constructed === UninitializedThis;
      this.flowToHandlers(bci, { ...after, hasFailedToConstruct });
    }
    if (fallsThrough(opcode)) this.flowTo(this.following(bci), after);
    if (flow === "ret") return this.leaveSubroutine(bci, carried);
    if (flow === "next") return;
    for (const target of jumpTargets(bytecode, bci)) this.flowTo(target, carried);
    // What a `ret` leaves behind depends on the state at each `jsr` too.
    const exit = flow === "jsr" ? this.exits.get(branchTarget(bytecode, bci)) : undefined;
    if (exit !== undefined) this.changed[exit] = 1;
  }

  private following(bci: number): number {
    const next = bci + instructionLength(this.bytecode, bci);
    return next < this.bytecode.length ? next : this.context.reject("Falling off the end of the code");
  }

  private flowTo(bci: number, state: State): void {
    const known = this.states[bci];
    this.states[bci] = known ? mergeStates(this.context, known, state) : state;
    if (this.states[bci] !== known) this.changed[bci] = 1;
  }

  private flowToHandlers(bci: number, state: State): void {
    const { subject, code } = this.context;
    subject.spend(code.handlers.length);
    for (const { startPc, endPc, handlerPc, catchType } of code.handlers) {
      if (bci < startPc || bci >= endPc) continue;
      subject.spend(STEPS_PER_HANDLER);
      this.flowTo(handlerPc, {
        ...state,
        stack: [catchType === 0 ? THROWABLE : subject.file.pool.className(catchType)],
      });
    }
  }

  /** §4.10.2.5. After each `jsr`, the locals that the subroutine never used are as they were before that `jsr`. */
  private leaveSubroutine(bci: number, exit: State): void {
    const { context } = this;
    const entry = subroutineOf(exit.locals[localIndex(this.bytecode, bci)] as number);
    const depth = exit.subroutines.findLastIndex((subroutine) => subroutine.entry === entry);
    for (const jsr of this.callers.get(entry)!.toReversed()) {
      const next = this.following(jsr);
      if ((this.exits.get(entry) ?? bci) !== bci) context.reject("Multiple returns to single jsr");
      this.exits.set(entry, bci);
      const caller = this.states[jsr];
      context.subject.spend(1);
      if (!caller) continue;
      if (depth < 0) context.reject("Illegal return from subroutine");
      const { used } = exit.subroutines[depth];
      const length = Math.max(caller.locals.length, exit.locals.length);
      context.subject.spend(STEPS_PER_KEPT_SLOT * (length + depth));
      const locals = Array.from({ length }, (_, at) => (used.has(at) ? exit : caller).locals[at] ?? Top);
      this.flowTo(next, { ...exit, locals, subroutines: exit.subroutines.slice(0, depth) });
    }
  }

  /** An uninitialised object cannot be carried into a subroutine or out of one. */
  private withoutNewObjects(state: State): State {
    this.context.subject.spend(STEPS_PER_KEPT_SLOT * state.locals.length);
    const clean = (slots: readonly Type[]) => slots.map((type) => (isNewObject(type) ? Top : type));
    return { ...state, locals: clean(state.locals), stack: clean(state.stack) };
  }
}

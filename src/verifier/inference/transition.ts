import { STEPS_PER_KEPT_SLOT } from "../subject.js";
import {
  append,
  Double,
  Float,
  Int,
  isInitializedReference,
  isReference,
  isReturnAddress,
  isTwoSlots,
  Long,
  OBJECT,
  tailOf,
  Top,
  UninitializedThis,
  type Type,
} from "../types.js";
import type { MethodContext } from "./method-context.js";
import { withUsed, type State, type Subroutine } from "./state.js";

const PRIMITIVE_NAMES = new Map<Type, string>([
  [Int, "integer"],
  [Float, "float"],
  [Long, "long"],
  [Double, "double"],
]);

/** Builds the state after one instruction from the state before it. */
export class Transition {
  readonly stack: Type[];
  /** The uninitialised type on which the instruction ran a constructor, if it did. */
  constructed: Type | null = null;
  private locals: readonly Type[];
  private subroutines: readonly Subroutine[];

  constructor(
    readonly context: MethodContext,
    readonly bci: number,
    readonly before: State,
  ) {
    context.subject.spend(STEPS_PER_KEPT_SLOT * (1 + before.stack.length));
    this.stack = before.stack.slice();
    this.locals = before.locals;
    this.subroutines = before.subroutines;
  }

  finish(): State {
    const { locals, stack, subroutines, before } = this;
    if (stack.length > this.context.code.maxStack) this.reject("Stack size too large");
    const isThisUninitialized = before.isThisUninitialized && this.constructed !== UninitializedThis;
    return { locals, stack, subroutines, isThisUninitialized, hasFailedToConstruct: before.hasFailedToConstruct };
  }

  reject(problem: string): never {
    return this.context.reject(problem);
  }

  require(value: Type, target: Type, problem: string): void {
    if (!this.context.lattice.isAssignable(value, target)) this.reject(problem);
  }

  push(type: Type): void {
    append(this.stack, type);
  }

  popSlot(): Type {
    return this.stack.pop() ?? this.reject("Unable to pop operand off an empty stack");
  }

  /** Pops a value of a primitive type, or for any class or array type some reference that `accepts`. */
  pop(expected: Type, accepts: (type: Type) => boolean = isInitializedReference): Type {
    const found = this.popSlot();
    if (typeof expected === "string") {
      return accepts(found) ? found : this.reject("Expecting to find object/array on stack");
    }
    if (found !== (isTwoSlots(expected) ? tailOf(expected) : expected)) {
      this.reject(`Expecting to find ${PRIMITIVE_NAMES.get(expected)} on stack`);
    }
    if (isTwoSlots(expected)) this.popSlot();
    return expected;
  }

  /** Checks that a local holds a primitive type, or for `OBJECT` any reference, or for null a return address. */
  read(index: number, expected: Type | null): Type {
    const found = this.locals[index];
    if (expected !== null && isTwoSlots(expected)) {
      const pair = `${index}/${index + 1}`;
      if (index + 1 >= this.locals.length) this.reject(`Accessing value from uninitialized register pair ${pair}`);
      if (found !== expected || this.locals[index + 1] !== tailOf(expected)) {
        this.reject(`Register pair ${pair} contains wrong type`);
      }
      this.noteUse([index, index + 1]);
      return found;
    }
    if (index >= this.locals.length) this.reject(`Accessing value from uninitialized register ${index}`);
    if (expected !== null && isReturnAddress(found)) this.reject(`Cannot load return address from register ${index}`);
    const isRight =
      expected === null ? isReturnAddress(found) : expected === OBJECT ? isReference(found) : found === expected;
    if (!isRight) this.reject(`Register ${index} contains wrong type`);
    this.noteUse([index]);
    return found;
  }

  write(index: number, type: Type): void {
    const last = isTwoSlots(type) ? index + 1 : index;
    const lastType = last > index ? tailOf(type) : type;
    this.noteUse([index, last]);
    if (this.locals[index] === type && this.locals[last] === lastType) return;
    this.context.subject.spend(STEPS_PER_KEPT_SLOT * Math.max(last, this.locals.length));
    const locals = this.locals.slice();
    while (locals.length <= last) locals.push(Top);
    locals[index] = type;
    locals[last] = lastType;
    this.locals = locals;
  }

  /** Gives every copy of an uninitialised object another type. */
  replace(object: Type, type: Type): void {
    const { locals, stack } = this;
    this.context.subject.spend(locals.length);
    for (let at = locals.indexOf(object); at >= 0; at = locals.indexOf(object, at + 1)) this.write(at, type);
    for (let at = stack.indexOf(object); at >= 0; at = stack.indexOf(object, at)) stack[at] = type;
  }

  enterSubroutine(entry: number): void {
    this.context.subject.spend(STEPS_PER_KEPT_SLOT * this.subroutines.length);
    if (this.subroutines.some((subroutine) => subroutine.entry === entry)) this.reject("Recursive call to jsr entry");
    this.subroutines = [...this.subroutines, { entry, used: new Set() }];
  }

  private noteUse(locals: number[]): void {
    if (this.subroutines.length === 0) return;
    for (const { used } of this.subroutines) this.context.subject.spend(STEPS_PER_KEPT_SLOT * (1 + used.size));
    this.subroutines = this.subroutines.map((subroutine) => withUsed(subroutine, locals));
  }
}

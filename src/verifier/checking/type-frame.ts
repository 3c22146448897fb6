import type { Code, MethodInfo } from "../../classfile/class-file.js";
import type { NameAndType } from "../../classfile/constant-pool.js";
import type { Subject } from "../subject.js";
import {
  componentOf,
  describe,
  isArray,
  isReference,
  isTail,
  isTwoSlots,
  Null,
  OBJECT,
  tailOf,
  Top,
  UninitializedThis,
  type Type,
} from "../types.js";
import type { Assumptions } from "./assumptions.js";
import { malformation, mismatch, rejection, type Location } from "./rejections.js";

export const BAD_OPERAND = "Bad type on operand stack";
const BAD_LOCAL = "Bad local variable type";

/** JVMS §4.10.1.4. The locals past the end of the list are `Top`. */
export interface FrameTypes {
  readonly locals: readonly Type[];
  readonly stack: readonly Type[];
  /** flagThisUninit: the constructor has not yet called another. */
  readonly isThisUninitialized: boolean;
}

/** The types before the instruction at `bci`, which its rule turns into the types after it. */
export class TypeFrame implements FrameTypes {
  bci = 0;
  locals: Type[];
  stack: Type[] = [];
  isThisUninitialized: boolean;
  /** Set by whatever changes the locals, so that handlers are checked again only then. */
  localsChanged = true;

  constructor(
    readonly subject: Subject,
    private readonly assumptions: Assumptions,
    readonly method: MethodInfo,
    readonly code: Code,
  ) {
    this.locals = subject.initialLocals(method);
    this.isThisUninitialized = this.locals[0] === UninitializedThis;
  }

  get location(): Location {
    return { className: this.subject.file.name, method: this.method, bci: this.bci };
  }

  reject(problem: string, reason = "Error exists in the bytecode"): never {
    throw rejection(this.location, problem, reason);
  }

  rejectType(problem: string, found: Type): never {
    this.reject(problem, `Invalid type: ${describe(found)}`);
  }

  rejectFormat(problem: string): never {
    throw malformation(this.location, problem);
  }

  /** JVMS §4.10.1.2, isAssignable. What depends on other classes is assumed for now. */
  require(found: Type, expected: Type, problem: string): void {
    if (found === expected || expected === Top || (found === Null && typeof expected === "string")) return;
    let from = found;
    let to = expected;
    while (isArray(from) && isArray(to)) {
      from = componentOf(from);
      to = componentOf(to);
    }
    if (typeof from !== "string" || typeof to !== "string" || isArray(to))
      this.reject(problem, mismatch(found, expected));
    if (to === OBJECT || this.assumptions.repeats(from, to)) return;
    this.assumptions.add({ from, to, member: null, location: this.location, problem });
  }

  /** JVMS §4.10.1.8: another package's protected member is open only on instances of the current class. */
  requireAccess(receiver: Type, holder: string, member: NameAndType, problem: string): void {
    if (typeof receiver !== "string" || receiver === this.subject.file.name) return;
    if (!this.subject.hasSuperclassNamed(holder)) return;
    this.assumptions.add({ from: receiver, to: holder, member, location: this.location, problem });
  }

  /** JVMS §4.10.1.4, frameIsAssignable, for this frame's locals with the given stack. */
  requireFrame(stack: readonly Type[], target: FrameTypes, problem: string): void {
    if (stack.length !== target.stack.length)
      this.reject(problem, "Current frame's stack size doesn't match stackmap.");
    this.subject.spend(target.locals.length + stack.length);
    for (let at = 0; at < target.locals.length; at++) this.require(this.local(at), target.locals[at], problem);
    for (let at = 0; at < stack.length; at++) this.require(stack[at], target.stack[at], problem);
    if (this.isThisUninitialized && !target.isThisUninitialized) {
      this.reject(problem, "Current frame's flags are not assignable to stack map frame's.");
    }
  }

  become({ locals, stack, isThisUninitialized }: FrameTypes): void {
    this.subject.spend(locals.length);
    this.locals = locals.slice();
    this.stack = stack.slice();
    this.isThisUninitialized = isThisUninitialized;
    this.localsChanged = true;
  }

  pushSlot(type: Type): void {
    if (this.stack.length >= this.code.maxStack) this.reject("Operand stack overflow", "Exceeded max stack size.");
    this.stack.push(type);
  }

  push(type: Type): void {
    this.pushSlot(type);
    if (isTwoSlots(type)) this.pushSlot(tailOf(type));
  }

  popSlot(): Type {
    return this.stack.pop() ?? this.reject("Operand stack underflow", "Attempt to pop empty stack.");
  }

  /** Pops a value that is assignable to `expected`, and returns its actual type. */
  pop(expected: Type): Type {
    if (isTwoSlots(expected)) this.require(this.popSlot(), tailOf(expected), BAD_OPERAND);
    const found = this.popSlot();
    if (found !== expected) this.require(found, expected, BAD_OPERAND);
    return found;
  }

  /** The object may be uninitialised. */
  popReference(): Type {
    const found = this.popSlot();
    return isReference(found) ? found : this.rejectType(BAD_OPERAND, found);
  }

  /** Checks that a local holds a primitive type, or for `OBJECT` any reference, and returns its actual type. */
  read(index: number, expected: Type): Type {
    if (isTwoSlots(expected)) {
      if (index + 1 >= this.locals.length) this.rejectIndex("get long/double overflows locals", index);
      this.require(this.locals[index], expected, BAD_LOCAL);
      this.require(this.locals[index + 1], tailOf(expected), BAD_LOCAL);
      return expected;
    }
    if (index >= this.code.maxLocals) this.rejectIndex("Local variable table overflow", index);
    const found = this.local(index);
    if (expected === OBJECT ? !isReference(found) : found !== expected)
      this.reject(BAD_LOCAL, mismatch(found, expected));
    return found;
  }

  /** JVMS §4.10.1.9, modifyLocalVariable. Overwriting half of a long or a double spoils the other half. */
  write(index: number, type: Type): void {
    const { locals } = this;
    const last = isTwoSlots(type) ? index + 1 : index;
    if (last >= this.code.maxLocals) this.rejectIndex("Local variable table overflow", index);
    if (last >= locals.length) this.subject.spend(last - locals.length);
    while (locals.length <= last) locals.push(Top);
    if (locals[index] === type) return;
    if (isTail(locals[index])) locals[index - 1] = Top;
    if (isTwoSlots(locals[last])) locals[last + 1] = Top;
    locals[index] = type;
    if (last > index) locals[last] = tailOf(type);
    this.localsChanged = true;
  }

  /** A constructor has run: every copy of the object is now of its class. */
  initialize(object: Type, className: string): void {
    this.subject.spend(this.locals.length + this.stack.length);
    for (const slots of [this.locals, this.stack]) {
      for (let at = slots.indexOf(object); at >= 0; at = slots.indexOf(object, at)) slots[at] = className;
    }
    this.localsChanged = true;
  }

  private local(index: number): Type {
    return index < this.locals.length ? this.locals[index] : Top;
  }

  private rejectIndex(problem: string, index: number): never {
    this.reject(problem, `Local index ${index} is invalid`);
  }
}

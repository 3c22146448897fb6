/** JVMS §4.9.2 and §4.10.2.2: what each instruction needs and leaves. Its operands are known to be well formed. */
import { branchTarget, constantIndex, isLoad, isStore, localIndex } from "../../classfile/bytecode.js";
import { Op } from "../../classfile/opcodes.js";
import {
  arrayAccessOrdinal,
  constantType,
  isArrayAccess,
  isShuffle,
  newarrayType,
  shuffleOf,
  suitsArrayAccess,
  typedEffect,
} from "../instructions.js";
import {
  arrayOf,
  bciOfNew,
  componentOf,
  Int,
  isArray,
  isInitializedReference,
  isNewObject,
  isReference,
  isReturnAddress,
  isTail,
  isUninitialized,
  Null,
  OBJECT,
  returnAddress,
  THROWABLE,
  Top,
  typeOf,
  uninitialized,
  UninitializedThis,
  type Type,
} from "../types.js";
import type { Transition } from "./transition.js";

/** In the order of `iaload` to `saload`. */
const ELEMENT_NAMES = [
  "ints",
  "longs",
  "floats",
  "doubles",
  "objects or arrays",
  "bytes or Booleans",
  "chars",
  "shorts",
];
const MAX_ARGUMENTS = 255;
const PROTECTED = "Bad access to protected data";

const isStorable = (type: Type) => isReference(type) || isReturnAddress(type);

export function applyInstruction(step: Transition, opcode: number): void {
  const { bci } = step;
  const { bytecode } = step.context.code;
  const { pops, push } = typedEffect(opcode);
  if (isLoad(opcode)) return step.push(step.read(localIndex(bytecode, bci), push));
  if (isStore(opcode)) return step.write(localIndex(bytecode, bci), step.pop(pops[0], isStorable));
  if (isArrayAccess(opcode)) return accessArray(step, opcode);
  if (isShuffle(opcode)) return shuffle(step, opcode);
  if (opcode >= Op.getstatic && opcode <= Op.putfield) return accessField(step, opcode);
  if (opcode >= Op.invokevirtual && opcode <= Op.invokeinterface) return invoke(step, opcode);
  if (opcode >= Op.ireturn && opcode <= Op.return) return returnFromMethod(step, opcode);
  switch (opcode) {
    case Op.aconst_null:
      return step.push(Null);
    case Op.ldc:
    case Op.ldc_w:
    case Op.ldc2_w:
      return step.push(constantType(step.context.subject.file.pool, constantIndex(bytecode, bci))!);
    case Op.iinc:
      return void step.read(localIndex(bytecode, bci), Int);
    case Op.ret:
      return void step.read(localIndex(bytecode, bci), null);
    case Op.jsr:
    case Op.jsr_w:
      step.enterSubroutine(branchTarget(bytecode, bci));
      return step.push(returnAddress(branchTarget(bytecode, bci)));
    case Op.ifnull:
    case Op.ifnonnull:
      return void step.pop(OBJECT, isReference);
    case Op.new:
      return create(step);
    case Op.newarray:
      return createArray(step, newarrayType(bytecode[bci + 1])!, 1);
    case Op.anewarray:
      return createArray(step, arrayOf(classOperand(step)), 1);
    case Op.multianewarray:
      return createArray(step, classOperand(step), bytecode[bci + 3]);
    case Op.arraylength:
      return measureArray(step);
    case Op.athrow:
      return throwObject(step);
    case Op.checkcast:
      step.pop(OBJECT);
      return step.push(classOperand(step));
  }
  for (const type of pops) step.pop(type);
  if (push !== null) step.push(push);
}

function classOperand({ context, bci }: Transition, at = bci): string {
  return context.subject.file.pool.className(constantIndex(context.code.bytecode, at));
}

function memberOperand({ context, bci }: Transition) {
  const { pool } = context.subject.file;
  const { classIndex, name, descriptor } = pool.member(constantIndex(context.code.bytecode, bci));
  return { holder: pool.className(classIndex), name, descriptor, isProtected: context.protectedAccesses.has(bci) };
}

function accessArray(step: Transition, opcode: number): void {
  const { pops, push } = typedEffect(opcode);
  if (push === null) step.pop(pops[0]);
  step.pop(Int);
  const array = step.popSlot();
  if (!suitsArrayAccess(opcode, array)) {
    step.reject(`Expecting to find array of ${ELEMENT_NAMES[arrayAccessOrdinal(opcode)]} on stack`);
  }
  if (push !== null) step.push(push === OBJECT ? componentOf(array) : push);
}

function measureArray(step: Transition): void {
  const array = step.popSlot();
  if (array !== Null && !isArray(array)) step.reject("Expecting to find array on stack");
  step.push(Int);
}

function shuffle(step: Transition, opcode: number): void {
  const { groups, pushes } = shuffleOf(opcode);
  const popped: Type[] = [];
  for (const size of groups) {
    for (let left = size; left > 0; left--) popped.unshift(step.popSlot());
    if (isTail(popped[0])) step.reject("Attempt to split long or double on the stack");
  }
  for (const position of pushes) step.stack.push(popped[position]);
}

/** §4.10.2.4. An object from an earlier run of the same instruction must not be initialised along with this one. */
function create(step: Transition): void {
  const object = uninitialized(step.bci);
  if (step.stack.includes(object)) step.reject("Uninitialized object on stack at creating point");
  step.replace(object, Top);
  step.push(object);
}

function createArray(step: Transition, type: string, lengthCount: number): void {
  for (let left = lengthCount; left > 0; left--) step.pop(Int);
  step.push(type);
}

function throwObject(step: Transition): void {
  const thrown = step.popSlot();
  if (!isInitializedReference(thrown) || isArray(thrown)) step.reject("Expecting to find object on stack");
  step.require(thrown, THROWABLE, "Can only throw Throwable objects");
}

function returnFromMethod(step: Transition, opcode: number): void {
  const { subject, method } = step.context;
  const { result } = subject.signature(method.descriptor);
  if (opcode === Op.return && step.before.isThisUninitialized) step.reject("Constructor must call super() or this()");
  if (step.before.hasFailedToConstruct) step.reject("Cannot return normally");
  const found = opcode === Op.return ? null : step.pop(typedEffect(opcode).pops[0]);
  const problem = "Wrong return type in function";
  if (found !== null && result !== null) step.require(found, result, problem);
  else if (found !== result) step.reject(problem);
}

function accessField(step: Transition, opcode: number): void {
  const { file, current } = step.context.subject;
  const { holder, name, descriptor, isProtected } = memberOperand(step);
  const type = typeOf(descriptor);
  // A constructor may set its own class's fields before it calls another constructor.
  const accepts = (found: Type) =>
    found === UninitializedThis
      ? opcode === Op.putfield && holder === file.name && current.memberAccessFlags(name, descriptor) !== undefined
      : isInitializedReference(found);
  const pop = (expected: Type) => {
    const found = step.pop(expected, accepts);
    return found === UninitializedThis ? file.name : found;
  };
  const value = opcode === Op.putfield || opcode === Op.putstatic ? pop(type) : null;
  if (opcode === Op.getfield || opcode === Op.putfield) {
    const object = pop(holder);
    step.require(object, holder, "Incompatible type for getting or setting field");
    if (isProtected) step.require(object, file.name, PROTECTED);
  }
  if (value === null) step.push(type);
  else step.require(value, type, "Bad type in putfield/putstatic");
}

function invoke(step: Transition, opcode: number): void {
  const { subject } = step.context;
  const { holder, name, descriptor, isProtected } = memberOperand(step);
  const { parameters, result } = subject.signature(descriptor);
  if (parameters.length + (opcode === Op.invokestatic ? 0 : 1) > MAX_ARGUMENTS) {
    step.reject(`Signature ${descriptor} has too many arguments`);
  }
  const values = parameters.toReversed().map((parameter) => step.pop(parameter));
  if (name === "<init>") {
    construct(step, holder, isProtected);
  } else if (opcode !== Op.invokestatic) {
    const receiver = step.pop(holder);
    const self = subject.file.name;
    step.require(receiver, holder, "Incompatible object argument for function call");
    if (opcode === Op.invokespecial) step.require(receiver, self, "Incompatible object argument for invokespecial");
    // An array's `clone` is public, though compilers used to name the protected one in `Object`.
    const clonesArray = holder === OBJECT && name === "clone" && isArray(receiver);
    if (isProtected && !clonesArray) step.require(receiver, self, PROTECTED);
  }
  for (const parameter of parameters) step.require(values.pop()!, parameter, "Incompatible argument to function");
  if (result !== null) step.push(result);
}

/** §4.10.2.4. */
function construct(step: Transition, holder: string, isProtected: boolean): void {
  const { name, superName } = step.context.subject.file;
  const object = step.popSlot();
  if (!isUninitialized(object)) step.reject("Expecting to find unitialized object on stack");
  const type = isNewObject(object) ? classOperand(step, bciOfNew(object)) : name;
  const isSuperCall = object === UninitializedThis && holder === superName;
  if (holder !== type && !isSuperCall) step.reject("Call to wrong initialization method");
  if (isProtected && object !== UninitializedThis) step.reject(PROTECTED);
  step.replace(object, type);
  step.constructed = object;
}

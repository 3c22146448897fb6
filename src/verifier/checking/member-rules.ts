/** JVMS §4.10.1.9: the instructions that use fields and methods. */
import { constantIndex } from "../../classfile/bytecode.js";
import { Tag, type NameAndType } from "../../classfile/constant-pool.js";
import { externalName } from "../../classfile/descriptors.js";
import { mnemonicOf, Op } from "../../classfile/opcodes.js";
import { Version } from "../../classfile/version.js";
import { bciOfNew, isArray, isNewObject, typeOf, UninitializedThis } from "../types.js";
import { BAD_OPERAND, type TypeFrame } from "./type-frame.js";

/** Checks the frame against the handlers that cover the current instruction. */
interface Handlers {
  checkThrow(): void;
}

export function rejectConstant(frame: TypeFrame, index: number): never {
  const { pool, name } = frame.subject.file;
  const problem =
    index > 0 && index < pool.count ? "Illegal type at constant pool entry" : "Illegal constant pool index";
  frame.reject(`${problem} ${index} in class ${externalName(name)}`, `Constant pool index ${index} is invalid`);
}

/** The index that the instruction at `bci` names, which must be of a constant with the tag. */
export function constantOperand(frame: TypeFrame, tag: number, bci = frame.bci): number {
  const index = constantIndex(frame.code.bytecode, bci);
  return frame.subject.file.pool.tag(index) === tag ? index : rejectConstant(frame, index);
}

export function checkFieldAccess(frame: TypeFrame, opcode: number): void {
  const { file, current } = frame.subject;
  const index = constantOperand(frame, Tag.Fieldref);
  const field = file.pool.member(index);
  const type = typeOf(field.descriptor);
  if (opcode === Op.getstatic) return frame.push(type);
  if (opcode === Op.putstatic) return void frame.pop(type);

  const holder = file.pool.className(field.classIndex);
  if (isArray(holder)) {
    frame.reject(`Expecting reference to class in class ${externalName(file.name)} at constant pool index ${index}`);
  }
  if (opcode === Op.getfield) {
    frame.requireAccess(frame.pop(holder), holder, field, "Bad access to protected data in getfield");
    return frame.push(type);
  }
  frame.pop(type);
  const object = frame.popSlot();
  // A constructor may set its own class's fields before it calls another constructor.
  const isEarly = object === UninitializedThis && holder === file.name;
  if (isEarly && current.memberAccessFlags(field.name, field.descriptor) !== undefined) return;
  frame.require(object, holder, `${BAD_OPERAND} in putfield`);
  frame.requireAccess(object, holder, field, "Bad access to protected data in putfield");
}

export function checkInvocation(frame: TypeFrame, opcode: number, handlers: Handlers): void {
  const { subject } = frame;
  const { pool } = subject.file;
  const index = methodOperand(frame, opcode);
  const method = pool.nameAndType(pool.secondIndex(index));
  const holder = opcode === Op.invokedynamic ? "" : pool.className(pool.firstIndex(index));
  const { parameters, parameterSlots, result } = subject.signature(method.descriptor);
  checkExtraOperands(frame, opcode, parameterSlots);
  const isConstructor = opcode === Op.invokespecial && method.name === "<init>";
  if (!isConstructor && method.name[0] === "<") frame.reject("Illegal call to internal method");
  if (!isConstructor && opcode === Op.invokespecial) checkSpecialHolder(frame, holder, pool.tag(index));

  for (let at = parameters.length - 1; at >= 0; at--) frame.pop(parameters[at]);
  if (isConstructor) {
    checkConstruction(frame, holder, method, handlers);
  } else if (opcode === Op.invokespecial) {
    frame.pop(subject.file.name);
  } else if (opcode === Op.invokevirtual) {
    frame.requireAccess(frame.pop(holder), holder, method, "Bad access to protected data in invokevirtual");
  } else if (opcode === Op.invokeinterface) {
    frame.pop(holder);
  }
  if (result !== null) frame.push(result);
}

function methodOperand(frame: TypeFrame, opcode: number): number {
  if (opcode === Op.invokedynamic) return constantOperand(frame, Tag.InvokeDynamic);
  if (opcode === Op.invokeinterface) return constantOperand(frame, Tag.InterfaceMethodref);
  const { pool, majorVersion } = frame.subject.file;
  const index = constantIndex(frame.code.bytecode, frame.bci);
  const mayBeOfInterface = opcode !== Op.invokevirtual && majorVersion >= Version.java8;
  return mayBeOfInterface && pool.tag(index) === Tag.InterfaceMethodref ? index : constantOperand(frame, Tag.Methodref);
}

/** §4.9.1. */
function checkExtraOperands(frame: TypeFrame, opcode: number, parameterSlots: number): void {
  if (opcode !== Op.invokeinterface && opcode !== Op.invokedynamic) return;
  const third = frame.code.bytecode[frame.bci + 3];
  const fourth = frame.code.bytecode[frame.bci + 4];
  const name = mnemonicOf(opcode);
  if (opcode === Op.invokedynamic) {
    if (third !== 0 || fourth !== 0) frame.reject(`Third and fourth operand bytes of ${name} must be zero`);
  } else {
    if (third !== parameterSlots + 1) frame.reject(`Inconsistent args count operand in ${name}`);
    if (fourth !== 0) frame.reject(`Fourth operand byte of ${name} must be zero`);
  }
}

/** §4.9.2: `invokespecial` names the current class, a superclass or a direct superinterface. */
function checkSpecialHolder(frame: TypeFrame, holder: string, tag: number): void {
  const { name, superName, interfaceNames } = frame.subject.file;
  if (holder === name || holder === superName) return;
  frame.subject.spend(interfaceNames.length);
  if (interfaceNames.includes(holder)) return;
  frame.require(name, holder, "Bad invokespecial instruction: current class isn't assignable to reference class.");
  if (tag === Tag.InterfaceMethodref) {
    const isReworded = (frame.subject.hierarchy.libraryVersion ?? Version.java17) >= Version.java25;
    const problem = isReworded ? "to invoke is not in a direct" : "reference is in an indirect";
    frame.reject(`Bad invokespecial instruction: interface method ${problem} superinterface.`);
  }
}

/** A constructor may throw before or after it has done its work, so the handlers must allow for both. */
function checkConstruction(frame: TypeFrame, holder: string, constructor: NameAndType, handlers: Handlers): void {
  const { name, superName, pool } = frame.subject.file;
  const object = frame.popReference();
  if (object === UninitializedThis) {
    if (holder !== name && holder !== superName) frame.reject("Bad <init> method call");
    frame.isThisUninitialized = frame.localsChanged = true;
    handlers.checkThrow();
    frame.initialize(object, name);
    handlers.checkThrow();
    frame.isThisUninitialized = false;
  } else if (isNewObject(object)) {
    const created = pool.className(constantOperand(frame, Tag.Class, bciOfNew(object)));
    if (created !== holder) frame.reject("Call to wrong <init> method");
    frame.requireAccess(created, holder, constructor, "Bad access to protected <init> method");
    handlers.checkThrow();
    frame.initialize(object, created);
  } else {
    frame.rejectType("Bad operand type when invoking <init>", object);
  }
}

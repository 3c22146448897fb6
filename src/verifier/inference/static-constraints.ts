/** JVMS §4.9.1. These hold for every instruction, whether or not any path reaches it. */
import { branchTarget, constantIndex, localAccess, readSwitch } from "../../classfile/bytecode.js";
import type { ExceptionHandler } from "../../classfile/class-file.js";
import { Tag } from "../../classfile/constant-pool.js";
import { dimensionsOf, MAX_DIMENSIONS } from "../../classfile/descriptors.js";
import { flowOf, Op } from "../../classfile/opcodes.js";
import { Version } from "../../classfile/version.js";
import type { Routine } from "../../control/routine.js";
import { hasZeroPadding, isAscending, lengthIfWellFormed, newarrayType } from "../instructions.js";
import { isSubclass } from "../subject.js";
import { isArray, THROWABLE } from "../types.js";
import type { MethodContext } from "./method-context.js";

/** Returns the bcis of the instructions. */
export function* checkStaticConstraints(context: MethodContext): Routine<Set<number>> {
  const { lattice, code } = context;
  const starts = findInstructions(context);
  yield* lattice.whileLoading(() => {
    context.subject.spend(starts.size);
    for (const bci of starts) checkOperands(context, starts, bci);
  });
  if (code.maxStack === 0 && code.handlers.length > 0) context.reject("Stack size too large");
  for (const handler of code.handlers) yield* lattice.whileLoading(() => checkHandler(context, starts, handler));
  return starts;
}

function findInstructions(context: MethodContext): Set<number> {
  const { bytecode } = context.code;
  const starts = new Set<number>();
  for (let bci = 0, length; bci < bytecode.length; bci += length) {
    length = lengthIfWellFormed(bytecode, bci);
    if (length === 0) context.reject(`Illegal instruction found at offset ${bci}`);
    if (bci + length > bytecode.length) {
      context.reject(`Code stops in the middle of instruction  starting at offset ${bci}`);
    }
    starts.add(bci);
  }
  return starts;
}

function checkHandler(context: MethodContext, starts: Set<number>, handler: ExceptionHandler): void {
  const { startPc, endPc, handlerPc, catchType } = handler;
  if (!starts.has(startPc) || !(starts.has(endPc) || endPc === context.code.bytecode.length)) {
    context.reject("Illegal exception table range", "ClassFormatError");
  }
  if (handlerPc === 0 || !starts.has(handlerPc)) context.reject("Illegal exception table handler", "ClassFormatError");
  if (catchType !== 0 && !context.lattice.isAssignable(context.subject.file.pool.className(catchType), THROWABLE)) {
    context.reject("catch_type not a subclass of Throwable");
  }
}

function checkOperands(context: MethodContext, starts: Set<number>, bci: number): void {
  const { bytecode, maxLocals } = context.code;
  const opcode = bytecode[bci];
  const flow = flowOf(opcode);
  const local = localAccess(bytecode, bci);
  if (local && local.index + local.slots > maxLocals) context.reject("Illegal local variable number");
  if (flow === "switch") return checkSwitch(context, starts, bci);
  if ((flow === "branch" || flow === "goto" || flow === "jsr") && !starts.has(branchTarget(bytecode, bci))) {
    context.reject("Illegal target of jump or branch");
  }
  switch (opcode) {
    case Op.ldc:
    case Op.ldc_w: {
      const tags: number[] = [Tag.Integer, Tag.Float, Tag.String];
      if (context.subject.file.majorVersion >= Version.java5) tags.push(Tag.Class);
      return void constantOperand(context, bci, ...tags);
    }
    case Op.ldc2_w:
      return void constantOperand(context, bci, Tag.Long, Tag.Double);
    case Op.getstatic:
    case Op.putstatic:
      return void constantOperand(context, bci, Tag.Fieldref);
    case Op.getfield:
    case Op.putfield:
      return noteProtectedAccess(context, bci, constantOperand(context, bci, Tag.Fieldref));
    case Op.invokevirtual:
    case Op.invokespecial:
    case Op.invokestatic:
    case Op.invokeinterface:
      return checkInvocation(context, bci, opcode);
    case Op.invokedynamic:
      return context.reject("invokedynamic bytecode is not supported in this class file version");
    case Op.newarray:
      return void (newarrayType(bytecode[bci + 1]) ?? context.reject("Bad type passed to newarray"));
    case Op.new:
    case Op.anewarray:
    case Op.multianewarray:
    case Op.checkcast:
    case Op.instanceof:
      return checkClassOperand(context, bci, opcode);
  }
}

function constantOperand(context: MethodContext, bci: number, ...tags: number[]): number {
  const { pool } = context.subject.file;
  const index = constantIndex(context.code.bytecode, bci);
  if (index === 0 || index >= pool.count) context.reject("Illegal constant pool index");
  if (!tags.includes(pool.tag(index))) context.reject("Illegal type in constant pool");
  return index;
}

function checkSwitch(context: MethodContext, starts: Set<number>, bci: number): void {
  const { defaultTarget, keys, targets } = readSwitch(context.code.bytecode, bci);
  if (!hasZeroPadding(context.code.bytecode, bci)) context.reject("Non zero padding bytes in switch");
  if (!isAscending(keys)) context.reject("Unsorted lookup switch");
  if (!starts.has(defaultTarget)) context.reject("Illegal default target in switch");
  if (!targets.every((target) => starts.has(target))) context.reject("Illegal branch in tableswitch");
}

function checkClassOperand(context: MethodContext, bci: number, opcode: number): void {
  const type = context.subject.file.pool.className(constantOperand(context, bci, Tag.Class));
  if (opcode === Op.new && isArray(type)) context.reject("Illegal creation of multi-dimensional array");
  if (opcode === Op.anewarray && dimensionsOf(type) >= MAX_DIMENSIONS) context.reject("Array with too many dimensions");
  if (opcode !== Op.multianewarray) return;
  const dimensions = context.code.bytecode[bci + 3];
  if (dimensions === 0 || dimensions > dimensionsOf(type)) context.reject("Illegal dimension argument");
}

function checkInvocation(context: MethodContext, bci: number, opcode: number): void {
  const { subject, code } = context;
  const { file } = subject;
  const index = constantOperand(context, bci, opcode === Op.invokeinterface ? Tag.InterfaceMethodref : Tag.Methodref);
  const { classIndex, name, descriptor } = file.pool.member(index);
  const holder = file.pool.className(classIndex);
  if (name === "<init>") {
    if (opcode !== Op.invokespecial) context.reject("Must call initializers using invokespecial");
  } else if (name[0] === "<") {
    context.reject("Illegal call to internal method");
  } else if (opcode === Op.invokespecial && holder !== file.name && !isSuperclass(context, holder)) {
    context.reject("Illegal use of nonvirtual function call");
  }
  if (opcode === Op.invokeinterface) {
    const slots = subject.signature(descriptor).parameterSlots + 1;
    if (code.bytecode[bci + 3] !== slots) context.reject("Inconsistent args_size for invokeinterface");
    if (code.bytecode[bci + 4] !== 0) context.reject("Fourth operand byte of invokeinterface must be zero");
  } else if (opcode !== Op.invokestatic) {
    noteProtectedAccess(context, bci, index);
  }
}

function isSuperclass({ subject, lattice }: MethodContext, name: string): boolean {
  return subject.hasSuperclassNamed(name) && isSubclass(subject.current, lattice.classNamed(name));
}

function noteProtectedAccess(context: MethodContext, bci: number, index: number): void {
  const { subject, lattice } = context;
  const member = subject.file.pool.member(index);
  const holder = subject.file.pool.className(member.classIndex);
  if (subject.hasSuperclassNamed(holder) && subject.isProtectedAccess(lattice.classNamed(holder), member)) {
    context.protectedAccesses.add(bci);
  }
}

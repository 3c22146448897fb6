/** JVMS §4.10.1.9: what each instruction does to the frame. Most need no more than their row in the table of opcodes. */
import { constantIndex, isLoad, isStore, localIndex } from "../../classfile/bytecode.js";
import { Tag } from "../../classfile/constant-pool.js";
import { dimensionsOf, MAX_DIMENSIONS } from "../../classfile/descriptors.js";
import { mnemonicOf, Op } from "../../classfile/opcodes.js";
import {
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
  componentOf,
  Int,
  isArray,
  isTail,
  isTwoSlots,
  Null,
  OBJECT,
  THROWABLE,
  Top,
  uninitialized,
  type Type,
} from "../types.js";
import { checkFieldAccess, constantOperand, rejectConstant } from "./member-rules.js";
import { BAD_OPERAND, type TypeFrame } from "./type-frame.js";

/** For all but invocations, switches and subroutines. Where a branch leads is checked by the caller. */
export function checkInstruction(frame: TypeFrame, opcode: number): void {
  const { bytecode } = frame.code;
  const { pops, push } = typedEffect(opcode);
  if (isLoad(opcode)) return frame.push(frame.read(localIndex(bytecode, frame.bci), push!));
  if (isStore(opcode)) return frame.write(localIndex(bytecode, frame.bci), popOperand(frame, pops[0]));
  if (isArrayAccess(opcode)) return checkArrayAccess(frame, opcode);
  if (isShuffle(opcode)) return checkShuffle(frame, opcode);
  if (opcode >= Op.getstatic && opcode <= Op.putfield) return checkFieldAccess(frame, opcode);
  if (opcode >= Op.ireturn && opcode <= Op.return) return checkReturn(frame, opcode);
  if (opcode >= Op.ldc && opcode <= Op.ldc2_w) return checkLdc(frame, opcode);
  switch (opcode) {
    case Op.aconst_null:
      return frame.push(Null);
    case Op.iinc:
      return void frame.read(localIndex(bytecode, frame.bci), Int);
    case Op.new:
      if (isArray(classOperand(frame))) frame.reject("Illegal new instruction");
      return frame.push(uninitialized(frame.bci));
    case Op.newarray:
      return createArray(
        frame,
        newarrayType(bytecode[frame.bci + 1]) ?? frame.reject("Illegal newarray instruction"),
        1,
      );
    case Op.anewarray:
      return checkAnewarray(frame);
    case Op.multianewarray:
      return checkMultianewarray(frame);
    case Op.arraylength:
      return checkArraylength(frame);
    case Op.athrow:
      return void frame.pop(THROWABLE);
    case Op.checkcast:
    case Op.instanceof:
      return checkTypeTest(frame, opcode);
  }
  for (const type of pops) popOperand(frame, type);
  if (push !== null) frame.push(push);
}

function popOperand(frame: TypeFrame, type: Type): Type {
  // Here HotSpot calls a lone slot in place of a long or a double an underflow, not a bad type.
  if (isTwoSlots(type) && frame.stack.length === 1) frame.popSlot();
  return type === OBJECT ? frame.popReference() : frame.pop(type);
}

function classOperand(frame: TypeFrame): string {
  return frame.subject.file.pool.className(constantOperand(frame, Tag.Class));
}

function checkLdc(frame: TypeFrame, opcode: number): void {
  const index = constantIndex(frame.code.bytecode, frame.bci);
  const type = constantType(frame.subject.file.pool, index);
  if (type === undefined || isTwoSlots(type) !== (opcode === Op.ldc2_w)) rejectConstant(frame, index);
  frame.push(type);
}

/** Whether an element suits an array of references is left to run time. */
function checkArrayAccess(frame: TypeFrame, opcode: number): void {
  const { pops, push } = typedEffect(opcode);
  if (push === null) frame.pop(pops[0]);
  frame.pop(Int);
  const array = frame.popReference();
  if (!suitsArrayAccess(opcode, array)) frame.rejectType(`${BAD_OPERAND} in ${mnemonicOf(opcode)}`, array);
  if (push !== null) frame.push(push === OBJECT ? componentOf(array) : push);
}

function checkArraylength(frame: TypeFrame): void {
  const array = frame.popReference();
  if (array !== Null && !isArray(array)) frame.rejectType(`${BAD_OPERAND} in arraylength`, array);
  frame.push(Int);
}

function checkShuffle(frame: TypeFrame, opcode: number): void {
  const isCategory1 = (type: Type) => type !== Top && !isTwoSlots(type) && !isTail(type);
  const { groups, pushes } = shuffleOf(opcode);
  const popped: Type[] = [];
  for (const size of groups) {
    const upper = frame.popSlot();
    if (!isCategory1(upper) && !(size === 2 && isTail(upper))) {
      frame.rejectType(size === 2 ? `${BAD_OPERAND} in ${mnemonicOf(opcode)}` : BAD_OPERAND, upper);
    }
    popped.push(upper);
    if (size === 1) continue;
    const lower = frame.popSlot();
    if (isTail(upper) ? !isTwoSlots(lower) : !isCategory1(lower)) frame.rejectType(BAD_OPERAND, lower);
    popped.push(lower);
  }
  for (const position of pushes) frame.pushSlot(popped[popped.length - 1 - position]);
}

function checkReturn(frame: TypeFrame, opcode: number): void {
  const { result } = frame.subject.signature(frame.method.descriptor);
  if (opcode !== Op.return) {
    const found = opcode === Op.areturn ? frame.popReference() : frame.pop(typedEffect(opcode).pops[0]);
    if (result === null) frame.rejectType("Method does not expect a return value", found);
    frame.require(found, result, "Bad return type");
  } else if (result !== null) {
    frame.reject("Method expects a return value");
  } else if (frame.isThisUninitialized && frame.method.name === "<init>") {
    frame.reject("Constructor must call super() or this() before return");
  }
}

function checkTypeTest(frame: TypeFrame, opcode: number): void {
  const type = classOperand(frame);
  frame.pop(OBJECT);
  frame.push(opcode === Op.checkcast ? type : Int);
}

function checkAnewarray(frame: TypeFrame): void {
  const type = arrayOf(classOperand(frame));
  createArray(frame, type, 1);
  if (dimensionsOf(type) > MAX_DIMENSIONS) {
    frame.reject("Illegal anewarray instruction, array has more than 255 dimensions");
  }
}

function checkMultianewarray(frame: TypeFrame): void {
  const type = classOperand(frame);
  const dimensions = frame.code.bytecode[frame.bci + 3];
  if (!isArray(type)) frame.reject("Illegal constant pool index in multianewarray instruction");
  if (dimensions === 0 || dimensions > dimensionsOf(type)) {
    frame.reject(`Illegal dimension in multianewarray instruction: ${dimensions}`);
  }
  createArray(frame, type, dimensions);
}

function createArray(frame: TypeFrame, type: string, lengthCount: number): void {
  for (let left = lengthCount; left > 0; left--) frame.pop(Int);
  frame.push(type);
}

/** What both verifiers know about instructions beyond the table of opcodes. */
import { instructionLength, isLoad, isStore, s4, switchOperands } from "../classfile/bytecode.js";
import { Tag, type ConstantPool } from "../classfile/constant-pool.js";
import { fixedLength, mnemonicOf, Op, OPCODE_COUNT, stackEffect } from "../classfile/opcodes.js";
import { Double, Float, Int, isArray, Long, Null, OBJECT, typeOf, type Type } from "./types.js";

/** The length of an instruction that may be malformed, in which case it is 0. It may still run past the end. */
export function lengthIfWellFormed(bytecode: Uint8Array, bci: number): number {
  const opcode = bytecode[bci];
  if (opcode >= OPCODE_COUNT) return 0;
  if (fixedLength(opcode) > 0) return fixedLength(opcode);
  if (opcode === Op.wide) {
    const inner = bytecode[bci + 1];
    const namesLocal = inner === Op.iinc || inner === Op.ret || isLoad(inner) || isStore(inner);
    return namesLocal && fixedLength(inner) > 1 ? instructionLength(bytecode, bci) : 0;
  }
  const at = switchOperands(bci);
  const isTable = opcode === Op.tableswitch;
  if (at + (isTable ? 12 : 8) > bytecode.length) return 0;
  const lastCase = isTable ? s4(bytecode, at + 8) - s4(bytecode, at + 4) : s4(bytecode, at + 4);
  return lastCase >= 0 && lastCase <= 0xffff ? instructionLength(bytecode, bci) : 0;
}

export function hasZeroPadding(bytecode: Uint8Array, switchBci: number): boolean {
  return bytecode.subarray(switchBci + 1, switchOperands(switchBci)).every((byte) => byte === 0);
}

export function isAscending(keys: readonly number[]): boolean {
  return keys.every((key, at) => at === 0 || keys[at - 1] < key);
}

/** An instruction's stack effect in types. `OBJECT` stands for any reference. */
export interface TypedEffect {
  /** The top of the stack first. */
  readonly pops: readonly Type[];
  readonly push: Type | null;
}

const typeOfLetter = (letter: string): Type => (letter === "A" ? OBJECT : typeOf(letter));

const EFFECTS = Array.from({ length: OPCODE_COUNT }, (_, opcode): TypedEffect => {
  const { pops, pushes } = stackEffect(opcode) ?? { pops: "", pushes: "" };
  return { pops: Array.from(pops, typeOfLetter).reverse(), push: pushes === "" ? null : typeOfLetter(pushes) };
});

/** Meaningless for `jsr`, for the instructions that shuffle the stack, and where the operands decide. */
export function typedEffect(opcode: number): TypedEffect {
  return EFFECTS[opcode];
}

export function isShuffle(opcode: number): boolean {
  return opcode >= Op.pop && opcode <= Op.swap;
}

/** `pop`, `dup`, `swap` and their kin, which move slots without regard to type but never split a long or a double. */
export interface Shuffle {
  /** The sizes of the groups of slots that it pops, from the top down. */
  readonly groups: readonly number[];
  /** What it pushes: positions among the popped slots, counted from the lowest. */
  readonly pushes: readonly number[];
}

const SHUFFLES = EFFECTS.slice(Op.pop, Op.swap + 1).map((_, offset): Shuffle => {
  const { pops, pushes } = stackEffect(Op.pop + offset)!;
  const top = /^(pop|dup)2/.test(mnemonicOf(Op.pop + offset)) ? 2 : 1;
  const groups = pops.length > top ? [top, pops.length - top] : [top];
  return { groups, pushes: Array.from(pushes, (letter) => pops.indexOf(letter)) };
});

export function shuffleOf(opcode: number): Shuffle {
  return SHUFFLES[opcode - Op.pop];
}

export function isArrayAccess(opcode: number): boolean {
  return (opcode >= Op.iaload && opcode <= Op.saload) || (opcode >= Op.iastore && opcode <= Op.sastore);
}

/** In the order of `iaload` to `saload`: how the descriptors of the elements can start. */
const ELEMENTS = ["I", "J", "F", "D", "L[", "BZ", "C", "S"];

/** The position of an array load or store among its seven siblings. */
export function arrayAccessOrdinal(opcode: number): number {
  return opcode - (opcode < Op.iastore ? Op.iaload : Op.iastore);
}

/** Whether an array load or store can work on the type. Null is well typed: it fails when run, not when verified. */
export function suitsArrayAccess(opcode: number, array: Type): boolean {
  if (typeof array !== "string") return array === Null;
  return isArray(array) && ELEMENTS[arrayAccessOrdinal(opcode)].includes(array[1]);
}

/** JVMS table 6.5.newarray-A. */
export function newarrayType(code: number): string | undefined {
  return ["[Z", "[C", "[F", "[D", "[B", "[S", "[I", "[J"][code - 4];
}

/** The type that `ldc` and its kin push for a constant, if it is loadable. */
export function constantType(pool: ConstantPool, index: number): Type | undefined {
  switch (pool.tag(index)) {
    case Tag.Integer:
      return Int;
    case Tag.Float:
      return Float;
    case Tag.Long:
      return Long;
    case Tag.Double:
      return Double;
    case Tag.String:
      return "java/lang/String";
    case Tag.Class:
      return "java/lang/Class";
    case Tag.MethodHandle:
      return "java/lang/invoke/MethodHandle";
    case Tag.MethodType:
      return "java/lang/invoke/MethodType";
    case Tag.Dynamic:
      return typeOf(pool.utf8(pool.descriptorIndex(index)));
  }
}

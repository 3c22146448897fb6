/** Decodes the operands of instructions that are known to be well formed. A bci is an index into a method's code. */
import { fixedLength, flowOf, Op } from "./opcodes.js";

export interface Switch {
  readonly defaultTarget: number;
  readonly keys: number[];
  readonly targets: number[];
}

export interface LocalAccess {
  readonly index: number;
  readonly slots: 1 | 2;
  readonly reads: boolean;
  readonly writes: boolean;
}

export function u2(bytecode: Uint8Array, at: number): number {
  return (bytecode[at] << 8) | bytecode[at + 1];
}

export function s1(bytecode: Uint8Array, at: number): number {
  return (bytecode[at] << 24) >> 24;
}

export function s2(bytecode: Uint8Array, at: number): number {
  return (u2(bytecode, at) << 16) >> 16;
}

export function s4(bytecode: Uint8Array, at: number): number {
  return (bytecode[at] << 24) | (bytecode[at + 1] << 16) | (bytecode[at + 2] << 8) | bytecode[at + 3];
}

/** Where a switch's operands start: at the next multiple of four. */
export function switchOperands(bci: number): number {
  return (bci + 4) & ~3;
}

export function instructionLength(bytecode: Uint8Array, bci: number): number {
  const opcode = bytecode[bci];
  const length = fixedLength(opcode);
  if (length !== 0) return length;
  if (opcode === Op.wide) return bytecode[bci + 1] === Op.iinc ? 6 : 4;
  const at = switchOperands(bci);
  if (opcode === Op.lookupswitch) return at - bci + 8 + 8 * s4(bytecode, at + 4);
  return at - bci + 12 + 4 * (s4(bytecode, at + 8) - s4(bytecode, at + 4) + 1);
}

/** The opcode at `bci`, or the one that a `wide` there modifies. */
export function widenedOpcode(bytecode: Uint8Array, bci: number): number {
  return bytecode[bci] === Op.wide ? bytecode[bci + 1] : bytecode[bci];
}

/** For a conditional branch, a `goto` or a `jsr`. */
export function branchTarget(bytecode: Uint8Array, bci: number): number {
  return bci + (fixedLength(bytecode[bci]) === 3 ? s2(bytecode, bci + 1) : s4(bytecode, bci + 1));
}

export function readSwitch(bytecode: Uint8Array, bci: number): Switch {
  const start = switchOperands(bci);
  const end = bci + instructionLength(bytecode, bci);
  const isTable = bytecode[bci] === Op.tableswitch;
  const keys: number[] = [];
  const targets: number[] = [];
  for (let at = start + 12; at < end; at += isTable ? 4 : 8) {
    keys.push(isTable ? s4(bytecode, start + 4) + keys.length : s4(bytecode, at - 4));
    targets.push(bci + s4(bytecode, at));
  }
  return { defaultTarget: bci + s4(bytecode, start), keys, targets };
}

/** Whether control can pass straight to the next instruction. After a `jsr` it gets there only through a `ret`. */
export function fallsThrough(opcode: number): boolean {
  const flow = flowOf(opcode);
  return flow === "next" || flow === "branch";
}

/** The targets that the instruction names, a switch's default first. A `ret` names none. */
export function jumpTargets(bytecode: Uint8Array, bci: number): number[] {
  const flow = flowOf(bytecode[bci]);
  if (flow === "branch" || flow === "goto" || flow === "jsr") return [branchTarget(bytecode, bci)];
  if (flow !== "switch") return [];
  const { defaultTarget, targets } = readSwitch(bytecode, bci);
  return [defaultTarget].concat(targets);
}

export function isLoad(opcode: number): boolean {
  return opcode >= Op.iload && opcode <= Op.aload_3;
}

export function isStore(opcode: number): boolean {
  return opcode >= Op.istore && opcode <= Op.astore_3;
}

/** Turns `iload_2` into `iload`, and so on for every load and store. Other opcodes stay as they are. */
function generalForm(opcode: number): number {
  if (opcode >= Op.iload_0 && opcode <= Op.aload_3) return Op.iload + ((opcode - Op.iload_0) >> 2);
  if (opcode >= Op.istore_0 && opcode <= Op.astore_3) return Op.istore + ((opcode - Op.istore_0) >> 2);
  return opcode;
}

/** The local variable that a load, a store, an `iinc` or a `ret` names. */
export function localIndex(bytecode: Uint8Array, bci: number): number {
  const opcode = bytecode[bci];
  if (opcode === Op.wide) return u2(bytecode, bci + 2);
  if (fixedLength(opcode) > 1) return bytecode[bci + 1];
  return (opcode - (opcode < Op.istore_0 ? Op.iload_0 : Op.istore_0)) & 3;
}

export function localAccess(bytecode: Uint8Array, bci: number): LocalAccess | null {
  const opcode = generalForm(widenedOpcode(bytecode, bci));
  const reads = isLoad(opcode) || opcode === Op.iinc || opcode === Op.ret;
  const writes = isStore(opcode) || opcode === Op.iinc;
  if (!reads && !writes) return null;
  const isDouble = opcode === Op.lload || opcode === Op.dload || opcode === Op.lstore || opcode === Op.dstore;
  return { index: localIndex(bytecode, bci), slots: isDouble ? 2 : 1, reads, writes };
}

/** The constant pool index that the instruction names. */
export function constantIndex(bytecode: Uint8Array, bci: number): number {
  return bytecode[bci] === Op.ldc ? bytecode[bci + 1] : u2(bytecode, bci + 1);
}

/** What an `iinc` adds, with or without `wide`. */
export function incrementAt(bytecode: Uint8Array, bci: number): number {
  return bytecode[bci] === Op.wide ? s2(bytecode, bci + 4) : s1(bytecode, bci + 2);
}

/** JVMS table 6.5.newarray-A: the array classes, from `atype` 4 on. */
const PRIMITIVE_ARRAYS = ["[Z", "[C", "[F", "[D", "[B", "[S", "[I", "[J"];
const FIRST_ATYPE = 4;

/** The class of what a `newarray` makes. */
export function newArrayClass(bytecode: Uint8Array, bci: number): string {
  return PRIMITIVE_ARRAYS[bytecode[bci + 1] - FIRST_ATYPE];
}

/** Where each instruction starts. */
export function* instructionsOf({ bytecode }: { readonly bytecode: Uint8Array }): Generator<number> {
  for (let bci = 0; bci < bytecode.length; bci += instructionLength(bytecode, bci)) yield bci;
}

import { fixedLength, type Mnemonic, mnemonicOf, Op, OPCODE_COUNT, stackEffect } from "../../classfile/opcodes.js";
import { type Kind, kindOf, slotKindOf } from "../kinds.js";
import { ARITHMETIC, CONDITIONS } from "./arithmetic.js";
import { allocateArray, ARRAYS } from "./arrays.js";
import type { Meaning } from "./builder.js";
import {
  checkCast,
  getField,
  getStatic,
  instanceOf,
  MONITORS,
  newInstance,
  newMatrix,
  putField,
  putStatic,
  UNRESOLVED_TESTS,
} from "./objects.js";

/** An opcode of executable bytecode: one of the JVMS's, or a quick form that resolution rewrites one to. */
export interface Instruction {
  readonly name: string;
  readonly length: number;
  readonly pops: readonly Kind[];
  readonly pushes: Kind | null;
  /** Null for those that move values or control, which each tier handles in its own way. */
  readonly meaning: Meaning | null;
}

function instruction(name: string, length: number, effect: string, meaning: Meaning | null): Instruction {
  const [pops, pushes] = effect.split(">");
  return { name, length, pops: [...pops].map(slotKindOf), pushes: pushes ? slotKindOf(pushes) : null, meaning };
}

const MEANINGS = { ...ARITHMETIC, ...CONDITIONS, ...ARRAYS, ...MONITORS, ...UNRESOLVED_TESTS };

const STANDARD = Array.from({ length: OPCODE_COUNT }, (_, opcode) => {
  const effect = stackEffect(opcode);
  const name = mnemonicOf(opcode);
  return instruction(
    name,
    fixedLength(opcode),
    effect ? `${effect.pops}>${effect.pushes}` : ">",
    MEANINGS[name] ?? null,
  );
});

function quick(name: string, original: Mnemonic, effect = ">", meaning: Meaning | null = null): Instruction {
  return instruction(name, fixedLength(Op[original]), effect, meaning);
}

/** One quick form for each type, named like `getfield_I`. `T` in the effect stands for the type. */
function typed(
  original: Mnemonic,
  letters: string,
  effect: string,
  meaning: ((kind: Kind) => Meaning) | null,
): Instruction[] {
  return [...letters].map((letter) =>
    quick(`${original}_${letter}`, original, effect.replace("T", letter), meaning?.(kindOf(letter))),
  );
}

/** Indexed by opcode. */
export const INSTRUCTIONS: readonly Instruction[] = [
  ...STANDARD,
  ...typed("getfield", "BCSIJFDA", "A>T", getField),
  ...typed("putfield", "ZBCSIJFDA", "AT>", putField),
  ...typed("getstatic", "BCSIJFDA", ">T", getStatic),
  ...typed("putstatic", "ZBCSIJFDA", "T>", putStatic),
  ...typed("ldc", "IFA", ">T", getStatic),
  quick("new_quick", "new", ">A", newInstance),
  quick("newarray_quick", "newarray", "I>A", allocateArray),
  quick("anewarray_quick", "anewarray", "I>A", allocateArray),
  quick("multianewarray_2", "multianewarray", "II>A", newMatrix),
  quick("checkcast_quick", "checkcast", "A>A", checkCast),
  quick("instanceof_quick", "instanceof", "A>I", instanceOf),
  quick("invoke_static", "invokestatic"),
  quick("invoke_exact", "invokespecial"),
  quick("invoke_vtable", "invokevirtual"),
  /** An `invokevirtual` that resolved to an interface's method. */
  quick("invoke_lookup", "invokevirtual"),
  quick("invoke_interface", "invokeinterface"),
  quick("invoke_handle", "invokevirtual"),
  quick("invoke_dynamic", "invokedynamic"),
  ...typed("ireturn", "ZBCS", "I>", null),
];

const OPCODES = new Map(INSTRUCTIONS.map(({ name }, opcode) => [name, opcode]));

export function opcodeOf(name: string): number {
  return OPCODES.get(name)!;
}

/** The quick form of an instruction for a value of this type. A `boolean` is 0 or 1, so it is read as a `byte`. */
export function typedOpcode(family: string, descriptor: string): number {
  return OPCODES.get(`${family}_${kindOf(descriptor).letter}`) ?? opcodeOf(`${family}_B`);
}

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
  newMultiArray,
  putField,
  putStatic,
  UNRESOLVED_TESTS,
} from "./objects.js";

/** How the quick form of an invocation finds its method. */
export type InvocationKind = "static" | "exact" | "vtable" | "lookup" | "interface" | "handle" | "dynamic";

/** An opcode of executable bytecode: one of the JVMS's, or a quick form that resolution rewrites one to. */
export interface Instruction {
  readonly name: string;
  readonly length: number;
  readonly pops: readonly Kind[];
  readonly pushes: Kind | null;
  /** Null for those that move values or control, which each tier handles in its own way. */
  readonly meaning: Meaning | null;
  readonly invocation: InvocationKind | null;
  /** For a quick `ireturn`: the method's result type. */
  readonly narrowsTo: Kind | null;
}

function instruction(
  name: string,
  length: number,
  effect: string,
  meaning: Meaning | null,
  invocation: InvocationKind | null = null,
  narrowsTo: Kind | null = null,
): Instruction {
  const [popped, pushed] = effect.split(">");
  const [pops, pushes] = [Array.from(popped, slotKindOf), pushed ? slotKindOf(pushed) : null];
  return { name, length, pops, pushes, meaning, invocation, narrowsTo };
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

/** The quick forms that are not one of a family with a member for each type. */
export type QuickName =
  | `invoke_${InvocationKind}`
  | `${"new" | "newarray" | "anewarray" | "checkcast" | "instanceof"}_quick`
  | "multianewarray_2";
export type Family = "getfield" | "putfield" | "getstatic" | "putstatic" | "ldc" | "ireturn";

function quick(
  name: QuickName | `${Family}_${string}`,
  original: Mnemonic,
  effect = ">",
  meaning: Meaning | null = null,
): Instruction {
  return instruction(name, fixedLength(Op[original]), effect, meaning);
}

function invocation(kind: InvocationKind, original: Mnemonic): Instruction {
  return instruction(`invoke_${kind}`, fixedLength(Op[original]), ">", null, kind);
}

/** One quick form for each type, named like `getfield_I`. `T` in the effect stands for the type. */
function typed(original: Family, letters: string, effect: string, meaning: (kind: Kind) => Meaning): Instruction[] {
  return [...letters].map((letter) =>
    quick(`${original}_${letter}`, original, effect.replace("T", letter), meaning(kindOf(letter))),
  );
}

/** Only compiled code has this form, since no opcode is left for it. */
export const MULTIANEWARRAY_3 = instruction(
  "multianewarray_3",
  fixedLength(Op.multianewarray),
  "III>A",
  newMultiArray(3),
);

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
  quick("multianewarray_2", "multianewarray", "II>A", newMultiArray(2)),
  quick("checkcast_quick", "checkcast", "A>A", checkCast),
  quick("instanceof_quick", "instanceof", "A>I", instanceOf),
  invocation("static", "invokestatic"),
  invocation("exact", "invokespecial"),
  invocation("vtable", "invokevirtual"),
  /** An `invokevirtual` that resolved to an interface's method. */
  invocation("lookup", "invokevirtual"),
  invocation("interface", "invokeinterface"),
  invocation("handle", "invokevirtual"),
  invocation("dynamic", "invokedynamic"),
  ...[..."ZBCS"].map((letter) => instruction(`ireturn_${letter}`, 1, "I>", null, null, kindOf(letter))),
];

const OPCODES = new Map(INSTRUCTIONS.map(({ name }, opcode) => [name, opcode]));

export function opcodeOf(name: QuickName): number {
  return OPCODES.get(name)!;
}

/** The quick form of an instruction for a value of this type. A `boolean` is 0 or 1, so it is read as a `byte`. */
export function typedOpcode(family: Family, descriptor: string): number {
  return OPCODES.get(`${family}_${kindOf(descriptor).letter}`) ?? OPCODES.get(`${family}_B`)!;
}

/** Whether an instruction of the JVMS names an entry of the constant pool or a type, and so has a quick form. */
export function needsResolving(opcode: number): boolean {
  if (opcode >= Op.getstatic && opcode <= Op.anewarray) return true;
  return (
    (opcode >= Op.ldc && opcode <= Op.ldc2_w) ||
    opcode === Op.checkcast ||
    opcode === Op.instanceof ||
    opcode === Op.multianewarray
  );
}

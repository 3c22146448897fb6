// One sentence on what an instruction is about to do to the values at hand (JVMS §6.5).
import type { JavaClass } from "../../../classes/java-class.js";
import { resolvedEntry } from "../../../classes/linking/class-resolution.js";
import { localVariableAt } from "../../../classfile/attributes.js";
import {
  branchTarget,
  constantIndex,
  incrementAt,
  instructionLength,
  isLoad,
  isStore,
  localAccess,
  newArrayClass,
  readSwitch,
  s1,
  s2,
  widenedOpcode,
} from "../../../classfile/bytecode.js";
import { parseMethodDescriptor } from "../../../classfile/descriptors.js";
import {
  flowOf,
  type Mnemonic,
  mnemonicOf,
  Op,
  type OperandFormat,
  operandFormat,
} from "../../../classfile/opcodes.js";
import { MethodRecord } from "../../../memory/metadata-layout.js";
import type { Phrase } from "../../text/phrases.js";
import type { Cell } from "../../view.js";
import { shortConstant } from "./constants.js";
import { shortType } from "./names.js";
import type { Frame, Slots } from "./threads-view.js";
import type { ValueReader } from "./values.js";

const OPERATORS: Readonly<Record<string, string>> = {
  add: "+",
  sub: "-",
  mul: "*",
  div: "/",
  rem: "%",
  shl: "<<",
  shr: ">>",
  ushr: ">>>",
  and: "&",
  or: "|",
  xor: "^",
};

const COMPARISONS: Readonly<Record<string, readonly [sign: string, holdsFor: readonly number[]]>> = {
  eq: ["==", [0]],
  ne: ["!=", [-1, 1]],
  lt: ["<", [-1]],
  ge: [">=", [0, 1]],
  gt: [">", [1]],
  le: ["<=", [-1, 0]],
};

/** By the letter in a mnemonic. */
const TYPES: Readonly<Record<string, string>> = {
  i: "int",
  l: "long",
  f: "float",
  d: "double",
  b: "byte",
  c: "char",
  s: "short",
};

const ENTRY_FORMATS: readonly OperandFormat[] = ["narrowConstant", "constant", "paddedConstant", "dimensions"];

const texts = (cells: readonly Cell[]): string[] => cells.map(({ text }) => text);

export function sentencesFor(reader: ValueReader, frame: Frame): Phrase[] {
  const { method, bci, slots, depth, isCompiled } = frame;
  if (depth > 0 || isCompiled || !slots) return [[isCompiled ? "compiledFrameWaits" : "frameWaits"]];
  const opcode = widenedOpcode(method.code.bytecode, bci);
  return ENTRY_FORMATS.includes(operandFormat(opcode))
    ? withEntry(reader, frame, slots.operands)
    : [
        withLocal(frame, slots) ??
          withJump(frame, slots.operands) ??
          failure(frame, slots.operands) ??
          plain(frame, slots.operands),
      ];
}

function withLocal({ method, bci }: Frame, { locals, operands }: Slots): Phrase | null {
  const { bytecode } = method.code;
  const opcode = widenedOpcode(bytecode, bci);
  const index = localAccess(bytecode, bci)?.index;
  if (index === undefined) return null;
  // A variable's scope begins after the store that initialises it.
  const variable = [bci, bci + instructionLength(bytecode, bci)]
    .map((at) => localVariableAt(method.holder.file, method.code, index, at))
    .find(Boolean);
  const local = `${index}${variable ? ` (${variable.name})` : ""}`;
  if (isStore(opcode)) return ["opStore", operands.at(-1)!.text, local];
  const value = locals.get(index)!.text;
  if (isLoad(opcode)) return ["opLoad", value, local];
  return opcode === Op.ret ? ["opRet", value] : ["opIncrement", incrementAt(bytecode, bci), local, value];
}

function withJump({ method, bci }: Frame, operands: readonly Cell[]): Phrase | null {
  const { bytecode } = method.code;
  const opcode = bytecode[bci];
  const flow = flowOf(opcode);
  if (flow === "goto" || flow === "jsr") return [flow === "goto" ? "opGoto" : "opJsr", branchTarget(bytecode, bci)];
  if (flow === "switch") {
    const { keys, targets, defaultTarget } = readSwitch(bytecode, bci);
    const key = Number(operands.at(-1)!.text);
    return ["opSwitch", key, keys.includes(key) ? "case" : "default", targets[keys.indexOf(key)] ?? defaultTarget];
  }
  if (flow !== "branch") return null;

  const mnemonic = mnemonicOf(opcode);
  const isNullTest = mnemonic.endsWith("null");
  const popped = operands.slice(mnemonic.includes("cmp") ? -2 : -1);
  const [left, right = { name: "", type: "", text: isNullTest ? "null" : "0" }] = popped;
  const [sign, holdsFor] = COMPARISONS[isNullTest ? (opcode === Op.ifnull ? "eq" : "ne") : mnemonic.slice(-2)];
  const order =
    isNullTest || mnemonic.includes("acmp")
      ? Number(left.object !== right.object)
      : Math.sign(Number(left.text) - Number(right.text));
  const target = holdsFor.includes(order) ? branchTarget(bytecode, bci) : null;
  return ["opBranch", texts(popped), `${left.text} ${sign} ${right.text}`, target];
}

function withEntry(reader: ValueReader, { method, bci }: Frame, operands: readonly Cell[]): Phrase[] {
  const { holder } = method;
  const { bytecode } = method.code;
  const { pool } = holder.file;
  const opcode = bytecode[bci];
  const index = constantIndex(bytecode, bci);
  const what = shortConstant(pool, index);
  const [second, top] = ["", "", ...texts(operands)].slice(-2);
  const popped = (descriptor: string, receivers: number) =>
    operands.slice(operands.length - parseMethodDescriptor(descriptor).parameters.length - receivers);
  const callOnReceiver = (phrase: (args: readonly Cell[]) => Phrase): Phrase => {
    const args = popped(pool.member(index).descriptor, 1);
    return args[0].text === "null" ? ["opCallOnNull", what] : phrase(args);
  };
  const allocation = (lengths: string[], phrase: Phrase): Phrase =>
    lengths.some((length) => Number(length) < 0) ? ["opNegativeLength"] : phrase;
  const sentences: Partial<Record<Mnemonic, () => Phrase>> = {
    getstatic: () => ["opGetStatic", what, staticValue(reader, holder, index)],
    putstatic: () => ["opPutStatic", top, what],
    getfield: () => (top === "null" ? ["opFieldOfNull", what] : ["opGetField", top, pool.member(index).name]),
    putfield: () =>
      second === "null" ? ["opFieldOfNull", what] : ["opPutField", top, pool.member(index).name, second],
    invokestatic: () => ["opInvokeStatic", texts(popped(pool.member(index).descriptor, 0)), what],
    invokespecial: () => callOnReceiver((args) => ["opInvokeSpecial", texts(args), what]),
    invokevirtual: () =>
      callOnReceiver((args) => ["opInvokeVirtual", texts(args), pool.member(index).name, args[0].type]),
    invokedynamic: () => ["opInvokeDynamic", texts(popped(pool.dynamic(index).descriptor, 0)), what],
    new: () => ["opNew", what],
    anewarray: () => allocation([top], ["opNewObjectArray", top, what]),
    multianewarray() {
      const lengths = texts(operands.slice(-bytecode[bci + 3]));
      return allocation(lengths, ["opNewMultiArray", lengths, what]);
    },
    checkcast: () => ["opCheckCast", top, what],
    instanceof: () => ["opInstanceOf", top, what],
  };
  const sentence = sentences[opcode === Op.invokeinterface ? "invokevirtual" : mnemonicOf(opcode)];
  const isQuick = reader.vm.memory.u8[method.word(MethodRecord.bytecode) + bci] !== opcode;
  const needsNoClass = top === "null" && (opcode === Op.checkcast || opcode === Op.instanceof);
  const mustResolve = !isQuick && resolvedEntry(holder, index) === 0 && !needsNoClass;
  return [sentence?.() ?? ["opLoadConstant", what, index], ...(mustResolve ? [["resolveFirst", index] as const] : [])];
}

function staticValue(reader: ValueReader, from: JavaClass, index: number): string | null {
  const field = resolvedEntry(from, index) === 0 ? null : from.area.fieldAt(resolvedEntry(from, index));
  return field?.isStatic && field.holder.isInitialized ? reader.field(field, 0).text : null;
}

/** An instruction without an entry, if it is about to throw. An array's label holds its length. */
function failure({ method, bci }: Frame, operands: readonly Cell[]): Phrase | null {
  const mnemonic = mnemonicOf(method.code.bytecode[bci]);
  const [third, second, top] = ["", "", "", ...texts(operands)].slice(-3);
  if (/^[il](div|rem)$/.test(mnemonic) && top === "0") return ["opDivideByZero", second];
  if (mnemonic === "newarray" && Number(top) < 0) return ["opNegativeLength"];
  if (/^(arraylength|athrow|monitor)/.test(mnemonic) && top === "null") return ["opOnNull"];
  if (!/^.a(load|store)$/.test(mnemonic)) return null;
  const [array, index] = mnemonic.endsWith("load") ? [second, top] : [third, second];
  if (array === "null") return ["opOnNull"];
  const length = Number(/\[(\d+)\]/.exec(array)![1]);
  return Number(index) < 0 || Number(index) >= length ? ["opOutOfBounds", array, index] : null;
}

function plain({ method, bci }: Frame, operands: readonly Cell[]): Phrase {
  const { bytecode } = method.code;
  const mnemonic = mnemonicOf(bytecode[bci]);
  const [third, second, top] = ["", "", "", ...texts(operands)].slice(-3);
  const [letter, rest] = [mnemonic[0], mnemonic.slice(1)];
  if (rest in OPERATORS) return ["opArithmetic", second, OPERATORS[rest], top];
  if (rest.startsWith("const_"))
    return letter === "a" ? ["opNull"] : ["opConstant", TYPES[letter], rest.slice("const_".length).replace("m", "-")];
  if (rest === "aload") return ["opArrayLoad", second, top];
  if (rest === "astore") return ["opArrayStore", top, second, third];
  if (rest === "neg") return ["opNegate", top];
  if (rest === "return") return ["opReturnValue", top];
  if (rest.startsWith("2")) return ["opConvert", top, TYPES[letter], TYPES[rest[1]]];
  if (rest.startsWith("cmp")) return ["opCompare", second, top];
  // The forms with a 2 take two slots, which one long or double fills.
  const two = texts(operands.slice(/^(long|double)$/.test(operands.at(-1)?.type ?? "") ? -1 : -2));
  const sentences: Partial<Record<Mnemonic, () => Phrase>> = {
    bipush: () => ["opConstant", "int", String(s1(bytecode, bci + 1))],
    sipush: () => ["opConstant", "int", String(s2(bytecode, bci + 1))],
    pop: () => ["opPop", [top]],
    pop2: () => ["opPop", two],
    dup: () => ["opDuplicate", [top]],
    dup_x1: () => ["opCopyBeneath", [top], 1],
    dup_x2: () => ["opCopyBeneath", [top], 2],
    dup2: () => ["opDuplicate", two],
    dup2_x1: () => ["opCopyBeneath", two, 1],
    dup2_x2: () => ["opCopyBeneath", two, 2],
    swap: () => ["opSwap", second, top],
    return: () => ["opReturn"],
    newarray: () => ["opNewArray", top, shortType(newArrayClass(bytecode, bci))],
    arraylength: () => ["opArrayLength", top],
    athrow: () => ["opThrow", top],
    monitorenter: () => ["opMonitorEnter", top],
    monitorexit: () => ["opMonitorExit", top],
  };
  return sentences[mnemonic]?.() ?? ["opNothing"];
}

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

const list = (cells: readonly Cell[]): string => new Intl.ListFormat("en-GB").format(cells.map(({ text }) => text));

export function sentenceFor(reader: ValueReader, frame: Frame): string {
  const { method, bci, slots, depth, isCompiled } = frame;
  if (isCompiled) return "This frame runs as compiled code, which keeps its values in registers.";
  if (depth > 0 || !slots) return "This frame waits for the one above it to return.";
  const { bytecode } = method.code;
  const opcode = widenedOpcode(bytecode, bci);
  const namesEntry = ENTRY_FORMATS.includes(operandFormat(opcode));
  return namesEntry
    ? withEntry(reader, frame, slots.operands)
    : (withLocal(frame, slots) ?? withJump(frame, slots.operands) ?? plain(frame, slots.operands));
}

function withLocal({ method, bci }: Frame, { locals, operands }: Slots): string | null {
  const { bytecode } = method.code;
  const opcode = widenedOpcode(bytecode, bci);
  const index = localAccess(bytecode, bci)?.index;
  if (index === undefined) return null;
  // A variable's scope begins after the store that initialises it.
  const variable = [bci, bci + instructionLength(bytecode, bci)]
    .map((at) => localVariableAt(method.holder.file, method.code, index, at))
    .find(Boolean);
  const local = `local ${index}${variable ? ` (${variable.name})` : ""}`;
  const value = locals.get(index)?.text ?? "the value";
  if (isLoad(opcode)) return `Pushes ${value} from ${local}.`;
  if (isStore(opcode)) return `Pops ${operands.at(-1)?.text} into ${local}.`;
  if (opcode === Op.ret) return `Returns from the subroutine, to instruction ${value}.`;
  return `Adds ${incrementAt(bytecode, bci)} to ${local}, which holds ${value}. The operand stack is not used.`;
}

function withJump({ method, bci }: Frame, operands: readonly Cell[]): string | null {
  const { bytecode } = method.code;
  const opcode = bytecode[bci];
  const flow = flowOf(opcode);
  if (flow === "goto") return `Jumps to instruction ${branchTarget(bytecode, bci)}.`;
  if (flow === "jsr") return `Pushes a return address and jumps to instruction ${branchTarget(bytecode, bci)}.`;
  if (flow === "switch" && operands.length > 0) {
    const { keys, targets, defaultTarget } = readSwitch(bytecode, bci);
    const key = Number(operands.at(-1)!.text);
    return `Pops ${key}, whose ${keys.includes(key) ? "case" : "default"} is at instruction ${targets[keys.indexOf(key)] ?? defaultTarget}, and jumps there.`;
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
  const outcome = holdsFor.includes(order)
    ? `true, so it jumps to instruction ${branchTarget(bytecode, bci)}`
    : "false, so it goes on to the next instruction";
  return `Pops ${list(popped)}. ${left.text} ${sign} ${right.text} is ${outcome}.`;
}

function withEntry(reader: ValueReader, { method, bci }: Frame, operands: readonly Cell[]): string {
  const {
    holder,
    code: { bytecode },
  } = method;
  const { pool } = holder.file;
  const opcode = bytecode[bci];
  const index = constantIndex(bytecode, bci);
  const what = shortConstant(pool, index);
  const [top, second] = [operands.at(-1)?.text, operands.at(-2)?.text];
  const isQuick = reader.vm.memory.u8[method.word(MethodRecord.bytecode) + bci] !== opcode;
  const first =
    isQuick ||
    resolvedEntry(holder, index) !== 0 ||
    (top === "null" && (opcode === Op.checkcast || opcode === Op.instanceof))
      ? ""
      : ` First, #${index} must be resolved.`;
  const call = (descriptor: string, receivers: number, how: (receiver?: Cell) => string): string => {
    const popped = operands.slice(operands.length - parseMethodDescriptor(descriptor).parameters.length - receivers);
    if (receivers > 0 && popped[0]?.text === "null")
      return `Cannot call ${what} on null, so it throws a NullPointerException.`;
    return popped.length > 0 ? `Pops ${list(popped)}, and ${how(popped[0])}.` : `${how().replace(/^c/, "C")}.`;
  };
  const sentences: Partial<Record<Mnemonic, () => string>> = {
    getstatic: () => `Pushes the static field ${what}${staticValue(reader, holder, index)}.`,
    putstatic: () => `Pops ${top} into the static field ${what}.`,
    getfield: () => (top === "null" ? nullField(what) : `Pops ${top} and pushes its field ${pool.member(index).name}.`),
    putfield: () =>
      second === "null"
        ? nullField(what)
        : `Pops ${top} into the field ${pool.member(index).name} of ${second}, which is popped too.`,
    invokestatic: () => call(pool.member(index).descriptor, 0, () => `calls ${what} in a new frame`),
    invokespecial: () => call(pool.member(index).descriptor, 1, () => `calls exactly ${what} in a new frame`),
    invokevirtual: () =>
      call(
        pool.member(index).descriptor,
        1,
        (receiver) => `calls the ${pool.member(index).name} that the class ${receiver?.type} has`,
      ),
    invokedynamic: () =>
      call(
        pool.dynamic(index).descriptor,
        0,
        () => `calls the method handle that a bootstrap method chose for ${what}`,
      ),
    new: () => `Makes a new ${what} on the heap, with default values in its fields, and pushes a reference to it.`,
    anewarray: () => `Pops ${top}, makes an array of that many nulls for ${what}, and pushes a reference to it.`,
    multianewarray: () =>
      `Pops the lengths ${list(operands.slice(-bytecode[bci + 3]))}, makes a new ${what}, and pushes a reference to it.`,
    checkcast: () => `Throws a ClassCastException unless ${top} is null or an instance of ${what}.`,
    instanceof: () => `Pops ${top}, and pushes 1 if it is an instance of ${what}, or else 0.`,
  };
  const sentence = sentences[opcode === Op.invokeinterface ? "invokevirtual" : mnemonicOf(opcode)];
  return (sentence?.() ?? `Pushes ${what} from entry #${index} of the constant pool.`) + first;
}

const nullField = (what: string): string => `There is no field ${what} in null, so it throws a NullPointerException.`;

function staticValue(reader: ValueReader, from: JavaClass, index: number): string {
  const field = resolvedEntry(from, index) === 0 ? null : from.area.fieldAt(resolvedEntry(from, index));
  return field?.isStatic && field.holder.isInitialized ? `, which holds ${reader.field(field, 0).text}` : "";
}

function plain({ method, bci }: Frame, operands: readonly Cell[]): string {
  const { bytecode } = method.code;
  const mnemonic = mnemonicOf(bytecode[bci]);
  const [top, second, third] = [1, 2, 3].map((place) => operands.at(-place)?.text);
  const [letter, rest] = [mnemonic[0], mnemonic.slice(1)];
  if (rest in OPERATORS) {
    const isByZero = "il".includes(letter) && top === "0" && "/%".includes(OPERATORS[rest]);
    const outcome = isByZero
      ? "throws an ArithmeticException, as it cannot divide by 0"
      : `pushes ${second} ${OPERATORS[rest]} ${top}`;
    return `Pops ${second} and ${top}, and ${outcome}.`;
  }
  if (rest.startsWith("const_"))
    return `Pushes ${letter === "a" ? "null" : `the ${TYPES[letter]} ${rest.slice("const_".length).replace("m", "-")}`}.`;
  if (rest === "aload") return `Pops ${second} and the index ${top}, checks both, and pushes that element.`;
  if (rest === "astore") return `Pops ${top} into element ${second} of ${third}, after checking the index.`;
  if (rest === "neg") return `Replaces ${top} with its negation.`;
  if (rest === "return") return `Ends this frame, and pushes ${top} on the caller's operand stack.`;
  if (rest.startsWith("2")) return `Converts ${top} from ${TYPES[letter]} to ${TYPES[rest[1]]}.`;
  if (rest.startsWith("cmp"))
    return `Pops ${second} and ${top}, and pushes -1, 0 or 1 as the first is less, equal or greater.`;
  // The forms with a 2 take two slots, which one long or double fills.
  const two = list(operands.slice(/^(long|double)$/.test(operands.at(-1)?.type ?? "") ? -1 : -2));
  const sentences: Partial<Record<Mnemonic, () => string>> = {
    bipush: () => `Pushes the int ${s1(bytecode, bci + 1)}.`,
    sipush: () => `Pushes the int ${s2(bytecode, bci + 1)}.`,
    pop: () => `Discards ${top}.`,
    pop2: () => `Discards ${two}.`,
    dup: () => `Pushes ${top} again.`,
    dup_x1: () => `Puts a copy of ${top} beneath ${second}.`,
    dup_x2: () => `Puts a copy of ${top} beneath the two slots under it.`,
    dup2: () => `Pushes ${two} again.`,
    dup2_x1: () => `Copies ${two} to beneath the next slot down.`,
    dup2_x2: () => `Copies ${two} to beneath the next two slots down.`,
    swap: () => `Swaps ${second} and ${top}.`,
    return: () => "Ends this frame, and the caller goes on.",
    newarray: () =>
      `Pops ${top}, makes a new ${shortType(newArrayClass(bytecode, bci))} of that length on the heap, and pushes a reference to it.`,
    arraylength: () => `Pops ${top} and pushes its length.`,
    athrow: () => `Throws ${top}. Frames end until one has a handler for it.`,
    monitorenter: () => `Takes the monitor of ${top}, or blocks until its owner lets go.`,
    monitorexit: () => `Lets go of the monitor of ${top}.`,
  };
  return sentences[mnemonic]?.() ?? "Does nothing.";
}

import type { Method } from "../../../classes/method.js";
import {
  branchTarget,
  constantIndex,
  incrementAt,
  instructionsOf,
  localIndex,
  newArrayClass,
  readSwitch,
  s1,
  s2,
  widenedOpcode,
} from "../../../classfile/bytecode.js";
import { flowOf, mnemonicOf, Op, operandFormat } from "../../../classfile/opcodes.js";
import { lineOf } from "../../../debugging/steps.js";
import { sourcePathOf } from "../../source-paths.js";
import type { Phrase } from "../../text/phrases.js";
import type { CodeView, InstructionView } from "../../view.js";
import { isProgramClass } from "../program-code.js";
import { shortConstant } from "./constants.js";
import { methodLabel, shortType } from "./names.js";
import { sentencesFor } from "./sentence.js";
import type { Frame } from "./threads-view.js";
import type { ValueReader } from "./values.js";

/** Of a longer method, only this many instructions are listed. */
const MAX_INSTRUCTIONS = 400;

/** `wait` is what holds up the frame's thread, if anything does. */
export function describeCode(reader: ValueReader, frame: Frame, wait: Phrase | null): CodeView {
  const { method, bci, depth } = frame;
  return {
    method: methodLabel(method),
    depth,
    sourceFile: isProgramClass(method.holder) ? sourcePathOf(method.holder.file) : null,
    bci,
    line: lineOf(method, bci),
    instructions: listInstructions(method, bci),
    sentences: wait ? [wait] : sentencesFor(reader, frame),
  };
}

/** As the class file has them, without the interpreter's quick forms. */
export function listInstructions(method: Method, around: number): InstructionView[] {
  const all = [...instructionsOf(method.code)];
  const first = Math.max(0, Math.min(all.indexOf(around) - MAX_INSTRUCTIONS / 2, all.length - MAX_INSTRUCTIONS));
  return all.slice(first, first + MAX_INSTRUCTIONS).map((bci) => {
    const [operands, comment = ""] = operandsOf(method, bci);
    const mnemonic = mnemonicOf(widenedOpcode(method.code.bytecode, bci));
    return { bci, line: lineOf(method, bci), text: `${mnemonic} ${operands}`.trim(), comment };
  });
}

function operandsOf(
  { holder, code: { bytecode } }: Method,
  bci: number,
): [operands: string | number, comment?: string] {
  const opcode = widenedOpcode(bytecode, bci);
  if (flowOf(opcode) === "switch") {
    const { keys, targets, defaultTarget } = readSwitch(bytecode, bci);
    return ["", [...keys.map((key, i) => `${key}: ${targets[i]}`), `default: ${defaultTarget}`].join(", ")];
  }
  switch (operandFormat(opcode)) {
    case "none":
    case "variable":
      return [""];
    case "byte":
      return [opcode === Op.newarray ? shortType(newArrayClass(bytecode, bci).slice(1)) : s1(bytecode, bci + 1)];
    case "short":
      return [s2(bytecode, bci + 1)];
    case "local":
      return [localIndex(bytecode, bci)];
    case "increment":
      return [`${localIndex(bytecode, bci)}, ${incrementAt(bytecode, bci)}`];
    case "offset":
    case "wideOffset":
      return [branchTarget(bytecode, bci)];
    default: {
      const index = constantIndex(bytecode, bci);
      return [`#${index}`, shortConstant(holder.file.pool, index)];
    }
  }
}

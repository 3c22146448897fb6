import { instructionLength } from "../../classfile/bytecode.js";
import { flowOf, Op } from "../../classfile/opcodes.js";
import type { Method } from "../../classes/method.js";
import { MethodRecord, MethodTrait } from "../../memory/metadata-layout.js";
import { WORD } from "../../memory/record.js";
import { opcodeOf } from "../instructions/instruction-set.js";
import { instructionDataOf, DataWord } from "../instructions/instruction-data.js";
import { Entry } from "../linkage.js";

const PROFILES_CLASSES = (
  ["invoke_vtable", "invoke_lookup", "invoke_interface", "checkcast_quick", "instanceof_quick"] as const
).map(opcodeOf);

/** Makes a method as if it had never run, except that what was resolved stays so. A native method will be bound again. */
export function forgetRuns(method: Method): void {
  if (method.isNative) method.setWord(MethodRecord.entry, Entry.firstCall);
  const start = method.word(MethodRecord.bytecode);
  if (start === 0) return;
  const { u8 } = method.holder.area.memory;
  const { bytecode } = method.code;
  method.setWord(MethodRecord.heat, 0);
  method.setWord(MethodRecord.traits, method.word(MethodRecord.traits) & ~MethodTrait.sawException);
  for (let bci = 0, length; bci < bytecode.length; bci += length) {
    length = instructionLength(bytecode, bci);
    const data = instructionDataOf(method, bci);
    const flow = flowOf(bytecode[bci]);
    if (flow === "branch" || flow === "switch" || bytecode[bci] === Op.aastore) u8.fill(0, data, data + length * WORD);
    else if (PROFILES_CLASSES.includes(u8[start + bci]))
      u8.fill(0, data + DataWord.firstClass, data + DataWord.secondClass + WORD);
  }
}

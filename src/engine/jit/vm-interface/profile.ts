/** What the interpreter has seen. Code is right whatever the profile said, so reading it is not logged. */
import type { JavaClass } from "../../../classes/java-class.js";
import type { Method } from "../../../classes/method.js";
import { MethodRecord, MethodTrait } from "../../../memory/metadata-layout.js";
import { WORD } from "../../../memory/record.js";
import { INSTRUCTIONS } from "../../instructions/instruction-set.js";
import {
  MANY_CLASSES,
  SAMPLE_COUNT,
  samplesOf,
  instructionDataOf,
  DataWord,
} from "../../instructions/instruction-data.js";

/** The opcode as the interpreter runs it now: its quick form's, if it has been resolved. */
export function executableOpcode(method: Method, bci: number): number {
  return method.holder.area.memory.u8[method.word(MethodRecord.bytecode) + bci];
}

export function dataWord(method: Method, bci: number, word: number): number {
  return method.holder.area.memory.word(instructionDataOf(method, bci) + word);
}

export function hasRun(method: Method): boolean {
  return method.word(MethodRecord.bytecode) !== 0;
}

export function sawException(method: Method): boolean {
  return method.has(MethodTrait.sawException);
}

/** All the classes that the interpreter has seen at an instruction; none if it has seen null, or too many to note. */
export function classesSeen(method: Method, bci: number): JavaClass[] {
  const hasOneWord = INSTRUCTIONS[method.code.bytecode[bci]].length === 1;
  const classes: JavaClass[] = [];
  for (const word of hasOneWord ? [DataWord.resolved] : [DataWord.firstClass, DataWord.secondClass]) {
    const address = dataWord(method, bci, word);
    if (address === 0) continue;
    // Profiles hold classes weakly: the address may be one that was freed.
    const type = address !== MANY_CLASSES && method.holder.area.findClassAt(address);
    if (!type) return [];
    classes.push(type);
  }
  return classes;
}

/** For a call that has seen several classes of receiver: a sample of them, in which each comes as often as it has of late. */
export function sampledReceivers(method: Method, bci: number): JavaClass[] {
  const { area } = method.holder;
  const first = samplesOf(instructionDataOf(method, bci));
  const classes: JavaClass[] = [];
  for (let index = 0; index < SAMPLE_COUNT; index++) {
    const address = area.memory.word(first + index * WORD);
    const type = address !== 0 && area.findClassAt(address);
    if (type) classes.push(type);
  }
  return classes;
}

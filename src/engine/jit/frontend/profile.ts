import type { JavaClass } from "../../../classes/java-class.js";
import type { Method } from "../../../classes/method.js";
import { MethodRecord } from "../../../memory/metadata-layout.js";
import { INSTRUCTIONS, type Instruction } from "../../instructions/instruction-set.js";
import { siteOf, SiteWord } from "../../instructions/site-words.js";

/** The instruction as the interpreter runs it now: its quick form, if it has been resolved. */
export function instructionAt(method: Method, bci: number): Instruction {
  return INSTRUCTIONS[method.holder.area.memory.u8[method.word(MethodRecord.bytecode) + bci]];
}

export function siteWord(method: Method, bci: number, word: number): number {
  return method.holder.area.memory.word(siteOf(method, bci) + word);
}

/** All the classes that the interpreter has seen at an instruction; none if it has seen null, or too many to note. */
export function classesSeen(method: Method, bci: number): JavaClass[] {
  const words =
    instructionAt(method, bci).length === 1 ? [SiteWord.resolved] : [SiteWord.firstClass, SiteWord.secondClass];
  const addresses = words.map((word) => siteWord(method, bci, word)).filter((address) => address !== 0);
  // Profiles hold classes weakly: the address may be one that was freed.
  const classes = addresses.map((address) => method.holder.area.findClassAt(address));
  return classes.includes(undefined) ? [] : (classes as JavaClass[]);
}

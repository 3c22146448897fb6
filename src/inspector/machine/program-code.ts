import type { JavaClass } from "../../classes/java-class.js";
import type { Method } from "../../classes/method.js";
import { instructionLength, instructionsOf } from "../../classfile/bytecode.js";
import { Op } from "../../classfile/opcodes.js";
import { startsOfLines } from "../../debugging/steps.js";
import type { Breakpoint } from "../messages.js";
import { sourcePathOf } from "../source-paths.js";

const ALLOCATIONS: readonly number[] = [Op.new, Op.newarray, Op.anewarray, Op.multianewarray];

/** The user's, as against the JDK's and those that it generates. */
export function isProgramClass({ elementType }: JavaClass): boolean {
  return !elementType.loader.isPrivileged && !elementType.isHidden;
}

export function breakpointsIn(method: Method, breakpoints: readonly Breakpoint[]): number[] {
  if (breakpoints.length === 0 || !isProgramClass(method.holder)) return [];
  const source = sourcePathOf(method.holder.file);
  return startsOfLines(
    method,
    breakpoints.flatMap(({ file, line }) => (file === source ? line : [])),
  );
}

/** The instructions that find a new object on top of the operand stack. */
export function afterAllocations({ code }: Method): number[] {
  const { bytecode } = code;
  const allocations = [...instructionsOf(code)].filter((bci) => ALLOCATIONS.includes(bytecode[bci]));
  return allocations.map((bci) => bci + instructionLength(bytecode, bci));
}

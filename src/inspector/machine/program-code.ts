import type { JavaClass } from "../../classes/java-class.js";
import type { Method } from "../../classes/method.js";
import { instructionLength, instructionsOf } from "../../classfile/bytecode.js";
import { Op } from "../../classfile/opcodes.js";
import { startsOfLines } from "../../debugging/steps.js";
import { stopFlagsOf } from "../../debugging/stop-map.js";
import { StopFlag } from "../../engine/stepping.js";
import type { Breakpoint } from "../messages.js";
import { sourcePathOf } from "../source-paths.js";

/** Every instruction of the program is `watched`. */
export const Stop = {
  program: StopFlag.watched,
  /** The instruction before it made an object, which is on top of the operand stack. */
  afterAllocation: StopFlag.firstTrap,
  breakpoint: 2 * StopFlag.firstTrap,
} as const;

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

/** The program's methods that have run, and their flags in the stop map. */
export class ProgramCode {
  private prepared: Method[] = [];

  constructor(private breakpoints: readonly Breakpoint[]) {}

  /** Without those that have been unloaded. */
  get methods(): readonly Method[] {
    return (this.prepared = this.prepared.filter(({ holder }) => holder.area.findClassAt(holder.address) === holder));
  }

  add(method: Method): void {
    if (isProgramClass(method.holder)) this.prepared.push(method);
    this.writeFlags(method);
  }

  setBreakpoints(breakpoints: readonly Breakpoint[]): void {
    this.breakpoints = breakpoints;
    for (const method of this.methods) this.writeBreakpoints(method);
  }

  private writeFlags(method: Method): void {
    const { bytecode } = method.code;
    const flags = stopFlagsOf(method);
    if (!isProgramClass(method.holder)) return void flags.fill(0);
    flags.fill(Stop.program);
    for (const bci of instructionsOf(method.code)) {
      if (ALLOCATIONS.includes(bytecode[bci])) flags[bci + instructionLength(bytecode, bci)] |= Stop.afterAllocation;
    }
    this.writeBreakpoints(method);
  }

  private writeBreakpoints(method: Method): void {
    const flags = stopFlagsOf(method);
    flags.forEach((flag, bci) => (flags[bci] = flag & ~Stop.breakpoint));
    for (const bci of breakpointsIn(method, this.breakpoints)) flags[bci] |= Stop.breakpoint;
  }
}

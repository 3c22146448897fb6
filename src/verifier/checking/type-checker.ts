/** JVMS §4.10.1. One pass over each method, from first instruction to last; stack maps give the types where paths join. */
import { ByteReader } from "../../classfile/byte-reader.js";
import {
  branchTarget,
  fallsThrough,
  instructionLength,
  isStore,
  readSwitch,
  switchOperands,
  widenedOpcode,
} from "../../classfile/bytecode.js";
import type { ExceptionHandler } from "../../classfile/class-file.js";
import { flowOf, Op } from "../../classfile/opcodes.js";
import { Version } from "../../classfile/version.js";
import { JavaError } from "../../control/java-error.js";
import type { Routine } from "../../control/routine.js";
import { hasZeroPadding, isAscending, lengthIfWellFormed } from "../instructions.js";
import { STEPS_PER_HANDLER, type Subject } from "../subject.js";
import { Int, THROWABLE } from "../types.js";
import { Assumptions } from "./assumptions.js";
import { checkInstruction } from "./instruction-rules.js";
import { checkInvocation } from "./member-rules.js";
import { readStackMaps } from "./stack-maps.js";
import { TypeFrame, type FrameTypes } from "./type-frame.js";

const MAX_OFFSET = 0xffff;
const MISSING_FRAME = "Expected stackmap frame at this location.";

export function* checkTypes(subject: Subject): Routine {
  const assumptions = new Assumptions(subject);
  let failure: JavaError | null = null;
  try {
    for (const method of subject.file.methods) {
      if (!method.code) continue;
      subject.beginMethod(method.code);
      new MethodChecker(new TypeFrame(subject, assumptions, method, method.code)).run();
    }
  } catch (error) {
    if (!(error instanceof JavaError)) throw error;
    failure = error;
  }
  // The assumptions were made before the failure, so their errors come first.
  yield* assumptions.prove();
  if (failure) throw failure;
}

class MethodChecker {
  private readonly bytecode: Uint8Array;
  /** 1 where an instruction starts. */
  private readonly starts: Uint8Array;
  private readonly stackMaps: Map<number, FrameTypes>;
  /** The handlers that cover the current instruction, and the bci at which that may change. */
  private handlers: readonly ExceptionHandler[] = [];
  private handlersEnd = 0;

  constructor(private readonly frame: TypeFrame) {
    this.bytecode = frame.code.bytecode;
    this.starts = new Uint8Array(this.bytecode.length);
    this.findInstructions();
    for (const handler of frame.code.handlers) this.checkHandler(handler);
    this.checkLocalVariableRanges();
    this.stackMaps = readStackMaps(frame, this.starts);
  }

  run(): void {
    const { bytecode } = this;
    const frame: TypeFrame = this.frame;
    let isReached = true;
    for (let bci = 0; bci < bytecode.length; bci += instructionLength(bytecode, bci)) {
      frame.bci = bci;
      const declared = this.stackMaps.get(bci);
      if (declared) {
        if (isReached) frame.requireFrame(frame.stack, declared, "Instruction type does not match stack map");
        frame.become(declared);
      } else if (!isReached) {
        frame.reject("Expecting a stack map frame", MISSING_FRAME);
      }
      if (bci >= this.handlersEnd) this.findHandlers(bci);

      // A handler sees the locals as they are before a store.
      const opcode = widenedOpcode(bytecode, bci);
      const isStoring = isStore(opcode);
      if (isStoring) this.checkThrow();
      this.check(opcode);
      if (!isStoring) this.checkThrow();
      isReached = fallsThrough(opcode);
    }
    if (isReached) frame.reject("Control flow falls through code end");
  }

  private check(opcode: number): void {
    const { frame, bytecode } = this;
    if (opcode >= Op.invokevirtual && opcode <= Op.invokedynamic) return checkInvocation(frame, opcode, this);
    const flow = flowOf(opcode);
    if (flow === "switch") return this.checkSwitch();
    if (flow === "jsr" || flow === "ret") {
      const isWide = bytecode[frame.bci] === Op.wide;
      frame.reject(isWide ? "Bad wide instruction" : `Bad instruction: ${opcode.toString(16)}`);
    }
    checkInstruction(frame, opcode);
    if (flow === "branch" || flow === "goto") this.checkJump(branchTarget(bytecode, frame.bci));
  }

  /** §4.9.1: the code is a whole number of instructions. */
  private findInstructions(): void {
    const { bytecode } = this;
    for (let bci = 0, length; bci < bytecode.length; bci += length) {
      length = lengthIfWellFormed(bytecode, bci);
      // HotSpot also refuses a `lookupswitch` with no cases when nothing follows it.
      const isBareSwitch = bytecode[bci] === Op.lookupswitch && switchOperands(bci) + 8 >= bytecode.length;
      if (length === 0 || bci + length > bytecode.length || isBareSwitch) {
        this.frame.bci = bci;
        this.frame.reject("Bad instruction");
      }
      this.starts[bci] = 1;
    }
  }

  private isBoundary(bci: number): boolean {
    return bci === this.bytecode.length || this.starts[bci] === 1;
  }

  /** §4.10.1.6, handlerIsLegal. */
  private checkHandler(handler: ExceptionHandler): void {
    const { frame } = this;
    const { startPc, endPc, handlerPc } = handler;
    if (!this.isBoundary(startPc)) frame.rejectFormat(`Illegal exception table start_pc ${startPc}`);
    if (!this.isBoundary(endPc)) frame.rejectFormat(`Illegal exception table end_pc ${endPc}`);
    if (!this.isBoundary(handlerPc)) frame.rejectFormat(`Illegal exception table handler_pc ${handlerPc}`);
    frame.bci = handlerPc;
    const problem = `Catch type is not a subclass of Throwable in exception handler ${handlerPc}`;
    frame.require(this.caughtType(handler), THROWABLE, problem);
  }

  private caughtType({ catchType }: ExceptionHandler): string {
    return catchType === 0 ? THROWABLE : this.frame.subject.file.pool.className(catchType);
  }

  /** §4.7.13. */
  private checkLocalVariableRanges(): void {
    const { frame } = this;
    for (const { name, start } of frame.code.attributes) {
      if (name !== "LocalVariableTable") continue;
      const reader = new ByteReader(frame.subject.file.bytes, start);
      for (let count = reader.u2(); count > 0; count--) {
        const startPc = reader.u2();
        const length = reader.u2();
        reader.skip(6);
        if (!this.isBoundary(startPc)) frame.rejectFormat(`Illegal local variable table start_pc ${startPc}`);
        if (!this.isBoundary(startPc + length)) frame.rejectFormat(`Illegal local variable table length ${length}`);
      }
    }
  }

  private findHandlers(bci: number): void {
    const { handlers } = this.frame.code;
    this.frame.subject.spend(handlers.length);
    this.frame.localsChanged = true;
    this.handlers = handlers.filter(({ startPc, endPc }) => startPc <= bci && bci < endPc);
    this.handlersEnd = this.bytecode.length;
    for (const { startPc, endPc } of handlers) {
      if (endPc > bci) this.handlersEnd = Math.min(this.handlersEnd, startPc > bci ? startPc : endPc);
    }
  }

  /** §4.10.1.6, instructionSatisfiesHandlers. */
  checkThrow(): void {
    const { frame } = this;
    if (!frame.localsChanged) return;
    frame.localsChanged = false;
    frame.subject.spend(STEPS_PER_HANDLER * this.handlers.length);
    for (const handler of this.handlers) {
      if (frame.code.maxStack === 0) frame.reject("Operand stack overflow", "Exceeded max stack size.");
      const problem = `Stack map does not match the one at exception handler ${handler.handlerPc}`;
      frame.requireFrame([this.caughtType(handler)], this.stackMapAt(handler.handlerPc), problem);
    }
  }

  private checkSwitch(): void {
    const { frame, bytecode } = this;
    if (frame.subject.file.majorVersion < Version.java7 && !hasZeroPadding(bytecode, frame.bci)) {
      frame.reject("Nonzero padding byte in lookupswitch or tableswitch");
    }
    frame.pop(Int);
    const { defaultTarget, keys, targets } = readSwitch(bytecode, frame.bci);
    if (!isAscending(keys)) frame.reject("Bad lookupswitch instruction");
    for (const target of new Set([defaultTarget].concat(targets))) this.checkJump(target);
  }

  /** §4.10.1.6, targetIsTypeSafe. */
  private checkJump(target: number): void {
    const { frame } = this;
    const offset = target - frame.bci;
    if (Math.abs(offset) > MAX_OFFSET) {
      frame.reject(`Illegal target of jump or branch (bci ${frame.bci} + offset ${offset})`);
    }
    frame.requireFrame(frame.stack, this.stackMapAt(target), `Inconsistent stackmap frames at branch target ${target}`);
  }

  private stackMapAt(target: number): FrameTypes {
    return (
      this.stackMaps.get(target) ??
      this.frame.reject(`Expecting a stackmap frame at branch target ${target}`, MISSING_FRAME)
    );
  }
}

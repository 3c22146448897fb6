import { instructionLength } from "../../classfile/bytecode.js";
import type { MethodArea } from "../../classes/method-area.js";
import type { Method } from "../../classes/method.js";
import { FrameHeader, Link } from "../../memory/frame-layout.js";
import { MethodRecord } from "../../memory/metadata-layout.js";
import { WORD } from "../../memory/record.js";
import type { JvmStack } from "../../threads/jvm-stack.js";

/** The interpreted frame at the top of a stack (JVMS §2.6), as a service sees it. It stays good if the stack moves. */
export class InterpretedFrame {
  readonly method: Method;
  private readonly offset: number;

  constructor(
    private readonly area: MethodArea,
    private readonly stack: JvmStack,
  ) {
    this.offset = stack.top - (area.memory.int(stack.top + FrameHeader.link) & ~Link.kindMask) - stack.base;
    this.method = area.methodAt(area.memory.word(this.fp + FrameHeader.method));
  }

  /** After a wait. A redefinition may have given the frame another method, and a debugger another place. */
  get again(): InterpretedFrame {
    return new InterpretedFrame(this.area, this.stack);
  }

  get fp(): number {
    return this.stack.base + this.offset;
  }

  /** The thread's PC register (JVMS §2.5.1). */
  get pc(): number {
    return this.area.memory.word(this.fp + FrameHeader.pc);
  }

  get bci(): number {
    return this.pc - this.method.word(MethodRecord.bytecode);
  }

  set bci(bci: number) {
    this.area.memory.setWord(this.fp + FrameHeader.pc, this.method.word(MethodRecord.bytecode) + bci);
  }

  /** The top `count` slots of the operand stack, deepest first. */
  peek(count: number): number[] {
    return Array.from({ length: count }, (_, i) => this.area.memory.int(this.fp + this.sp - (count - i) * WORD));
  }

  /** Ends the current instruction: pops `count` slots and pushes the result, if there is one. */
  complete(count: number, result?: number): void {
    this.sp -= count * WORD;
    if (result !== undefined) this.push(result);
    this.bci += instructionLength(this.method.code.bytecode, this.bci);
  }

  /** Goes to `bci` with an empty operand stack. */
  jump(bci: number): void {
    this.sp = this.method.word(MethodRecord.localBytes);
    this.bci = bci;
  }

  push(value: number): void {
    this.area.memory.setWord(this.fp + this.sp, value);
    this.sp += WORD;
  }

  private get sp(): number {
    return this.area.memory.int(this.fp + FrameHeader.sp);
  }

  private set sp(offset: number) {
    this.area.memory.setWord(this.fp + FrameHeader.sp, offset);
  }
}

import { Assembler, type Condition, type Register, type Registers } from "./assembler.js";

const [RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14] = Array(15).keys();
const ARCH_PRCTL = 158;
const ARCH_SET_FS = 0x1002;
const VECTOR_ARGUMENTS = 8;

/** x86-64, with the System V calling convention. */
export class X64 extends Assembler {
  readonly registers: Registers = {
    args: [RDI, RSI, RDX, RCX, R8, R9],
    results: [RAX, RDX],
    scratch: [R11, R10],
    kept: [RBX, R12, R13, R14],
    stack: RSP,
    frame: RBP,
  };

  /** Linux lets a program write its segment bases from 5.9 on. */
  constructor(private readonly mayWriteBases: boolean) {
    super();
  }

  constant(to: Register, value: number): void {
    this.bytes.push(prefix(true, 0, to), 0xb8 | (to & 7));
    this.emitInt(value);
    this.emitInt(Math.floor(value / 2 ** 32));
  }

  offset(to: Register, from: Register, amount: number): void {
    this.onMemory([0x8d], to, from, amount);
  }

  combine(operation: "subtract" | "and", to: Register, operand: Register): void {
    this.onRegister([operation === "and" ? 0x21 : 0x29], operand, to);
  }

  load(to: Register, base: Register, offset: number): void {
    this.onMemory([0x8b], to, base, offset);
  }

  store(base: Register, offset: number, from: Register): void {
    this.onMemory([0x89], from, base, offset);
  }

  loadInt(to: Register, base: Register, offset: number): void {
    this.onMemory([0x8b], to, base, offset, false);
  }

  storeInt(base: Register, offset: number, from: Register): void {
    this.onMemory([0x89], from, base, offset, false);
  }

  loadDouble(vector: number, base: Register, offset: number): void {
    this.bytes.push(0xf2);
    this.onMemory([0x0f, 0x10], vector, base, offset, false);
  }

  storeDouble(base: Register, offset: number, vector: number): void {
    this.bytes.push(0xf2);
    this.onMemory([0x0f, 0x11], vector, base, offset, false);
  }

  exchangeInt(register: Register, base: Register, offset: number): void {
    this.onMemory([0x87], register, base, offset, false);
  }

  /** The processor keeps loads in order. */
  acquire(): void {}

  pause(): void {
    this.bytes.push(0xf3, 0x90);
  }

  jump(label: string): void {
    this.relative([0xe9], label);
  }

  jumpToRegister(target: Register): void {
    this.onRegister([0xff], 4, target);
  }

  jumpIfZero(register: Register, label: string): void {
    this.onRegister([0x85], register, register);
    this.relative([0x0f, 0x84], label);
  }

  jumpIf(left: Register, condition: Condition, right: Register, label: string): void {
    this.onRegister([0x39], right, left);
    this.relative([0x0f, condition === "equal" ? 0x84 : 0x82], label);
  }

  call(label: string): void {
    this.relative([0xe8], label);
  }

  callRegister(target: Register): void {
    this.constant(RAX, VECTOR_ARGUMENTS);
    this.onRegister([0xff], 2, target);
  }

  systemCall(number: number): void {
    this.move(R10, RCX);
    this.constant(RAX, number);
    this.bytes.push(0x0f, 0x05);
  }

  /** The first word in the `fs` segment is its own address. */
  getThreadPointer(to: Register): void {
    this.bytes.push(0x64, prefix(true, to, 0), 0x8b, ((to & 7) << 3) | 4, 0x25);
    this.emitInt(0);
  }

  setThreadPointer(from: Register): void {
    if (this.mayWriteBases) {
      this.bytes.push(0xf3);
      return this.onRegister([0x0f, 0xae], 2, from);
    }
    this.move(RSI, from);
    this.constant(RDI, ARCH_SET_FS);
    this.systemCall(ARCH_PRCTL);
  }

  protected pushLink(): void {
    this.bytes.push(0x50 | RBP);
  }

  protected popLinkAndReturn(): void {
    this.bytes.push(0x58 | RBP, 0xc3);
  }

  private onRegister(opcode: number[], register: number, operand: Register): void {
    this.bytes.push(prefix(true, register, operand), ...opcode, 0xc0 | ((register & 7) << 3) | (operand & 7));
  }

  private onMemory(opcode: number[], register: number, base: Register, offset: number, isWide = true): void {
    this.bytes.push(prefix(isWide, register, base), ...opcode, 0x80 | ((register & 7) << 3) | (base & 7));
    if ((base & 7) === RSP) this.bytes.push(0x24);
    this.emitInt(offset);
  }

  private relative(opcode: number[], label: string): void {
    this.bytes.push(...opcode);
    this.emitInt(this.distanceTo(label) - 4);
  }
}

/** REX, which has the operand's size and the registers' fourth bits. */
function prefix(isWide: boolean, register: number, base: number): number {
  return 0x40 | (isWide ? 8 : 0) | ((register >> 3) << 2) | (base >> 3);
}

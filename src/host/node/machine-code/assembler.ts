// What JavaScript cannot do, as on a thread that is not Node's or inside a signal, is done by a few routines of machine code.
// Each is written once, in these instructions.

export type Register = number;
export type Condition = "equal" | "below";

export interface Registers {
  /** Those that take a C function's integers, in order. */
  readonly args: readonly Register[];
  readonly results: readonly [Register, Register];
  /** They hold no argument, and any call may change them. */
  readonly scratch: readonly [Register, Register];
  /** A call leaves them as they were. */
  readonly kept: readonly [Register, Register, Register, Register];
  readonly stack: Register;
  readonly frame: Register;
}

/** A routine's arguments on the stack begin this far above its frame pointer. */
export const STACK_ARGUMENTS = 16;

/** An operand in memory is a register and an offset. Values have 64 bits, unless the name says `Int`. */
export abstract class Assembler {
  abstract readonly registers: Registers;
  readonly labels = new Map<string, number>();
  protected bytes: number[] = [];
  private localBytes = 0;

  /** `write` runs twice, the first time to find the labels. */
  assemble(write: () => void): Uint8Array {
    write();
    this.bytes = [];
    write();
    return Uint8Array.from(this.bytes);
  }

  label(name: string): void {
    this.labels.set(name, this.bytes.length);
  }

  /** Begins a function that C can call. It has `localBytes`, a multiple of 16, from the stack pointer up. */
  begin(name: string, localBytes = 0): void {
    const { stack, frame, kept } = this.registers;
    this.label(name);
    this.pushLink();
    this.offset(frame, stack, 0);
    this.offset(stack, stack, -(localBytes + 8 * kept.length));
    kept.forEach((register, index) => this.store(stack, localBytes + 8 * index, register));
    this.localBytes = localBytes;
  }

  /** Returns from the function that was begun last. */
  end(): void {
    const { stack, frame, kept } = this.registers;
    kept.forEach((register, index) => this.load(register, stack, this.localBytes + 8 * index));
    this.offset(stack, frame, 0);
    this.popLinkAndReturn();
  }

  move(to: Register, from: Register): void {
    this.offset(to, from, 0);
  }

  callAddress(address: number): void {
    const [target] = this.registers.scratch;
    this.constant(target, address);
    this.callRegister(target);
  }

  abstract constant(to: Register, value: number): void;
  /** `to = from + amount`, where the amount is less than 4,096 either way. */
  abstract offset(to: Register, from: Register, amount: number): void;
  abstract combine(operation: "subtract" | "and", to: Register, operand: Register): void;
  abstract load(to: Register, base: Register, offset: number): void;
  abstract store(base: Register, offset: number, from: Register): void;
  abstract loadInt(to: Register, base: Register, offset: number): void;
  abstract storeInt(base: Register, offset: number, from: Register): void;
  /** `vector` is the number of a floating-point register. */
  abstract loadDouble(vector: number, base: Register, offset: number): void;
  abstract storeDouble(base: Register, offset: number, vector: number): void;
  /** It is atomic, and no access moves past it. */
  abstract exchangeInt(register: Register, base: Register, offset: number): void;
  /** What is read after this is no older than what was read before. */
  abstract acquire(): void;
  abstract pause(): void;

  abstract jump(label: string): void;
  abstract jumpToRegister(target: Register): void;
  abstract jumpIfZero(register: Register, label: string): void;
  /** The comparison is unsigned. */
  abstract jumpIf(left: Register, condition: Condition, right: Register, label: string): void;
  abstract call(label: string): void;
  /** The function may be variadic. */
  abstract callRegister(target: Register): void;
  /** It takes `args` and gives a result as a function does, but a failure is a negative result, and `errno` is left alone. */
  abstract systemCall(number: number): void;

  /** The C library finds all that belongs to a thread through this pointer. */
  abstract getThreadPointer(to: Register): void;
  /** It may change what a call may. */
  abstract setThreadPointer(from: Register): void;

  protected abstract pushLink(): void;
  protected abstract popLinkAndReturn(): void;

  /** From the next byte. */
  protected distanceTo(label: string): number {
    return (this.labels.get(label) ?? 0) - this.bytes.length;
  }

  protected emitInt(value: number): void {
    for (let shift = 0; shift < 32; shift += 8) this.bytes.push((value >> shift) & 0xff);
  }
}

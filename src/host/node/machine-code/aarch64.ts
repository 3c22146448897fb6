import { Assembler, type Condition, type Register, type Registers } from "./assembler.js";

const SYSTEM_CALL_NUMBER = 8;
/** Only `exchangeInt` uses these. */
const [PLACE, OLD, HAS_FAILED] = [11, 12, 13];
const BARRIER = 0xd5033bbf;

/** AArch64, with its standard calling convention. */
export class AArch64 extends Assembler {
  readonly registers: Registers = {
    args: [0, 1, 2, 3, 4, 5, 6, 7],
    results: [0, 1],
    scratch: [9, 10],
    kept: [19, 20, 21, 22],
    stack: 31,
    frame: 29,
  };

  constant(to: Register, value: number): void {
    new Uint16Array(BigInt64Array.of(BigInt(value)).buffer).forEach((part, index) =>
      this.emitInt((index === 0 ? 0xd2800000 : 0xf2800000) | (index << 21) | (part << 5) | to),
    );
  }

  offset(to: Register, from: Register, amount: number): void {
    this.withImmediate(amount < 0 ? 0xd1000000 : 0x91000000, to, from, Math.abs(amount));
  }

  combine(operation: "subtract" | "and", to: Register, operand: Register): void {
    this.emitInt((operation === "and" ? 0x8a000000 : 0xcb000000) | (operand << 16) | (to << 5) | to);
  }

  load(to: Register, base: Register, offset: number): void {
    this.withImmediate(0xf9400000, to, base, offset / 8);
  }

  store(base: Register, offset: number, from: Register): void {
    this.withImmediate(0xf9000000, from, base, offset / 8);
  }

  loadInt(to: Register, base: Register, offset: number): void {
    this.withImmediate(0xb9400000, to, base, offset / 4);
  }

  storeInt(base: Register, offset: number, from: Register): void {
    this.withImmediate(0xb9000000, from, base, offset / 4);
  }

  loadDouble(vector: number, base: Register, offset: number): void {
    this.withImmediate(0xfd400000, vector, base, offset / 8);
  }

  storeDouble(base: Register, offset: number, vector: number): void {
    this.withImmediate(0xfd000000, vector, base, offset / 8);
  }

  exchangeInt(register: Register, base: Register, offset: number): void {
    this.offset(PLACE, base, offset);
    this.emitInt(BARRIER);
    // `ldxr` and `stxr`, then back by two instructions if the store has failed.
    this.emitInt(0x885f7c00 | (PLACE << 5) | OLD);
    this.emitInt(0x88007c00 | (HAS_FAILED << 16) | (PLACE << 5) | register);
    this.emitInt(0x35000000 | ((-2 & 0x7ffff) << 5) | HAS_FAILED);
    this.emitInt(BARRIER);
    this.move(register, OLD);
  }

  acquire(): void {
    this.emitInt(BARRIER);
  }

  pause(): void {
    this.emitInt(0xd503203f);
  }

  jump(label: string): void {
    this.emitInt(0x14000000 | this.wordsTo(label, 26));
  }

  jumpToRegister(target: Register): void {
    this.emitInt(0xd61f0000 | (target << 5));
  }

  jumpIfZero(register: Register, label: string): void {
    this.emitInt(0xb4000000 | (this.wordsTo(label, 19) << 5) | register);
  }

  jumpIf(left: Register, condition: Condition, right: Register, label: string): void {
    this.emitInt(0xeb00001f | (right << 16) | (left << 5));
    this.emitInt(0x54000000 | (this.wordsTo(label, 19) << 5) | (condition === "equal" ? 0 : 3));
  }

  call(label: string): void {
    this.emitInt(0x94000000 | this.wordsTo(label, 26));
  }

  callRegister(target: Register): void {
    this.emitInt(0xd63f0000 | (target << 5));
  }

  systemCall(number: number): void {
    this.constant(SYSTEM_CALL_NUMBER, number);
    this.emitInt(0xd4000001);
  }

  getThreadPointer(to: Register): void {
    this.emitInt(0xd53bd040 | to);
  }

  setThreadPointer(from: Register): void {
    this.emitInt(0xd51bd040 | from);
  }

  protected pushLink(): void {
    this.emitInt(0xa9bf7bfd);
  }

  protected popLinkAndReturn(): void {
    this.emitInt(0xa8c17bfd);
    this.emitInt(0xd65f03c0);
  }

  private withImmediate(opcode: number, register: number, base: Register, immediate: number): void {
    this.emitInt(opcode | (immediate << 10) | (base << 5) | register);
  }

  private wordsTo(label: string, bits: number): number {
    return (this.distanceTo(label) / 4) & (2 ** bits - 1);
  }
}

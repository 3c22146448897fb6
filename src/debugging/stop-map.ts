// How a debugger has the stepping interpreter ask it: by flags on instructions, and by two counters.

import type { Method } from "../classes/method.js";
import { BYTECODE_START, STOP_MAP } from "../memory/address-map.js";
import type { Memory } from "../memory/memory.js";
import { MethodRecord } from "../memory/metadata-layout.js";

/** The `StopFlag`s of a prepared method, by bci: a live view. */
export function stopFlagsOf(method: Method): Uint8Array {
  const start = STOP_MAP + method.word(MethodRecord.bytecode) - BYTECODE_START;
  return method.holder.area.memory.bytes(start, method.code.bytecode.length);
}

export function stopFlagsAt(memory: Memory, pc: number): number {
  return memory.u8[STOP_MAP + pc - BYTECODE_START];
}

/** The most that one of the interpreter's counters is set to. */
const LONGEST_STRETCH = 2 ** 30;

/** Counts upwards without bound, over one of the interpreter's counters, which count down. */
export class Odometer {
  private whenEmpty: number;
  private alarm = Infinity;

  constructor(
    private readonly memory: Memory,
    private readonly counter: number,
  ) {
    this.whenEmpty = memory.int(counter);
    this.wind();
  }

  get count(): number {
    return this.whenEmpty - this.memory.int(this.counter);
  }

  get isDue(): boolean {
    return this.count >= this.alarm;
  }

  /** The interpreter will ask at each instruction that it counts, from this count on. */
  setAlarm(count: number): void {
    this.alarm = count;
    this.wind();
  }

  /** Sets the counter again, as it must be whenever the interpreter has asked. */
  wind(): void {
    const { count } = this;
    const left = Math.max(0, Math.min(this.alarm - count - 1, LONGEST_STRETCH));
    this.memory.setWord(this.counter, left);
    this.whenEmpty = count + left;
  }
}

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

  constructor(
    private readonly memory: Memory,
    private readonly counter: number,
  ) {
    this.whenEmpty = memory.int(counter);
  }

  get count(): number {
    return this.whenEmpty - this.memory.int(this.counter);
  }

  /** The interpreter will ask at this count, or if that has passed, at the next. */
  askAt(target: number): void {
    const { count } = this;
    const left = Math.max(0, Math.min(target - count - 1, LONGEST_STRETCH));
    this.memory.setWord(this.counter, left);
    this.whenEmpty = count + left;
  }
}

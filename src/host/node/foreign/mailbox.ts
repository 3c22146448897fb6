import type { CValue } from "../../foreign-code.js";
import { MAX_C_PARAMETERS } from "../../foreign-code.js";

export const Side = { thread: 0, vm: 1 } as const;
export type Side = (typeof Side)[keyof typeof Side];

/** The first four come from the thread, the others from the VM. */
export const Message = { ready: 0, return: 1, callback: 2, failed: 3, call: 4, answer: 5 } as const;

const Word = { turn: 0, wantsBell: 1, kind: 2, subject: 3, errno: 4, count: 5, textLength: 6, end: 8 };
/** Enough for the addresses of all callbacks. */
const MAX_VALUES = 4 * MAX_C_PARAMETERS;
const TEXT_BYTES = 1024;
const VALUES_AT = 4 * Word.end;
const TAGS_AT = VALUES_AT + 8 * MAX_VALUES;
const TEXT_AT = TAGS_AT + MAX_VALUES;

/** A quick answer comes within this many looks, and costs far less than sleeping and waking. */
const SPINS = 3000;

/** One message at a time between the VM and one of its threads. It belongs to the side whose turn it is; at first, the thread. */
export class Mailbox {
  private readonly words: Int32Array;
  private readonly numbers: Float64Array;
  private readonly longs: BigInt64Array;
  private readonly isLong: Uint8Array;
  /** Halved when spinning fails, as it always does while the two sides share a processor. */
  private spins = SPINS;
  private waits = 0;

  constructor(
    private readonly side: Side,
    readonly buffer = new SharedArrayBuffer(TEXT_AT + TEXT_BYTES),
  ) {
    this.words = new Int32Array(buffer, 0, Word.end);
    this.numbers = new Float64Array(buffer, VALUES_AT, MAX_VALUES);
    this.longs = new BigInt64Array(buffer, VALUES_AT, MAX_VALUES);
    this.isLong = new Uint8Array(buffer, TAGS_AT, MAX_VALUES);
  }

  get kind(): number {
    return this.words[Word.kind];
  }

  /** Which function or callback the message is about. */
  get subject(): number {
    return this.words[Word.subject];
  }

  get errno(): number {
    return this.words[Word.errno];
  }

  get values(): CValue[] {
    const values = new Array<CValue>(this.words[Word.count]);
    for (let i = 0; i < values.length; i++) values[i] = this.isLong[i] ? this.longs[i] : this.numbers[i];
    return values;
  }

  /** It is sent along with the next message. */
  set text(text: string) {
    this.words[Word.textLength] = Buffer.from(this.buffer, TEXT_AT).write(text, "latin1");
  }

  get text(): string {
    return Buffer.from(this.buffer, TEXT_AT, this.words[Word.textLength]).toString("latin1");
  }

  post(kind: number, subject: number, values: readonly CValue[], errno = 0): void {
    const { words } = this;
    words[Word.kind] = kind;
    words[Word.subject] = subject;
    words[Word.errno] = errno;
    words[Word.count] = values.length;
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      this.isLong[i] = Number(typeof value === "bigint");
      if (typeof value === "bigint") this.longs[i] = value;
      else this.numbers[i] = value;
    }
    Atomics.store(words, Word.turn, 1 - this.side);
    Atomics.notify(words, Word.turn);
  }

  /** Whether a message is there, or comes within `ms`. */
  receive(ms: number): boolean {
    const { words, side } = this;
    if (ms > 0) {
      if (++this.waits % 64 === 0) this.spins = SPINS;
      for (let spin = 0; spin < this.spins; spin++) if (Atomics.load(words, Word.turn) === side) return true;
      this.spins >>= 1;
      // The notice of an earlier message may come late.
      do Atomics.wait(words, Word.turn, 1 - side, ms);
      while (ms === Infinity && Atomics.load(words, Word.turn) !== side);
    }
    return Atomics.load(words, Word.turn) === side;
  }

  /** Sets whether the VM wants to be woken for the next message, and gives what was set before. */
  exchangeWantsBell(wants: boolean): boolean {
    return Atomics.exchange(this.words, Word.wantsBell, Number(wants)) === 1;
  }
}

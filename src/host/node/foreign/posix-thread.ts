import type { CEvent, CResult, CSignature, CValue, OsThread } from "../../foreign-code.js";
import type { Libc } from "../libc.js";
import { Futex, SystemCall } from "../linux/abi.js";
import { Field, type Placings, placingsOf, type ThreadRecord, Wake } from "./thread-record.js";

/** A quick answer comes within this many looks, and costs far less than sleeping and waking. */
const SPINS = 3000;
/** One look of the thread's, with its pause, takes about this many of the VM's. */
const THREAD_LOOK = 4;
const TURN = Field.isVmsTurn >> 2;
const NOTHING = placingsOf({ result: "void", parameters: [] });

/** A call that C has made. */
export interface IncomingCall {
  readonly address: number;
  readonly args: CValue[];
  readonly placings: Placings;
}

/** The VM's side of a thread that is in the routines of `thread-routines.ts`. */
export class PosixThread implements OsThread {
  readonly callbacks = null;
  readonly bell = this;
  watcher: (() => void) | null = null;
  /** Its record is gone then. */
  hasEnded = false;
  /** Whether it is a companion that has been told to end. */
  isEnding = false;
  /** The calls that it is in, of both directions. */
  private readonly calls: Placings[] = [];
  private event: CEvent | null = null;
  /** Halved when spinning fails, as it always does while the two sides share a processor. */
  private spins = SPINS;
  private waits = 0;

  constructor(
    readonly record: ThreadRecord,
    readonly isCompanion: boolean,
    private readonly libc: Libc,
    private readonly decode: (record: ThreadRecord) => IncomingCall,
  ) {}

  /** Whether it is a companion that waits for its next call. */
  get isIdle(): boolean {
    return this.isCompanion && !this.isEnding && this.calls.length === 0 && this.record.get(Field.isLent) === 0;
  }

  watch(watcher: () => void): () => void {
    this.watcher = watcher;
    return () => (this.watcher = null);
  }

  call(address: number, signature: CSignature, args: readonly CValue[], errno: number): void {
    const placings = placingsOf(signature);
    this.calls.push(placings);
    this.record.putCall(address, placings, args, errno);
    this.post();
  }

  answer(result: CResult): void {
    this.record.putResult(this.calls.pop()!, result);
    this.post();
  }

  next(ms: number): CEvent | null {
    if (this.hasEnded) return { kind: "end" };
    if (this.event) return this.event;
    const { record } = this;
    if (!this.receive(ms)) {
      Atomics.store(record.ints, Field.wake >> 2, Wake.bell);
      if (!this.receive(0)) return null;
    }
    if (record.get(Field.isCall) === 0)
      return { kind: "return", result: record.result(this.calls.pop()!), errno: record.get(Field.errno) };
    const { address, args, placings } = this.decode(record);
    this.calls.push(placings);
    return (this.event = { kind: "callback", address, args });
  }

  /** Whether a message is there, or comes within `ms`. */
  receive(ms: number): boolean {
    const { ints, address } = this.record;
    if (ms > 0) {
      if (++this.waits % 64 === 0) this.spins = SPINS;
      for (let spin = 0; spin < this.spins; spin++) if (Atomics.load(ints, TURN) === 1) return true;
      this.spins >>= 1;
      const limit = ms === Infinity ? null : BigInt64Array.of(0n, BigInt(Math.round(ms * 1e6)));
      do {
        Atomics.store(ints, Field.wake >> 2, Wake.futex);
        this.libc.c.syscall_futex(SystemCall.futex, address + Field.isVmsTurn, Futex.wait, 0, limit);
      } while (ms === Infinity && Atomics.load(ints, TURN) === 0);
    }
    return Atomics.load(ints, TURN) === 1;
  }

  /** The destructors of its keys may still call the VM, as those of any thread of C's may. */
  close(): void {
    if (this.hasEnded || !this.isIdle) return;
    this.isEnding = true;
    this.record.set(Field.wake, Wake.bell);
    this.calls.push(NOTHING);
    this.answer(0);
  }

  private post(): void {
    const { record } = this;
    this.event = null;
    record.set(Field.isLent, 0);
    record.set(Field.spins, this.spins / THREAD_LOOK);
    Atomics.store(record.ints, TURN, 0);
    if (Atomics.exchange(record.ints, Field.isAsleep >> 2, 0) === 1)
      this.libc.c.syscall_futex(SystemCall.futex, record.address + Field.isVmsTurn, Futex.wake, 1, null);
  }
}

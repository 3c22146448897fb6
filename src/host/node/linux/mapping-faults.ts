// Touching a mapped page that its file no longer has raises `SIGBUS`. The handler, which is machine code, moves the pages
// aside and puts ordinary memory there, so that the access ends, and sets off the VM's alarm. The VM has them put back.
import type { FaultAlarm } from "../../file-system.js";
import type { Libc } from "../libc.js";
import type { Assembler } from "../machine-code/assembler.js";
import { install } from "../machine-code/install.js";
import {
  MapFlag,
  PAGE_SIZE,
  PROT_READ_WRITE,
  RemapFlag,
  SigAction,
  SigActionFlag,
  SigInfo,
  Signal,
  SignalHandler,
  SystemCall,
} from "./abi.js";

// What the handler shares with JavaScript, in words of 64 bits. `limit` is where a mapping's lowest hole begins.
const State = { threadPointer: 0, table: 1, tableEnd: 2, nextHole: 3, earlierAction: 4, holes: 24 };
const Guarded = { start: 0, end: 1, limit: 2, alarm: 3, size: 4 };
const Hole = { start: 0, length: 1, parked: 2, size: 3 };
/** As many as a process has regions by default. Only a copy that runs backwards makes more than a few. */
const MAX_HOLES = 65_536;
/** A system call's result from here up is an error. */
const FIRST_ERROR = -4095;

/** One serves all the VMs of a thread, and stays. A signal that is not for it goes to the handler that was there before. */
let installed: MappingFaults | undefined;

export function mappingFaults(libc: Libc): MappingFaults {
  return (installed ??= new MappingFaults(libc));
}

class MappingFaults {
  /** The mappings, in the table's order. */
  private readonly guarded: { index: number }[] = [];
  private table = new BigUint64Array(16 * Guarded.size);
  private readonly state = new BigUint64Array(State.holes + MAX_HOLES * Hole.size);
  private readonly address: number;

  constructor(private readonly libc: Libc) {
    const { koffi, c } = libc;
    this.address = Number(koffi.address(this.state));
    this.state[State.nextHole] = BigInt(this.address + 8 * State.holes);
    const symbol = (name: string) => c.dlsym(0, Buffer.from(`${name}\0`));
    const addressOf = install(libc, (code) => writeHandler(code, this.address, symbol));
    (koffi.decode(BigInt(addressOf("introduce")), koffi.proto("void", [])) as () => void)();
    const action = new DataView(new ArrayBuffer(SigAction.size));
    action.setBigUint64(SigAction.handler, BigInt(addressOf("handler")), true);
    action.setInt32(SigAction.flags, SigActionFlag.withInfo, true);
    libc.call("sigaction", Signal.bus, new Uint8Array(action.buffer), this.state.subarray(State.earlierAction));
  }

  /** Until the returned function is called, which must be before the pages are unmapped. */
  guard(start: number, length: number, alarm: FaultAlarm): () => void {
    const { guarded } = this;
    const mapping = { index: guarded.length };
    if (Guarded.size * guarded.push(mapping) > this.table.length) {
      const { table } = this;
      (this.table = new BigUint64Array(2 * table.length)).set(table);
    }
    const entry = [start, start + length, start + length, this.libc.koffi.address(alarm)];
    this.table.set(entry.map(BigInt), mapping.index * Guarded.size);
    this.publishTable();
    return () => {
      this.repair();
      const last = guarded.pop()!;
      this.table.copyWithin(mapping.index * Guarded.size, last.index * Guarded.size, (last.index + 1) * Guarded.size);
      if (last !== mapping) guarded[(last.index = mapping.index)] = last;
      this.publishTable();
    };
  }

  /** Puts back all the pages that the handler has moved. */
  repair(): void {
    const { state, table } = this;
    const end = (Number(state[State.nextHole]) - this.address) / 8;
    if (end === State.holes) return;
    for (let hole = end - Hole.size; hole >= State.holes; hole -= Hole.size) {
      const [start, length, parked] = state.subarray(hole, hole + Hole.size);
      this.libc.call("mremap", parked, length, length, RemapFlag.mayMove | RemapFlag.fixed, start);
    }
    state[State.nextHole] = BigInt(this.address + 8 * State.holes);
    for (let at = 0; at < table.length; at += Guarded.size) table[at + Guarded.limit] = table[at + Guarded.end];
  }

  private publishTable(): void {
    const start = (this.state[State.table] = this.libc.koffi.address(this.table));
    this.state[State.tableEnd] = start + BigInt(8 * Guarded.size * this.guarded.length);
  }
}

function writeHandler(code: Assembler, stateAddress: number, symbol: (name: string) => number): void {
  const { args, results, scratch, kept, stack } = code.registers;
  const [state, mapping, page, length] = kept;
  const [value, other] = scratch;
  const ifFailed = (label: string) => {
    code.constant(other, FIRST_ERROR - 1);
    code.jumpIf(other, "below", results[0], label);
  };
  code.begin("introduce");
  code.constant(state, stateAddress);
  code.getThreadPointer(value);
  code.store(state, 8 * State.threadPointer, value);
  code.end();

  code.begin("handler", 32);
  args.slice(0, 3).forEach((register, index) => code.store(stack, 8 * index, register));
  code.constant(state, stateAddress);
  // A library's C has another thread pointer. Its fault ends the process, as on HotSpot.
  code.getThreadPointer(value);
  code.load(other, state, 8 * State.threadPointer);
  code.combine("subtract", value, other);
  code.jumpIfZero(value, "search");
  code.jump("pass on");
  code.label("search");
  code.load(page, args[1], SigInfo.address);
  code.constant(value, -PAGE_SIZE);
  code.combine("and", page, value);
  code.load(mapping, state, 8 * State.table);
  code.offset(mapping, mapping, -8 * Guarded.size);
  code.label("next");
  code.offset(mapping, mapping, 8 * Guarded.size);
  code.load(value, state, 8 * State.tableEnd);
  code.jumpIf(mapping, "equal", value, "pass on");
  code.load(value, mapping, 8 * Guarded.start);
  code.jumpIf(page, "below", value, "next");
  code.load(value, mapping, 8 * Guarded.end);
  code.jumpIf(page, "below", value, "found");
  code.jump("next");

  code.label("found");
  code.load(value, state, 8 * State.nextHole);
  code.constant(other, stateAddress + 8 * (State.holes + MAX_HOLES * Hole.size));
  code.jumpIf(value, "equal", other, "pass on");
  // The pages after it are most likely gone too.
  code.load(length, mapping, 8 * Guarded.limit);
  code.jumpIf(length, "below", page, "one page");
  code.store(mapping, 8 * Guarded.limit, page);
  code.combine("subtract", length, page);
  code.label("park");
  [page, length, length].forEach((register, index) => code.move(args[index], register));
  code.constant(args[3], RemapFlag.mayMove | RemapFlag.dontUnmap);
  code.constant(args[4], 0);
  code.systemCall(SystemCall.mremap);
  ifFailed("one page");
  code.load(value, state, 8 * State.nextHole);
  [page, length, results[0]].forEach((register, index) => code.store(value, 8 * index, register));
  code.offset(value, value, 8 * Hole.size);
  code.store(state, 8 * State.nextHole, value);
  [page, length].forEach((register, index) => code.move(args[index], register));
  const flags = MapFlag.private | MapFlag.anonymous | MapFlag.fixed | MapFlag.noReserve;
  [PROT_READ_WRITE, flags, -1, 0].forEach((constant, index) => code.constant(args[2 + index], constant));
  code.systemCall(SystemCall.mmap);
  ifFailed("pass on");
  code.load(other, mapping, 8 * Guarded.alarm);
  code.constant(value, -1);
  code.store(other, 0, value);
  code.end();

  code.label("one page");
  code.constant(value, PAGE_SIZE);
  code.jumpIf(length, "equal", value, "pass on");
  code.move(length, value);
  code.jump("park");

  code.label("pass on");
  code.load(value, state, 8 * State.earlierAction + SigAction.handler);
  code.constant(other, SignalHandler.ignore + 1);
  code.jumpIf(value, "below", other, "give up");
  args.slice(0, 3).forEach((register, index) => code.load(register, stack, 8 * index));
  code.callRegister(value);
  code.end();
  code.label("give up");
  code.constant(args[0], Signal.bus);
  code.move(args[1], value);
  code.callAddress(symbol("signal"));
  code.constant(args[0], Signal.bus);
  code.callAddress(symbol("raise"));
  code.end();
}

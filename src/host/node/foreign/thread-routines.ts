// The machine code through which every call between the VM and C goes. A thread that waits for the VM uses nothing of the C
// library's, not even `errno`, because the VM may be using its identity meanwhile.
import { Futex, SystemCall } from "../linux/abi.js";
import { type Assembler, STACK_ARGUMENTS } from "../machine-code/assembler.js";
import { Field, VECTOR_REGISTERS, Wake } from "./thread-record.js";

/** Added to a record's address on the bell, it says that the thread has ended. */
export const HAS_ENDED = 1;
/** A library's own key may detach the thread from its destructor, so ours stays set for this many rounds of them. */
const FAREWELL_ROUNDS = 3;
const RESULT_VECTORS = 4;

export interface Surroundings {
  /** The record of the VM's own thread. */
  readonly own: number;
  /** A cell with the `pthread_key_t` under which each thread has its record. */
  readonly key: number;
  /** The VM's function for a callback on its own thread. */
  readonly receive: number;
  symbol(name: string): number;
}

/** Each routine but `callback` takes a record. */
export function writeThreadRoutines(code: Assembler, surroundings: Surroundings): void {
  for (const write of [introduce, companion, converse, perform, lend, callback, farewell, ring])
    write(code, surroundings);
}

/** Gives the running thread its record. */
function introduce(code: Assembler, { key, symbol }: Surroundings): void {
  const { args, results, kept } = code.registers;
  const [record] = kept;
  code.begin("introduce");
  code.move(record, args[0]);
  code.move(args[1], record);
  code.constant(args[0], key);
  code.loadInt(args[0], args[0], 0);
  code.callAddress(symbol("pthread_setspecific"));
  code.callAddress(symbol("__errno_location"));
  code.store(record, Field.errnoAddress, results[0]);
  code.getThreadPointer(results[0]);
  code.store(record, Field.threadPointer, results[0]);
  code.end();
}

/** The life of a thread that the VM has started. */
function companion(code: Assembler): void {
  const { args, kept } = code.registers;
  code.begin("companion");
  code.move(kept[0], args[0]);
  code.call("introduce");
  code.move(args[0], kept[0]);
  code.call("converse");
  code.end();
}

/** Sends the record's message, and makes the calls that the VM asks for until it answers. */
function converse(code: Assembler): void {
  const { args, scratch, kept } = code.registers;
  const [record, spins] = kept;
  const [value, other] = scratch;
  const futex = (operation: number) => {
    code.offset(args[0], record, Field.isVmsTurn);
    code.constant(args[1], operation);
    code.constant(args[2], 1);
    code.constant(args[3], 0);
    code.systemCall(SystemCall.futex);
  };
  const exchange = (field: number, constant: number) => {
    code.constant(value, constant);
    code.exchangeInt(value, record, field);
  };
  code.begin("converse");
  code.move(record, args[0]);
  code.label("send");
  code.loadInt(spins, record, Field.spins);
  exchange(Field.isVmsTurn, 1);
  exchange(Field.wake, Wake.none);
  code.constant(other, Wake.none);
  code.jumpIf(value, "equal", other, "wait");
  code.jumpIfZero(value, "send by bell");
  futex(Futex.wake);
  code.jump("wait");
  code.label("send by bell");
  code.move(args[0], record);
  code.call("ring");

  code.label("wait");
  code.loadInt(value, record, Field.isVmsTurn);
  code.jumpIfZero(value, "received");
  code.jumpIfZero(spins, "sleep");
  code.offset(spins, spins, -1);
  code.pause();
  code.jump("wait");
  code.label("sleep");
  exchange(Field.isAsleep, 1);
  futex(Futex.wait);
  code.jump("wait");

  code.label("received");
  code.acquire();
  code.loadInt(value, record, Field.isCall);
  code.jumpIfZero(value, "answered");
  code.move(args[0], record);
  code.call("perform");
  code.jump("send");
  code.label("answered");
  code.end();
}

/** Makes the record's call, and leaves the result in its place. */
function perform(code: Assembler): void {
  const { args, results, scratch, kept, stack } = code.registers;
  const [record, errno] = kept;
  const [value] = scratch;
  const [count, from, to] = args;
  code.begin("perform", Field.end - Field.stack);
  code.move(record, args[0]);
  code.loadInt(count, record, Field.stackWords);
  code.offset(from, record, Field.stack);
  code.move(to, stack);
  code.label("copy");
  code.jumpIfZero(count, "copied");
  code.load(value, from, 0);
  code.store(to, 0, value);
  code.offset(from, from, 8);
  code.offset(to, to, 8);
  code.offset(count, count, -1);
  code.jump("copy");
  code.label("copied");

  code.load(errno, record, Field.errnoAddress);
  code.loadInt(value, record, Field.errno);
  code.storeInt(errno, 0, value);
  args.forEach((register, index) => code.load(register, record, Field.integers + 8 * index));
  for (let index = 0; index < VECTOR_REGISTERS; index++) code.loadDouble(index, record, Field.vectors + 8 * index);
  code.load(value, record, Field.subject);
  code.callRegister(value);
  results.forEach((register, index) => code.store(record, Field.integers + 8 * index, register));
  for (let index = 0; index < RESULT_VECTORS; index++) code.storeDouble(record, Field.vectors + 8 * index, index);
  code.loadInt(value, errno, 0);
  code.storeInt(record, Field.errno, value);
  code.constant(value, 0);
  code.storeInt(record, Field.isCall, value);
  code.end();
}

/** The same on the VM's own thread, under the identity of the record's. */
function lend(code: Assembler, { own }: Surroundings): void {
  const { args, kept } = code.registers;
  const [record, vm] = kept;
  code.begin("lend");
  code.move(record, args[0]);
  code.constant(vm, own);
  takeIdentity(code, record);
  code.move(args[0], record);
  code.call("perform");
  takeIdentity(code, vm);
  code.end();
}

function takeIdentity(code: Assembler, record: number): void {
  const [pointer] = code.registers.scratch;
  code.load(pointer, record, Field.threadPointer);
  code.setThreadPointer(pointer);
}

/** Where each stub leads, with the address of its cell in the first scratch register. The cell has its result for after the VM's end. */
function callback(code: Assembler, { own, key, receive, symbol }: Surroundings): void {
  const { args, results, scratch, kept, stack, frame } = code.registers;
  const [record, vm, cell, errno] = kept;
  const [value, other] = scratch;
  code.begin("callback", Field.stack - Field.integers);
  code.move(cell, value);
  args.forEach((register, index) => code.store(stack, 8 * index, register));
  for (let index = 0; index < VECTOR_REGISTERS; index++)
    code.storeDouble(stack, Field.vectors - Field.integers + 8 * index, index);
  code.constant(vm, own);
  code.constant(args[0], key);
  code.loadInt(args[0], args[0], 0);
  code.callAddress(symbol("pthread_getspecific"));
  code.move(record, results[0]);
  code.jumpIfZero(record, "stranger");

  code.label("known");
  code.loadInt(value, vm, Field.hasVmEnded);
  code.jumpIfZero(value, "ask");
  // As on HotSpot, another thread now waits for ever, unless the function has a way to refuse. Both are 0 then.
  code.load(results[0], cell, 0);
  code.loadInt(value, record, Field.isLent);
  code.jumpIf(value, "equal", results[0], "ask");
  code.end();

  code.label("stranger");
  code.constant(args[0], 1);
  code.constant(args[1], Field.end);
  code.callAddress(symbol("calloc"));
  code.move(record, results[0]);
  code.move(args[0], record);
  code.call("introduce");
  code.jump("known");

  code.label("ask");
  for (let at = Field.integers; at < Field.stack; at += 8) {
    code.load(value, stack, at - Field.integers);
    code.store(record, at, value);
  }
  code.store(record, Field.subject, cell);
  code.offset(value, frame, STACK_ARGUMENTS);
  code.store(record, Field.callerStack, value);
  code.constant(value, 1);
  code.storeInt(record, Field.isCall, value);
  code.load(errno, record, Field.errnoAddress);
  code.loadInt(errno, errno, 0);
  code.loadInt(value, record, Field.isLent);
  code.jumpIfZero(value, "ask from afar");
  takeIdentity(code, vm);
  code.callAddress(receive);
  takeIdentity(code, record);
  code.jump("return");
  code.label("ask from afar");
  code.move(args[0], record);
  code.call("converse");

  code.label("return");
  code.load(other, record, Field.errnoAddress);
  code.storeInt(other, 0, errno);
  results.forEach((register, index) => code.load(register, record, Field.integers + 8 * index));
  for (let index = 0; index < RESULT_VECTORS; index++) code.loadDouble(index, record, Field.vectors + 8 * index);
  code.end();
}

/** The key's destructor. Once the VM has heard of the end, it frees the record. */
function farewell(code: Assembler): void {
  const { args, scratch } = code.registers;
  const [rounds, last] = scratch;
  code.begin("farewell");
  code.loadInt(rounds, args[0], Field.farewells);
  code.offset(rounds, rounds, 1);
  code.storeInt(args[0], Field.farewells, rounds);
  code.constant(last, FAREWELL_ROUNDS);
  code.jumpIf(rounds, "below", last, "stay");
  code.offset(args[0], args[0], HAS_ENDED);
  code.call("ring");
  code.end();
  code.label("stay");
  code.call("introduce");
  code.end();
}

/** Writes its argument to the pipe that the VM watches. */
function ring(code: Assembler, { own }: Surroundings): void {
  const { args, results, scratch, stack } = code.registers;
  code.begin("ring", 16);
  code.store(stack, 0, args[0]);
  code.label("ring again");
  code.constant(args[0], own);
  code.loadInt(args[0], args[0], Field.bell);
  code.move(args[1], stack);
  code.constant(args[2], 8);
  code.systemCall(SystemCall.write);
  code.constant(scratch[0], -4); // EINTR
  code.jumpIf(results[0], "equal", scratch[0], "ring again");
  code.end();
}

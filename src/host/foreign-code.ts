import type { Descriptor } from "./descriptor.js";

export type CType = "void" | "pointer" | "int8" | "uint8" | "int16" | "uint16" | "int32" | "int64" | "float" | "double";

/** A pointer is a number. An `int64` is either, by its size. */
export type CValue = number | bigint;

/** A structure that is returned in several registers is a list. */
export type CResult = CValue | readonly CValue[];

export interface CSignature {
  readonly result: CType | readonly CType[];
  readonly parameters: readonly CType[];
}

/** The most parameters that a signature may have. */
export const MAX_C_PARAMETERS = 64;

/** The arguments behind a `...` or in a `va_list`, read in order. C has promoted each to one of these two. */
export interface VariadicArguments {
  /** Only as many low bits as the argument's type has mean anything. */
  integer(): bigint;
  double(): number;
}

/** What a C function may do, going by the functions that its library uses. */
export interface Conduct {
  /** It may wait for time, for I/O or for another thread. */
  readonly mayWait: boolean;
  /** It must run on a thread of its own, however quick it has been. */
  readonly needsOwnThread: boolean;
}

export interface CCallback {
  readonly address: number;
  readonly signature: CSignature;
}

/** What an `OsThread` has to say. It then stands still until it is given a call, or the callback's answer. */
export type CEvent =
  | { readonly kind: "return"; readonly result: CResult; readonly errno: number }
  | { readonly kind: "callback"; readonly address: number; readonly args: readonly CValue[] }
  | { readonly kind: "end" };

/** A thread of the system's that makes calls into C, and passes C's calls back. */
export interface OsThread {
  /** What this thread must call instead of the callbacks that it was started with, or null if it calls those. */
  readonly callbacks: readonly number[] | null;
  /** Changes when the event comes for which `next` gave null. */
  readonly bell: Pick<Descriptor, "watch">;
  /** Where the event loop delivers callbacks: whether it has made the one that gives this address and has these words on the stack. */
  isCaller?(variable: number, words: readonly CValue[]): boolean;
  call(address: number, signature: CSignature, args: readonly CValue[], errno: number): void;
  answer(result: CResult): void;
  /** Holds up the whole VM for at most `ms`. A callback is given again until it is answered. */
  next(ms: number): CEvent | null;
  close(): void;
}

/** C libraries and the memory that they live in. Addresses are the process's own, not offsets into the VM's memory. */
export interface ForeignCode {
  /** Makes the process fit for C, or gives the reason why it cannot be. Only `addressOf` and `view` may be used before. */
  prepare(): string | null;
  /** Makes a library that is nothing but a name and these symbols, for others to link to. */
  provide(name: string, version: string, symbols: Readonly<Record<string, number>>): void;
  /** Gives a handle, or the reason why the library cannot be loaded. */
  open(path: string): number | string;
  close(library: number): void;
  /** 0 if there is no such symbol. */
  symbol(library: number, name: string): number;
  /** The same for the standard libraries of C. */
  standardSymbol(name: string): number;
  conductOf(address: number): Conduct;

  /**
   * The next `open` or call on the VM's own thread has the identity of this one, which must be standing still: its
   * `pthread_self`, its variables and its locks. A host that lacks this also lacks `onCall`.
   */
  actAs?(thread: OsThread): void;
  /** `listener` hears of the events of threads whose bell no one watches, C's own among them. */
  onCall?(listener: (thread: OsThread) => void): void;

  /** It runs on the VM's own thread. */
  functionAt(address: number, signature: CSignature): (...args: CValue[]) => CResult;
  /** That of the VM's own thread. */
  errno: number;
  /**
   * The address of a C function that runs `body`, which must not throw; or 0 if the process can have no more. A call from
   * another thread is an event of that thread's, or without `onCall` waits for the event loop. Once the VM has ended, the
   * function returns `refusal`.
   */
  callback(signature: CSignature, body: (...args: CValue[]) => CResult, refusal?: number): number;
  freeCallback(address: number): void;

  /** How many integers are passed in registers. */
  readonly integerRegisters: number;
  /** A callback with these parameters receives all that a variadic call may have passed. */
  readonly argumentPlaces: readonly CType[];
  /** `places` are what such a callback got, of which the first `fixedCount` are taken. */
  argumentsInPlaces(places: readonly CValue[], fixedCount: number): VariadicArguments;
  argumentsIn(vaList: number): VariadicArguments;

  startThread(callbacks: readonly CCallback[]): OsThread;

  /** 0 if there is no memory. */
  allocate(size: number): number;
  reallocate(address: number, size: number): number;
  free(address: number): void;
  /** Where C finds a WebAssembly memory, or 0 if there can be no C. */
  addressOf(memory: ArrayBuffer): number;
  /** The process's memory itself, whether or not anything is mapped there. Null if the host refuses. */
  view(address: number, length: number): ArrayBuffer | null;
  read(address: number, into: Uint8Array): void;
  write(address: number, bytes: Uint8Array): void;
  /** How many bytes come before the next zero. */
  stringLength(address: number): number;

  /** Waits without the event loop, which cannot run while C has frames on the stack. */
  sleep(ms: number): void;
  /** Ends the process: nothing else gets past C's frames. */
  exit(status: number): never;
}

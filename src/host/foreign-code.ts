export type CType = "void" | "pointer" | "int8" | "uint8" | "int16" | "uint16" | "int32" | "int64" | "float" | "double";

/** A pointer is a number. An `int64` is either, by its size. */
export type CValue = number | bigint;

export interface CSignature {
  readonly result: CType;
  readonly parameters: readonly CType[];
}

/** The arguments behind a `...` or in a `va_list`, read in order. C has promoted each to one of these two. */
export interface VariadicArguments {
  /** Only as many low bits as the argument's type has mean anything. */
  integer(): bigint;
  double(): number;
}

/** C libraries and the memory that they live in. Addresses are the process's own, not offsets into the VM's memory. */
export interface ForeignCode {
  /** Gives a handle, or the reason why the library cannot be loaded. Nothing else may be used until one has been. */
  open(path: string): number | string;
  close(library: number): void;
  /** 0 if there is no such symbol. */
  symbol(library: number, name: string): number;

  functionAt(address: number, signature: CSignature): (...args: CValue[]) => CValue;
  /** The address of a C function that runs `body`, which must not throw. */
  callback(signature: CSignature, body: (...args: CValue[]) => CValue): number;
  /** The same for a function whose parameters, all pointers, are followed by `...`. */
  variadicCallback(signature: CSignature, body: (fixed: CValue[], rest: VariadicArguments) => CValue): number;
  argumentsIn(vaList: number): VariadicArguments;

  /** 0 if there is no memory. */
  allocate(size: number): number;
  free(address: number): void;
  reallocate(address: number, size: number): number;
  /** Where C finds a WebAssembly memory, or 0 if there can be no C. This and `view` may be used before `open`. */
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

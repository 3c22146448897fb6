import type {
  Conduct,
  CResult,
  CSignature,
  CType,
  CValue,
  ForeignCode,
  VariadicArguments,
} from "../../foreign-code.js";
import { HostError } from "../../host-error.js";
import { CCalls } from "../foreign/c-calls.js";
import type { SystemLibraries } from "./system-libraries.js";

/** Every argument has a word of its own, and a variadic call puts a double in the integer register too. */
const WORD = 8;
const ARGUMENT_WORDS = 32;

/** Reads the words that `next` gives in turn. */
const argumentsFrom = (next: () => bigint): VariadicArguments => ({
  integer: next,
  double: () => new Float64Array(BigInt64Array.of(next()).buffer)[0],
});

/** C libraries on Windows. Every call runs on the VM's own thread. */
export class WindowsForeignCode implements ForeignCode {
  readonly integerRegisters = 4;
  readonly argumentPlaces = new Array<CType>(ARGUMENT_WORDS).fill("int64");
  private readonly calls: CCalls;
  private errnoCell!: Int32Array;

  constructor(private readonly system: SystemLibraries) {
    this.calls = new CCalls(system.koffi);
  }

  prepare(): string | null {
    if (process.arch !== "x64") return "Dalgona loads native libraries on Windows only for x86-64";
    this.errnoCell = new Int32Array(this.view(this.system.c._errno(), 4));
    return null;
  }

  /** Windows links a library only to files, so one that imports from `jvm.dll` cannot be loaded. */
  provide(): void {}

  open(path: string): number | string {
    try {
      return this.system.call("LoadLibraryW", path);
    } catch (error) {
      if (error instanceof HostError) return error.message;
      throw error;
    }
  }

  close(library: number): void {
    this.system.c.FreeLibrary(library);
  }

  symbol(library: number, name: string): number {
    return this.system.c.GetProcAddress(library, Buffer.from(`${name}\0`));
  }

  standardSymbol(name: string): number {
    return this.symbol(this.system.call("LoadLibraryW", "ucrtbase.dll"), name);
  }

  conductOf(): Conduct {
    return { mayWait: false, keepsThreadState: false };
  }

  /** A variadic callback reads all its places, which must not reach past the top of koffi's stack. So spare words go there first. */
  functionAt(address: number, { result, parameters }: CSignature): (...args: CValue[]) => CResult {
    const spare = this.argumentPlaces.slice(parameters.length);
    const call = this.calls.functionAt(address, { result, parameters: [...parameters, ...spare] });
    const zeros = spare.map(() => 0);
    return (...args) => call(...args, ...zeros);
  }

  get errno(): number {
    return this.errnoCell[0];
  }

  set errno(value: number) {
    this.errnoCell[0] = value;
  }

  callback(signature: CSignature, body: (...args: CValue[]) => CResult): number {
    return this.calls.callback(signature, body);
  }

  freeCallback(address: number): void {
    this.calls.freeCallback(address);
  }

  argumentsInPlaces(places: readonly CValue[], fixedCount: number): VariadicArguments {
    return argumentsFrom(() => {
      if (fixedCount === places.length)
        throw new RangeError(`a variadic call has more than ${ARGUMENT_WORDS} arguments`);
      return BigInt(places[fixedCount++]);
    });
  }

  argumentsIn(vaList: number): VariadicArguments {
    const word = new BigInt64Array(1);
    return argumentsFrom(() => {
      this.read((vaList += WORD) - WORD, new Uint8Array(word.buffer));
      return word[0];
    });
  }

  startThread(): never {
    throw new HostError("ENOTSUP");
  }

  stacks(): [] {
    return [];
  }

  allocate(size: number): number {
    return this.system.c.malloc(size || 1);
  }

  reallocate(address: number, size: number): number {
    return this.system.c.realloc(address, size);
  }

  free(address: number): void {
    this.system.c.free(address);
  }

  addressOf(memory: ArrayBuffer): number {
    return Number(this.system.koffi.address(new Uint8Array(memory, 0, 1)));
  }

  view(address: number, length: number): ArrayBuffer {
    return this.system.koffi.view(BigInt(address), length);
  }

  read(address: number, into: Uint8Array): void {
    if (into.length > 0) this.system.c.memmove(into, BigInt(address), into.length);
  }

  write(address: number, bytes: Uint8Array): void {
    if (bytes.length > 0) this.system.c.memmove(BigInt(address), bytes, bytes.length);
  }

  stringLength(address: number): number {
    return this.system.c.strlen(address);
  }

  sleep(ms: number): void {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
  }

  exit(status: number): never {
    process.exit(status);
  }
}

import { readFileSync } from "node:fs";
import { Descriptor } from "../../descriptor.js";
import type {
  CCallback,
  Conduct,
  CResult,
  CSignature,
  CType,
  CValue,
  ForeignCode,
  VariadicArguments,
} from "../../foreign-code.js";
import { HostError, orElse } from "../../host-error.js";
import { CURRENT_PROCESS } from "../../windows/constants.js";
import { CCalls, WINDOWS_PLACES } from "../foreign/c-calls.js";
import { NodeOsThread } from "../foreign/node-os-thread.js";
import { systemCall } from "../node-errors.js";
import type { SystemLibraries } from "./system-libraries.js";

/** Every argument has a word of its own, and a variadic call puts a double in the integer register too. */
const WORD = 8;
/** A library whose file names one of these functions may wait for long. */
const WAITS =
  /(SleepEx|GetQueuedCompletionStatus|GetMessage[AW]|WaitForMultipleObjects|WaitForSingleObject\0|ReadConsole)/;
/** `GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS`, leaving the count of references alone. */
const FROM_ADDRESS = 6;

/** An event that a thread sets. Its watcher is told once. */
class Bell extends Descriptor {
  override readonly fd: number;

  constructor(private readonly system: SystemLibraries) {
    super();
    this.fd = system.call("CreateEventW", null, 0, 0, null);
  }

  override watch(watcher: () => void): () => void {
    return this.system.whenSignalled(this.fd, watcher);
  }

  override close(): void {
    this.system.c.CloseHandle(this.fd);
  }
}

/** Reads the words that `next` gives in turn. */
const argumentsFrom = (next: () => bigint): VariadicArguments => ({
  integer: next,
  double: () => new Float64Array(BigInt64Array.of(next()).buffer)[0],
});

/** C libraries on Windows. */
export class WindowsForeignCode implements ForeignCode {
  readonly integerRegisters = 4;
  readonly argumentPlaces = new Array<CType>(WINDOWS_PLACES).fill("int64");
  readonly threads = new Set<NodeOsThread>();
  /** The open libraries that may wait. */
  private readonly waiting = new Set<number>();
  private hasStartedThreads = false;
  private readonly calls: CCalls;
  private errnoCell!: Int32Array;

  constructor(
    private readonly system: SystemLibraries,
    private readonly ownsProcess: boolean,
  ) {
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
      const library = this.system.call("LoadLibraryW", path);
      if (WAITS.test(orElse(() => systemCall(() => readFileSync(path, "latin1")), ""))) this.waiting.add(library);
      else this.waiting.delete(library);
      return library;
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

  conductOf(address: number): Conduct {
    const library = new BigInt64Array(1);
    this.system.c.GetModuleHandleExW(FROM_ADDRESS, address, library);
    return { mayWait: this.waiting.has(Number(library[0])), needsOwnThread: false };
  }

  functionAt(address: number, signature: CSignature): (...args: CValue[]) => CResult {
    return this.calls.functionAt(address, signature);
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
        throw new RangeError(`a variadic call has more than ${WINDOWS_PLACES} arguments`);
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

  startThread(callbacks: readonly CCallback[]): NodeOsThread {
    // Node would wait for its workers to end, and one that is in C may never do so.
    if (this.ownsProcess && !this.hasStartedThreads)
      process.on("exit", (status) => this.system.c.TerminateProcess(CURRENT_PROCESS, status));
    this.hasStartedThreads = true;
    const thread = new NodeOsThread(new Bell(this.system), callbacks, this);
    this.threads.add(thread);
    return thread;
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

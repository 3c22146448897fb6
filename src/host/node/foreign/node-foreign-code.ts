import type {
  Conduct,
  CResult,
  CSignature,
  CValue,
  ForeignCode,
  OsThread,
  VariadicArguments,
} from "../../foreign-code.js";
import { HostError } from "../../host-error.js";
import { KOFFI_REQUIREMENT } from "../libc.js";
import type { Kernel } from "../linux/kernel.js";
import { RUNTIME } from "../runtime.js";
import { bindCLibrary, type CLibrary, cString, Rtld, RTLD_DEFAULT } from "./c-library.js";
import { Conducts } from "./conduct.js";
import { hideExecutableExports } from "./executable-exports.js";
import { textAt } from "./loaded-object.js";
import { addressOfMemory } from "./memory-address.js";
import type { PosixThread } from "./posix-thread.js";
import { PosixThreads } from "./posix-threads.js";
import { symbolLibrary } from "./symbol-library.js";
import { placingsOf } from "./thread-record.js";
import { argumentsInList, argumentsInPlaces, everyArgumentPlace, INTEGER_REGISTERS } from "./variadic-arguments.js";

const STANDARD_LIBRARIES = ["libc.so.6", "libm.so.6", "libdl.so.2"];
const MFD_CLOEXEC = 1;

/** C libraries, through the dynamic linker and koffi. */
export class NodeForeignCode implements ForeignCode {
  readonly integerRegisters = INTEGER_REGISTERS;
  private c!: CLibrary;
  private threads!: PosixThreads;
  private conducts!: Conducts;

  constructor(
    private readonly kernel: Kernel,
    private readonly ownsProcess: boolean,
    private readonly onPrepared: () => void,
  ) {}

  prepare(): string | null {
    const loaded = this.kernel.libc.load();
    if (!loaded) return `loading a C library needs ${KOFFI_REQUIREMENT}`;
    if (this.isPrepared) return null;
    const { koffi, library } = loaded;
    const c = (this.c = bindCLibrary(library));
    try {
      this.threads = new PosixThreads(this.kernel, c);
    } catch (error) {
      if (error instanceof HostError) return error.message;
      throw error;
    }
    this.conducts = new Conducts({ koffi, c });
    if (this.ownsProcess) {
      hideExecutableExports({ koffi, c }, this.threads.receiver);
      process.on("exit", (status) => {
        this.end();
        // Bun would skip the libraries' destructors, and leave C's streams unflushed.
        if (RUNTIME === "bun") c.exit(status);
      });
    }
    this.onPrepared();
    return null;
  }

  private get isPrepared(): boolean {
    return (this.threads as PosixThreads | undefined) !== undefined;
  }

  /** The VM has ended, and C can call it no more. */
  end(): void {
    if (this.isPrepared) this.threads.close();
  }

  /** The file stays open, as the dynamic linker would take another with its path for the same library. */
  provide(name: string, version: string, symbols: Readonly<Record<string, number>>): void {
    const fd = this.c.memfdCreate(cString(name), MFD_CLOEXEC);
    if (fd < 0) return;
    const bytes = symbolLibrary(name, version, symbols);
    this.kernel.libc.call("write", fd, bytes, bytes.length);
    this.c.dlopen(cString(`/proc/self/fd/${fd}`), Rtld.lazy | Rtld.global);
  }

  /** Inside another program, whose own add-ons need the executable's exports, a library can only be told to prefer its own. */
  open(path: string): number | string {
    const { c, threads } = this;
    const { identity } = threads;
    // The library's constructors run in `dlopen`, and the reason for a failure is kept for each thread.
    const call = (name: string, ...args: number[]) => {
      threads.identity = identity;
      const signature: CSignature = { result: "pointer", parameters: args.map(() => "int64") };
      return Number(this.functionAt(linker[name], signature)(...args));
    };
    const linker = Object.fromEntries(
      ["dlopen", "dlerror"].map((name) => [name, c.dlsym(RTLD_DEFAULT, cString(name))]),
    );
    const bytes = cString(path);
    const text = this.allocate(bytes.length);
    this.write(text, bytes);
    const library = call("dlopen", text, Rtld.lazy | (this.ownsProcess ? 0 : Rtld.deepBind));
    this.free(text);
    return library || textAt({ koffi: this.kernel.libc.koffi, c }, call("dlerror"));
  }

  close(library: number): void {
    this.c.dlclose(library);
    this.conducts.forget();
  }

  symbol(library: number, name: string): number {
    return this.c.dlsym(library, cString(name));
  }

  standardSymbol(name: string): number {
    for (const library of STANDARD_LIBRARIES) {
      const address = this.symbol(this.c.dlopen(cString(library), Rtld.lazy), name);
      if (address !== 0) return address;
    }
    return 0;
  }

  conductOf(address: number): Conduct {
    return this.conducts.at(address);
  }

  actAs(thread: OsThread): void {
    this.threads.identity = (thread as PosixThread).record;
  }

  onCall(listener: (thread: OsThread) => void): void {
    this.threads.onCall = listener;
  }

  functionAt(address: number, signature: CSignature): (...args: CValue[]) => CResult {
    const placings = placingsOf(signature);
    return (...args) => this.threads.callInPlace(address, placings, args);
  }

  get errno(): number {
    return this.threads.errno;
  }

  set errno(value: number) {
    this.threads.errno = value;
  }

  callback(signature: CSignature, body: (...args: CValue[]) => CResult, refusal = 0): number {
    return this.threads.stubs.add(placingsOf(signature), body, refusal);
  }

  freeCallback(address: number): void {
    this.threads.stubs.remove(address);
  }

  get argumentPlaces() {
    return everyArgumentPlace();
  }

  argumentsInPlaces(places: readonly CValue[], fixedCount: number): VariadicArguments {
    return argumentsInPlaces(places, fixedCount);
  }

  argumentsIn(vaList: number): VariadicArguments {
    return argumentsInList(this, vaList);
  }

  startThread(): OsThread {
    return this.threads.start();
  }

  allocate(size: number): number {
    return this.c.malloc(size || 1);
  }

  reallocate(address: number, size: number): number {
    return this.c.realloc(address, size);
  }

  free(address: number): void {
    this.c.free(address);
  }

  addressOf(memory: ArrayBuffer): number {
    return addressOfMemory(this.kernel.libc, memory);
  }

  view(address: number, length: number): ArrayBuffer | null {
    const { libc } = this.kernel;
    return libc.isAvailable ? libc.koffi.view(BigInt(address), length) : null;
  }

  read(address: number, into: Uint8Array): void {
    if (into.length > 0) this.c.copyIn(into, address, into.length);
  }

  write(address: number, bytes: Uint8Array): void {
    if (bytes.length > 0) this.c.copyOut(address, bytes, bytes.length);
  }

  stringLength(address: number): number {
    return this.c.strlen(address);
  }

  sleep(ms: number): void {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
  }

  exit(status: number): never {
    process.exit(status);
  }
}

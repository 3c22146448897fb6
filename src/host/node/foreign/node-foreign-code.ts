import type {
  AddressRange,
  Conduct,
  CResult,
  CSignature,
  CValue,
  ForeignCode,
  OsThread,
  VariadicArguments,
} from "../../foreign-code.js";
import { KOFFI_REQUIREMENT } from "../libc.js";
import { KernelEvents } from "../linux/kernel-events.js";
import type { Kernel } from "../linux/kernel.js";
import { CCalls } from "./c-calls.js";
import { bindCLibrary, type CLibrary, cString, Rtld } from "./c-library.js";
import { Conducts } from "./conduct.js";
import { hideExecutableExports } from "./executable-exports.js";
import { LoadedObject } from "./loaded-object.js";
import { addressOfMemory } from "./memory-address.js";
import { NodeOsThread, threadStacks } from "./node-os-thread.js";
import { symbolLibrary } from "./symbol-library.js";
import { argumentsInList, argumentsInPlaces, everyArgumentPlace, INTEGER_REGISTERS } from "./variadic-arguments.js";

const STANDARD_LIBRARIES = ["libc.so.6", "libm.so.6", "libdl.so.2"];
const MFD_CLOEXEC = 1;

/** C libraries, through the dynamic linker and koffi. */
export class NodeForeignCode implements ForeignCode {
  readonly integerRegisters = INTEGER_REGISTERS;
  readonly threads = new Set<NodeOsThread>();
  /** Of the open libraries, by their handles. */
  private readonly paths = new Map<number, string>();
  private hasStartedThreads = false;
  private c!: CLibrary;
  private calls!: CCalls;
  private conducts!: Conducts;
  private errnoCell!: Int32Array;

  constructor(
    private readonly kernel: Kernel,
    private readonly ownsProcess: boolean,
    private readonly onPrepared: () => void,
  ) {}

  prepare(): string | null {
    const loaded = this.kernel.libc.load();
    if (!loaded) return `loading a C library needs ${KOFFI_REQUIREMENT}`;
    if (this.calls as CCalls | undefined) return null;
    const { koffi, library } = loaded;
    const c = (this.c = bindCLibrary(library));
    this.calls = new CCalls(koffi);
    this.conducts = new Conducts({ koffi, c });
    this.errnoCell = new Int32Array(this.view(c.errnoLocation(), 4)!);
    if (this.ownsProcess) {
      const inKoffi = this.callback({ result: "void", parameters: [] }, () => 0);
      hideExecutableExports({ koffi, c }, inKoffi);
      process.on("exit", (status) => this.leaveThreadsBehind(status));
    }
    this.onPrepared();
    return null;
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
    const library = this.c.dlopen(cString(path), Rtld.lazy | (this.ownsProcess ? 0 : Rtld.deepBind));
    if (library === 0) return this.c.dlerror();
    this.paths.set(library, path);
    return library;
  }

  close(library: number): void {
    this.c.dlclose(library);
    this.paths.delete(library);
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

  get argumentPlaces() {
    return everyArgumentPlace();
  }

  argumentsInPlaces(places: readonly CValue[], fixedCount: number): VariadicArguments {
    return argumentsInPlaces(places, fixedCount);
  }

  argumentsIn(vaList: number): VariadicArguments {
    return argumentsInList(this, vaList);
  }

  startThread(role: "caller" | "proxy", callbacks: readonly CSignature[]): OsThread {
    const bell = new KernelEvents(this.kernel).counter();
    const thread = new NodeOsThread(bell, role, callbacks, this);
    this.threads.add(thread);
    this.hasStartedThreads = true;
    return thread;
  }

  stacks(): AddressRange[] {
    return threadStacks();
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

  /**
   * Node would wait for its workers to end. One that is in C may never do so, nor one in which a library's clean-up calls the VM.
   * So the process ends here, after what `exit` would have done for the libraries.
   */
  private leaveThreadsBehind(status: number): void {
    if (!this.hasStartedThreads) return;
    const { koffi } = this.kernel.libc;
    for (const path of [...this.paths.values()].reverse()) {
      for (const address of LoadedObject.named({ koffi, c: this.c }, path)?.finalizers ?? [])
        this.functionAt(address, { result: "void", parameters: [] })();
    }
    this.c.fflush(0);
    this.c.exitAtOnce(status);
  }
}

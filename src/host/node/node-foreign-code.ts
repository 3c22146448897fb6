import type * as Koffi from "koffi";
import type { CSignature, CType, CValue, ForeignCode, VariadicArguments } from "../foreign-code.js";
import { encodeSystemText } from "../system-text.js";
import { addressOfMemory } from "./linux/memory-address.js";
import { KOFFI_REQUIREMENT, type Libc } from "./libc.js";
import { argumentsInList, argumentsInPlaces, everyArgumentPlace } from "./variadic-arguments.js";

const RTLD_LAZY = 1;

/**
 * An address is declared as an integer, so that koffi gives it as a number. A text goes in as bytes, never as a string:
 * within a callback from a function that takes only numbers, koffi 3.5 copies a string to an uninitialised address.
 */
function bindFunctions(library: Koffi.LibraryHandle) {
  const bind = <Result = number>(prototype: string) => library.func(prototype) as (...args: unknown[]) => Result;
  return {
    dlopen: bind("int64 dlopen(void *path, int flags)"),
    dlerror: bind<string>("const char *dlerror()"),
    dlsym: bind("int64 dlsym(int64 library, void *name)"),
    dlclose: bind("int dlclose(int64 library)"),
    malloc: bind("int64 malloc(size_t size)"),
    free: bind("void free(int64 address)"),
    copyIn: bind("int64 memmove(void *to, int64 from, size_t size)"),
    copyOut: bind("int64 memmove(int64 to, void *from, size_t size)"),
    strlen: bind("int64 strlen(int64 address)"),
    realloc: bind("int64 realloc(int64 address, size_t size)"),
  };
}

/** C libraries, through the dynamic linker and koffi. */
export class NodeForeignCode implements ForeignCode {
  private koffi!: typeof Koffi;
  private c!: ReturnType<typeof bindFunctions>;
  /** koffi never frees a type, so each signature gets only one. */
  private readonly prototypes = new Map<string, Koffi.TypeObject>();

  constructor(private readonly libc: Libc) {}

  open(path: string): number | string {
    const loaded = this.libc.load();
    if (!loaded) return `loading a C library needs ${KOFFI_REQUIREMENT}`;
    this.koffi = loaded.koffi;
    this.c ??= bindFunctions(loaded.library);
    return this.c.dlopen(encodeSystemText(`${path}\0`), RTLD_LAZY) || this.c.dlerror();
  }

  close(library: number): void {
    this.c.dlclose(library);
  }

  symbol(library: number, name: string): number {
    return this.c.dlsym(library, encodeSystemText(`${name}\0`));
  }

  functionAt(address: number, signature: CSignature): (...args: CValue[]) => CValue {
    return this.koffi.decode(BigInt(address), this.prototypeOf(signature)) as (...args: CValue[]) => CValue;
  }

  callback(signature: CSignature, body: (...args: CValue[]) => CValue): number {
    return Number(this.koffi.register(body, this.koffi.pointer(this.prototypeOf(signature))));
  }

  /** koffi has no variadic callbacks. */
  variadicCallback(signature: CSignature, body: (fixed: CValue[], rest: VariadicArguments) => CValue): number {
    const fixedCount = signature.parameters.length;
    return this.callback({ result: signature.result, parameters: everyArgumentPlace() }, (...places) =>
      body(places.slice(0, fixedCount), argumentsInPlaces(places, fixedCount)),
    );
  }

  argumentsIn(vaList: number): VariadicArguments {
    return argumentsInList(this, vaList);
  }

  allocate(size: number): number {
    return this.c.malloc(size || 1);
  }

  free(address: number): void {
    this.c.free(address);
  }

  reallocate(address: number, size: number): number {
    return this.c.realloc(address, size);
  }

  addressOf(memory: ArrayBuffer): number {
    return addressOfMemory(this.libc, memory);
  }

  view(address: number, length: number): ArrayBuffer | null {
    return this.libc.isAvailable ? this.libc.koffi.view(BigInt(address), length) : null;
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

  private prototypeOf({ result, parameters }: CSignature): Koffi.TypeObject {
    const key = `${result}(${parameters.join()})`;
    const nameOf = (type: CType) => (type === "pointer" ? "int64" : type);
    if (!this.prototypes.has(key)) this.prototypes.set(key, this.koffi.proto(nameOf(result), parameters.map(nameOf)));
    return this.prototypes.get(key)!;
  }
}

import { javaLang } from "../../control/java-error.js";
import { WASM_PAGE } from "../../memory/address-map.js";
import { ByteWriter } from "../../wasm/byte-writer.js";
import type { NativeEnv } from "../env.js";
import { graphicsPath } from "./graphics-folder.js";

/** Its arguments and its result are integers or pointers. */
type CFunction = (...args: number[]) => number;

/** What `longjmp` throws, up to the `invoke_` import that its `setjmp` has called through. */
const LONG_JUMP = Symbol("longjmp");
const EBADF = 8;
/** Pointers stay positive as `i32`s. */
const MAX_MEMORY = 2 ** 31;

/**
 * A C library that Emscripten has compiled, as `scripts/graphics` has relinked it. It has a memory of its own and no system
 * calls, so damaged input can harm nothing else. Views of that memory are good only until the next call.
 */
export class WasmLibrary<Name extends string> {
  readonly c = {} as Record<Name | "malloc" | "free", CFunction>;
  u8 = new Uint8Array();
  view = new DataView(new ArrayBuffer(0));
  private readonly exports: Partial<Record<string, CFunction>>;
  private readonly memory: WebAssembly.Memory;
  private readonly table: WebAssembly.Table;
  private readonly emptyStack: number;

  /** `variable` is all of its environment, as `NAME=value`. */
  constructor(
    protected readonly env: NativeEnv,
    private readonly name: string,
    variable = "",
  ) {
    const path = graphicsPath(env, `${name}.wasm`);
    const bytes = env.host.readFile(path);
    if (!bytes) throw javaLang("UnsatisfiedLinkError", `Can't load library: ${path}`);
    const module = new WebAssembly.Module(bytes as Uint8Array<ArrayBuffer>);
    const runtime = this.runtime(variable);
    // The rest serve files, and the bindings of the library's own package.
    const imports = WebAssembly.Module.imports(module).map(({ name }) => [
      name,
      name.startsWith("invoke_") ? this.invoke.bind(this) : (runtime[name] ?? (() => 0)),
    ]);
    const { exports } = new WebAssembly.Instance(module, {
      env: Object.fromEntries(imports) as WebAssembly.ModuleImports,
    });
    this.exports = exports as Record<string, CFunction>;
    this.memory = exports.memory as WebAssembly.Memory;
    this.table = exports.__indirect_function_table as WebAssembly.Table;
    this.renewViews();
    this.exports.emscripten_stack_init?.();
    this.exports.__wasm_call_ctors!();
    this.emptyStack = this.exports.stackSave!();
    for (const [name, code] of Object.entries(this.exports))
      this.c[name as Name] = (...args) => this.guarded(code!, args);
  }

  int(address: number): number {
    return this.view.getInt32(address, true);
  }

  short(address: number): number {
    return this.view.getInt16(address, true);
  }

  /** Sets consecutive words. */
  set(address: number, ...values: number[]): void {
    for (let i = 0; i < values.length; i++) this.view.setInt32(address + 4 * i, values[i], true);
  }

  bytes(address: number, length: number): Uint8Array {
    return this.u8.subarray(address, address + length);
  }

  text(address: number): string {
    return String.fromCharCode(...this.u8.subarray(address, this.u8.indexOf(0, address)));
  }

  /** Zeroed, and never null. */
  allocate(size: number): number {
    const address = this.c.malloc(size);
    if (address === 0) throw this.outOfMemory();
    this.u8.fill(0, address, address + size);
    return address;
  }

  /** A copy for the caller to free. */
  copy(bytes: Uint8Array): number {
    const address = this.allocate(bytes.length);
    this.u8.set(bytes, address);
    return address;
  }

  /** Calls through a function pointer. */
  call(pointer: number, ...args: number[]): number {
    return this.guarded(this.table.get(pointer) as CFunction, args);
  }

  /** A function pointer to `code`. Wasm's tables hold only Wasm functions, so it passes through a module that exports its import. */
  callback(parameters: number, result: "int" | "void", code: (...args: number[]) => number | void): number {
    const I32 = 0x7f;
    const type = [0x60, parameters, ...Array<number>(parameters).fill(I32), ...(result === "int" ? [1, I32] : [0])];
    const module = new ByteWriter();
    module.append([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0]);
    for (const [section, entry] of [
      [1, type],
      [2, [0, 0, 0, 0]],
      [7, [0, 0, 0]],
    ] as const)
      module.append([section, entry.length + 1, 1, ...entry]);
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(module.bytes), { "": { "": code } });
    return this.table.grow(1, exports[""]);
  }

  outOfMemory() {
    return javaLang("OutOfMemoryError", `Native memory of the ${this.name} library`);
  }

  /** An exception skips the epilogues of the C functions that it passes, so their stack is emptied here. */
  private guarded(code: CFunction, args: number[]): number {
    try {
      return code(...args);
    } catch (error) {
      this.exports.stackRestore!(this.emptyStack);
      const isTrap = error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
      throw isTrap ? javaLang("InternalError", `The ${this.name} library failed: ${error.message}`) : error;
    }
  }

  private invoke(pointer: number, ...args: number[]): number {
    const stack = this.exports.stackSave!();
    try {
      return (this.table.get(pointer) as CFunction)(...args);
    } catch (error) {
      if (error !== LONG_JUMP) throw error;
      this.exports.stackRestore!(stack);
      return this.exports.setThrew!(1, 0);
    }
  }

  private runtime(variable: string): Partial<Record<string, (...args: number[]) => unknown>> {
    let secondResult = 0;
    return {
      emscripten_resize_heap: (size) => this.grow(size >>> 0),
      emscripten_memcpy_js: (to, from, length) => void this.u8.copyWithin(to, from, from + length),
      _emscripten_throw_longjmp() {
        throw LONG_JUMP;
      },
      setTempRet0: (value) => (secondResult = value),
      getTempRet0: () => secondResult,
      fd_write: () => EBADF,
      environ_sizes_get: (count, size) => {
        this.set(count, 1);
        this.set(size, variable.length + 1);
      },
      environ_get: (pointers, texts) => {
        this.set(pointers, texts);
        this.u8.set(new TextEncoder().encode(`${variable}\0`), texts);
      },
    };
  }

  /** Under a limit on off-heap memory, it takes as much from the VM's as it grows by, and never touches that. */
  private grow(size: number): boolean {
    const pages = Math.ceil((size - this.u8.length) / WASM_PAGE);
    const { options, offHeap } = this.env;
    if (size > MAX_MEMORY) return false;
    if ((options.limits?.offHeap ?? Infinity) < Infinity && offHeap.allocate(pages * WASM_PAGE) === 0) return false;
    this.memory.grow(pages);
    this.renewViews();
    return true;
  }

  private renewViews(): void {
    this.u8 = new Uint8Array(this.memory.buffer);
    this.view = new DataView(this.memory.buffer);
  }
}

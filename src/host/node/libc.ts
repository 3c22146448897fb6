import { closeSync, openSync } from "node:fs";
import type * as Koffi from "koffi";
import { HostError, isErrorCode, orElse } from "../host-error.js";
import { encodeSystemText } from "../system-text.js";
import { FILE_FUNCTIONS, IS_DARWIN } from "./file-abi.js";
import { loadKoffi } from "./koffi.js";
import { PROTOTYPES } from "./linux/prototypes.js";
import { systemCall } from "./node-errors.js";

export const KOFFI_REQUIREMENT = "64-bit Linux and the npm package koffi";

export type FunctionName = keyof typeof PROTOTYPES;
/** A typed array is passed as the address of its own bytes. A variadic argument follows its type. */
type Argument = number | bigint | ArrayBufferView | Koffi.TypeObject | null;
type Functions = Readonly<Record<FunctionName, (...args: Argument[]) => number>>;

interface Loaded {
  readonly koffi: typeof Koffi;
  readonly library: Koffi.LibraryHandle;
  readonly functions: Functions;
}

export function lacksKoffi(feature: string): HostError {
  return new HostError("ENOSYS", `${feature} needs ${KOFFI_REQUIREMENT}`);
}

/** A `HostError` has Linux's numbers, and Node knows this system's. */
function errorOfOwnNumber(errno: number): HostError {
  const numbers = Object.entries(process.getBuiltinModule("node:os").constants.errno);
  const names = numbers.filter(([, number]) => number === errno).map(([name]) => name);
  return new HostError(names.find(isErrorCode) ?? "EIO");
}

/** Each function is bound at its first use. */
function bindLazily(library: Koffi.LibraryHandle): Functions {
  const functions = {} as Functions;
  for (const [name, prototype] of Object.entries(PROTOTYPES)) {
    const get = () => Object.defineProperty(functions, name, { value: library.func(prototype) })[name as FunctionName];
    Object.defineProperty(functions, name, { get, configurable: true });
  }
  return functions;
}

/**
 * The C library, through the optional package koffi, which is loaded at the first call. On macOS it counts as absent, so
 * that the host takes its portable paths, and only `FILE_FUNCTIONS` can be called.
 */
export class Libc {
  private loaded: Loaded | null | undefined;
  private readonly missing = new Set<FunctionName>();
  private spare: number | undefined;

  constructor() {
    if (!["linux", "darwin"].includes(process.platform) || !["x64", "arm64"].includes(process.arch)) this.loaded = null;
  }

  /** Sets aside the descriptor that loading koffi takes, so that a program that has used up the rest can still go on. */
  reserveDescriptor(): void {
    if (this.loaded === undefined) this.spare ??= systemCall(() => openSync("/dev/null", "r"));
  }

  /** Whether calls can be made at this moment. */
  get isAvailable(): boolean {
    return this.load() !== null;
  }

  /** The same for `FILE_FUNCTIONS`. */
  get hasFileFunctions(): boolean {
    return orElse(() => this.require(), null) !== null;
  }

  /** For a choice that must always fall the same way: it throws while a shortage hides the answer. */
  get isSupported(): boolean {
    return !IS_DARWIN && this.require() !== null;
  }

  /** Whether calls can be made without first loading koffi. */
  get isLoaded(): boolean {
    return !IS_DARWIN && Boolean(this.loaded);
  }

  /** The functions themselves, for where a failure is common or speed matters. They answer as in C. */
  get c(): Functions {
    return (this.loaded ?? this.requireFor("This system call")).functions;
  }

  get koffi(): typeof Koffi {
    return (this.loaded ?? this.requireFor("This system call")).koffi;
  }

  /** That of the last call. */
  get errno(): number {
    return this.koffi.errno();
  }

  /** Passes a string as a C string, and throws the call's `errno` if it returns -1. */
  call(name: FunctionName, ...args: (Argument | string)[]): number {
    if (IS_DARWIN && !FILE_FUNCTIONS.has(name)) throw lacksKoffi(name);
    const values = args.map((value) => (typeof value === "string" ? encodeSystemText(`${value}\0`) : value));
    return this.checked(Number(this.requireFor(name).functions[name](...values)));
  }

  checked(result: number): number {
    if (result === -1) throw IS_DARWIN ? errorOfOwnNumber(this.errno) : HostError.ofErrno(this.errno);
    return result;
  }

  /** Whether this C library is recent enough to have the function. */
  has(name: FunctionName): boolean {
    if (!this.isSupported || this.missing.has(name)) return false;
    try {
      return Boolean(this.c[name]);
    } catch {
      this.missing.add(name);
      return false;
    }
  }

  /** Null without koffi, or while it cannot be loaded. */
  load(): Loaded | null {
    return IS_DARWIN ? null : orElse(() => this.require(), null);
  }

  private requireFor(feature: string): Loaded {
    const loaded = this.require();
    if (loaded === null) throw lacksKoffi(feature);
    return loaded;
  }

  private require(): Loaded | null {
    if (this.loaded !== undefined) return this.loaded;
    // Node remembers a package as missing if it had no descriptor to read it with, so there must be one before it tries.
    this.reserveDescriptor();
    closeSync(this.spare!);
    this.loaded = null;
    try {
      const { koffi, library } = loadKoffi();
      this.loaded = { koffi, library, functions: bindLazily(library) };
    } catch {
      // It is not installed, or not for this machine. Each call that needs it says so.
    }
    return this.loaded;
  }
}

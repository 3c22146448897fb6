import type * as Koffi from "koffi";
import { Descriptor } from "../../descriptor.js";
import { HostError } from "../../host-error.js";
import { PROTOTYPES, type Win32Function } from "../../windows/prototypes.js";
import { Win32Error } from "../../windows/win32-error.js";
import { wideText, type Win32Argument } from "../../windows/win32.js";

const TYPES: Readonly<Record<string, string>> = {
  i: "int32",
  l: "int64",
  p: "void *",
  s: "str16",
  b: "uint8",
  w: "uint16",
};
/** `FORMAT_MESSAGE_FROM_SYSTEM` and `FORMAT_MESSAGE_IGNORE_INSERTS`. */
const MESSAGE_FLAGS = 0x1200;
const MESSAGE_CAPACITY = 512;
const WAIT_FOR_EVER = -1;
const EXECUTE_ONLY_ONCE = 8;
/** The numbers that `DescriptorTable` is given lie between the standard streams' and its own spare ones. */
const Numbers = { first: 3, end: 2 ** 30 };

export type CArgument = Exclude<Win32Argument, Descriptor | string>;
type Bound = ((...args: CArgument[]) => number) & Pick<Koffi.KoffiFunc<() => number>, "async">;

/** A descriptor with one of Windows' handles behind it. */
export interface HasHandle {
  readonly handle: number;
}

export const hasHandle = (descriptor: Descriptor): descriptor is Descriptor & HasHandle => "handle" in descriptor;

/** A text goes in as bytes, for the reason that `cString` gives. */
function toC(arg: Win32Argument): CArgument {
  if (typeof arg === "string") return Buffer.from(`${arg}\0`, "utf16le");
  if (!(arg instanceof Descriptor)) return arg;
  if (hasHandle(arg)) return arg.handle;
  throw new HostError("EBADF");
}

/** Windows' own libraries, through koffi. Each function is bound at its first use. */
export class SystemLibraries {
  readonly koffi = process.getBuiltinModule("node:module").createRequire(import.meta.filename)("koffi") as typeof Koffi;
  /** The functions themselves, for where a failure is common or speed matters. They answer as in C. */
  readonly c = {} as Readonly<Record<Win32Function, Bound>>;
  private readonly failures = new Map<string, number>();
  private readonly messages = new Map<number, string | null>();
  private readonly waits = new Map<number, { registration: bigint; callback: () => void }>();
  private lastWait = 0;
  private lastNumber = Numbers.first;
  private onSignalled: bigint | undefined;

  constructor() {
    for (const [library, functions] of Object.entries(PROTOTYPES)) {
      let loaded: Koffi.LibraryHandle | undefined;
      for (const [name, prototype] of Object.entries<string>(functions)) {
        const get = () => {
          const [parameters, result, failure] = prototype.split(/[:!]/) as [string, string, string?];
          if (failure) this.failures.set(name, Number(failure));
          // A full path, so that no file of that name in the program's folder is taken for it.
          loaded ??= this.koffi.load(`${process.env.SystemRoot ?? "C:\\Windows"}\\System32\\${library}.dll`);
          const value = loaded.func(
            name,
            TYPES[result],
            Array.from(parameters, (type) => TYPES[type === "s" ? "p" : type]),
          );
          return Object.defineProperty(this.c, name, { value })[name as Win32Function];
        };
        Object.defineProperty(this.c, name, { get, configurable: true });
      }
    }
    // Binding it after a failure could change what it answers.
    this.c.GetLastError();
  }

  /** Throws if the function gives what its prototype calls a failure. */
  call(name: Win32Function, ...args: Win32Argument[]): number {
    const result = this.c[name](...args.map(toC));
    if (result === this.failures.get(name)) throw this.error();
    return result;
  }

  error(number = this.c.GetLastError()): Win32Error {
    return new Win32Error(number, this.messageOf(number));
  }

  messageOf(number: number): string | null {
    let message = this.messages.get(number);
    if (message === undefined) {
      const buffer = new Uint8Array(2 * MESSAGE_CAPACITY);
      this.c.FormatMessageW(MESSAGE_FLAGS, null, number, 0, buffer, MESSAGE_CAPACITY, null);
      this.messages.set(number, (message = wideText(buffer).trimEnd() || null));
    }
    return message;
  }

  /** Windows uses a handle's value again at once, when a thread that was waiting may still hold it. These come round late. */
  newNumber(): number {
    if (this.lastNumber === Numbers.end) this.lastNumber = Numbers.first;
    return this.lastNumber++;
  }

  /** Calls back once, from the event loop, when an object is signalled. The result cancels that, and must come before closing it. */
  whenSignalled(handle: number, callback: () => void): () => void {
    const { koffi } = this;
    this.onSignalled ??= koffi.register(
      (id: number) => this.endWait(id)?.(),
      koffi.pointer(koffi.proto("void", ["int64", "uint8"])),
    );
    const id = ++this.lastWait;
    const registration = new BigInt64Array(1);
    this.call(
      "RegisterWaitForSingleObject",
      registration,
      handle,
      this.onSignalled,
      id,
      WAIT_FOR_EVER,
      EXECUTE_ONLY_ONCE,
    );
    this.waits.set(id, { registration: registration[0], callback });
    return () => void this.endWait(id);
  }

  private endWait(id: number): (() => void) | undefined {
    const wait = this.waits.get(id);
    if (this.waits.delete(id)) this.c.UnregisterWait(wait!.registration);
    return wait?.callback;
  }

  /** The callback stays registered, as one of Windows' threads may be about to call it. */
  close(): void {
    for (const id of this.waits.keys()) this.endWait(id);
  }
}

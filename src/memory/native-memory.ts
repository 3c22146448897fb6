import { javaLang } from "../control/java-error.js";
import type { ForeignCode } from "../host/foreign-code.js";
import { KB, OWN_MEMORY_END, WINDOW_SHIFT } from "./address-map.js";
import { AddressGlobals } from "./globals.js";
import type { Memory } from "./memory.js";

export const WINDOW_BYTES = 2 ** WINDOW_SHIFT;
/** A window reaches this far into the next, so that a value never lies across two. */
const WINDOW_OVERLAP = 8;
/** No process has memory outside of these. */
const FIRST_ADDRESS = 4 * KB;
const ADDRESS_LIMIT = 2 ** 48;

export const memoryFault = () => javaLang("InternalError", "a fault occurred in an unsafe memory access operation");

/** A part of the process's address space, whether or not anything is mapped there. */
export class Window {
  readonly view: DataView;
  readonly longs: BigInt64Array;

  constructor(
    readonly start: number,
    readonly buffer: ArrayBuffer,
  ) {
    this.view = new DataView(buffer);
    this.longs = new BigInt64Array(buffer);
  }
}

/**
 * Memory by the addresses that Java holds as `long`s, which are the process's own. What Java allocates lies in the linear
 * memory, at `base` and above. Any other address is *foreign*, and only the host can reach it.
 */
export class NativeMemory {
  private knownBase: number | undefined;
  private readonly windows = new Map<number, Window | null>();

  constructor(
    private readonly memory: Memory,
    private readonly host: Pick<ForeignCode, "addressOf" | "view">,
  ) {}

  /** The linear memory's address. It is looked for when the first address is handed out; until then, it counts as 0. */
  get base(): number {
    if (this.knownBase === undefined) {
      this.knownBase = this.host.addressOf(this.memory.buffer);
      this.memory.view.setBigInt64(AddressGlobals.memoryBase, BigInt(this.knownBase), true);
    }
    return this.knownBase;
  }

  /** For an offset into the linear memory. Null stays null. */
  addressOf(offset: number): number {
    return offset === 0 ? 0 : this.base + offset;
  }

  /** The other way. Negative for a range that is foreign. */
  offsetOf(address: number, length = 1): number {
    const offset = address - this.base;
    return offset + length <= OWN_MEMORY_END ? offset : -1;
  }

  /** A live view. It throws if the host refuses the range. */
  bytes(address: number, length: number): Uint8Array {
    if (length === 0) return new Uint8Array(0);
    const offset = this.offsetOf(address, length);
    if (offset >= 0) return this.memory.bytes(offset, length);
    const window = this.windowAt(address);
    if (!window) throw memoryFault();
    const start = address - window.start;
    return start + length <= window.buffer.byteLength
      ? new Uint8Array(window.buffer, start, length)
      : new Uint8Array(this.host.view(address, length)!);
  }

  /** Null if the host refuses the address. */
  windowAt(address: number): Window | null {
    if (address < FIRST_ADDRESS || address >= ADDRESS_LIMIT) return null;
    const index = Math.floor(address / WINDOW_BYTES);
    let window = this.windows.get(index);
    if (window === undefined) {
      const start = Math.max(index * WINDOW_BYTES, FIRST_ADDRESS);
      const buffer = this.host.view(start, (index + 1) * WINDOW_BYTES + WINDOW_OVERLAP - start);
      this.windows.set(index, (window = buffer && new Window(start, buffer)));
    }
    return window;
  }
}

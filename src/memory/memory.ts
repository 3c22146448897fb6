import { CARD_DIRTY, CARD_SHIFT, CARD_TABLE, MEMORY_END, SMALL_MEMORY_END, WASM_PAGE } from "./address-map.js";

export type AddressRange = readonly [start: number, end: number];

/** Offers the whole pages of a range to the system. Their contents are undefined afterwards. */
export type ReleasePages = (start: number, end: number) => void;

export class NoAddressSpace extends RangeError {}

function reserve(size = MEMORY_END): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory({ initial: size / WASM_PAGE, maximum: size / WASM_PAGE });
  } catch (cause) {
    if (size > SMALL_MEMORY_END) return reserve(SMALL_MEMORY_END);
    throw new NoAddressSpace("Could not reserve the 4 GB of addresses that the VM's memory takes.", { cause });
  }
}

/** The machine's linear memory. It never grows, so these views never detach. Index them with `>>>`: addresses pass 2 GiB. */
export class Memory {
  readonly buffer: ArrayBuffer;
  readonly u8: Uint8Array<ArrayBuffer>;
  readonly u16: Uint16Array<ArrayBuffer>;
  readonly i32: Int32Array<ArrayBuffer>;
  readonly u32: Uint32Array<ArrayBuffer>;
  /** For values that may be unaligned, such as a `long` in a frame. Always pass `true`: Wasm is little-endian. */
  readonly view: DataView<ArrayBuffer>;

  /** One that is given must be untouched, and `MEMORY_END` bytes long. */
  constructor(readonly wasm = reserve()) {
    const buffer = (this.buffer = wasm.buffer);
    this.u8 = new Uint8Array(buffer);
    this.u16 = new Uint16Array(buffer);
    this.i32 = new Int32Array(buffer);
    this.u32 = new Uint32Array(buffer);
    this.view = new DataView(buffer);
  }

  word(address: number): number {
    return this.u32[address >>> 2];
  }

  int(address: number): number {
    return this.i32[address >>> 2];
  }

  setWord(address: number, value: number): void {
    this.i32[address >>> 2] = value;
  }

  /** Stores a reference through the write barrier. */
  setReference(slot: number, reference: number): void {
    this.i32[slot >>> 2] = reference;
    this.u8[CARD_TABLE + (slot >>> CARD_SHIFT)] = CARD_DIRTY;
  }

  /** The write barrier for references that were copied in bulk. */
  dirtyCards(start: number, length: number): void {
    this.u8.fill(CARD_DIRTY, CARD_TABLE + (start >>> CARD_SHIFT), CARD_TABLE + ((start + length) >>> CARD_SHIFT) + 1);
  }

  /** A live view, not a copy. */
  bytes(address: number, length: number): Uint8Array {
    return new Uint8Array(this.buffer, address, length);
  }
}

import type { Descriptor } from "../../host/descriptor.js";
import { MB } from "../../memory/address-map.js";
import type { Memory } from "../../memory/memory.js";
import { WORD } from "../../memory/record.js";

/** The records at the top level of an HPROF file. */
export const HprofRecord = {
  string: 0x01,
  loadClass: 0x02,
  frame: 0x04,
  trace: 0x05,
  heapSegment: 0x1c,
  heapEnd: 0x2c,
} as const;

const FORMAT = "JAVA PROFILE 1.0.2\0";
const BUFFER_BYTES = 1 * MB;
/** A tag, a time and a length. */
const RECORD_HEADER_BYTES = 9;

/** Streams an HPROF file, which is big-endian, through one buffer. An id is a word: an object's is its address. */
export class HprofWriter {
  private readonly bytes = new Uint8Array(BUFFER_BYTES);
  private readonly view = new DataView(this.bytes.buffer);
  private at = 0;
  private flushed = 0;
  /** Where in the buffer the contents of a segment that is still growing start, or -1. */
  private segment = -1;
  private readonly strings = new Map<string, number>();

  constructor(
    private readonly file: Descriptor,
    private readonly memory: Memory,
    epochMs: number,
  ) {
    for (const byte of new TextEncoder().encode(FORMAT)) this.u1(byte);
    this.u4(WORD, epochMs / 2 ** 32, epochMs % 2 ** 32);
  }

  u1(value: number): void {
    this.reserve(1);
    this.bytes[this.at++] = value;
  }

  u2(value: number): void {
    this.reserve(2);
    this.view.setUint16(this.at, value);
    this.at += 2;
  }

  u4(...values: number[]): void {
    for (const value of values) {
      this.reserve(4);
      this.view.setUint32(this.at, value);
      this.at += 4;
    }
  }

  /** Copies `count` values of `size` bytes from the VM's memory. */
  values(address: number, size: number, count: number): void {
    const { bytes } = this;
    const { u8 } = this.memory;
    for (const end = address + size * count; address < end;) {
      this.reserve(size);
      const length = Math.min(end - address, (BUFFER_BYTES - this.at) & -size);
      const { at } = this;
      if (size === 1 && length > 64) bytes.set(u8.subarray(address, address + length), at);
      else for (let offset = 0; offset < length; offset++) bytes[at + offset] = u8[address + (offset ^ (size - 1))];
      this.at += length;
      address += length;
    }
  }

  record(tag: number, length: number): void {
    this.endSegment();
    this.u1(tag);
    this.u4(0, length);
  }

  /** A text's id. The first use writes a record, and so must come between records. */
  string(text: string): number {
    let id = this.strings.get(text);
    if (id !== undefined) return id;
    this.strings.set(text, (id = this.strings.size + 1));
    const encoded = new TextEncoder().encode(text);
    this.record(HprofRecord.string, WORD + encoded.length);
    this.u4(id);
    for (const byte of encoded) this.u1(byte);
    return id;
  }

  /** Starts a record of the heap, with `length` bytes after its tag. Small ones share a segment, which fits the buffer. */
  heapRecord(tag: number, length: number): void {
    const size = 1 + length;
    if (this.segment < 0 || this.at + size > BUFFER_BYTES) {
      this.endSegment();
      this.flush();
      this.record(HprofRecord.heapSegment, size);
      if (RECORD_HEADER_BYTES + size <= BUFFER_BYTES) this.segment = this.at;
    }
    this.u1(tag);
  }

  /** Gives the file's size. */
  finish(): number {
    this.record(HprofRecord.heapEnd, 0);
    this.flush();
    return this.flushed;
  }

  private endSegment(): void {
    if (this.segment >= 0) this.view.setUint32(this.segment - 4, this.at - this.segment);
    this.segment = -1;
  }

  private reserve(size: number): void {
    if (this.at + size > BUFFER_BYTES) this.flush();
  }

  private flush(): void {
    for (let done = 0; done < this.at;) done += this.file.write(this.bytes.subarray(done, this.at));
    this.flushed += this.at;
    this.at = 0;
  }
}

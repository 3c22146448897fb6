import { javaLang, type JavaError } from "../control/java-error.js";

export function formatError(message: string): JavaError {
  return javaLang("ClassFormatError", message);
}

/** A cursor over a class file's big-endian items. Reading past the end is a `ClassFormatError`. */
export class ByteReader {
  constructor(
    readonly bytes: Uint8Array,
    public position = 0,
  ) {}

  /** Fails unless `length` more bytes follow. */
  need(length: number): void {
    this.position = this.skip(length);
  }

  /** Steps over `length` bytes and returns where they start. */
  skip(length: number): number {
    const start = this.position;
    if (start + length > this.bytes.length) throw formatError("Truncated class file");
    this.position = start + length;
    return start;
  }

  u1(): number {
    return this.bytes[this.skip(1)];
  }

  u2(): number {
    const at = this.skip(2);
    return (this.bytes[at] << 8) | this.bytes[at + 1];
  }

  u4(): number {
    return this.u2() * 0x10000 + this.u2();
  }

  /** Reads a two-byte count, then that many items. */
  table<Item>(readItem: (reader: ByteReader) => Item): Item[] {
    const items: Item[] = [];
    for (let count = this.u2(); count > 0; count--) items.push(readItem(this));
    return items;
  }

  u2Table(): number[] {
    return this.table((reader) => reader.u2());
  }
}

/** Reads back the LEB128 numbers that a `ByteWriter` wrote. */
export class NumberReader {
  constructor(
    private readonly bytes: Uint8Array,
    public at = 0,
  ) {}

  get isAtEnd(): boolean {
    return this.at === this.bytes.length;
  }

  /** Gives the 32 bits as a signed number, so that any `int` can be written with `ByteWriter.unsigned`. */
  next(): number {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.bytes[this.at++];
      value |= (byte & 0x7f) << shift;
      if (!(byte & 0x80)) return value;
    }
  }

  /** A count, then that many items. */
  vector<Item>(read: () => Item): Item[] {
    const items: Item[] = [];
    for (let count = this.next(); count > 0; count--) items.push(read());
    return items;
  }

  /** A count, then that many bytes. The result is a view. */
  sized(): Uint8Array {
    const length = this.next();
    return this.bytes.subarray(this.at, (this.at += length));
  }
}

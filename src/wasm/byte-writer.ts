export const PLACEHOLDER_BYTES = 3;

/** A growing buffer with Wasm's encodings of numbers. */
export class ByteWriter {
  length = 0;
  private buffer: Uint8Array<ArrayBuffer>;

  constructor(capacity = 64) {
    this.buffer = new Uint8Array(capacity);
  }

  get bytes(): Uint8Array<ArrayBuffer> {
    return this.buffer.subarray(0, this.length);
  }

  byte(value: number): void {
    if (this.length === this.buffer.length) this.reserve(1);
    this.buffer[this.length++] = value;
  }

  append(bytes: ArrayLike<number>): void {
    this.reserve(bytes.length);
    this.buffer.set(bytes, this.length);
    this.length += bytes.length;
  }

  /** For short stretches, which a loop copies faster than a view can be made. */
  appendPart(bytes: Uint8Array, start: number, end: number): void {
    this.reserve(end - start);
    const { buffer } = this;
    let { length } = this;
    while (start < end) buffer[length++] = bytes[start++];
    this.length = length;
  }

  /** The bytes' length, then they. */
  appendSized(bytes: Uint8Array): void {
    this.unsigned(bytes.length);
    this.append(bytes);
  }

  /** LEB128. */
  unsigned(value: number): void {
    for (; value >>> 7 !== 0; value >>>= 7) this.byte((value & 0x7f) | 0x80);
    this.byte(value);
  }

  signed(value: number): void {
    for (value |= 0; value < -0x40 || value >= 0x40; value >>= 7) this.byte((value & 0x7f) | 0x80);
    this.byte(value & 0x7f);
  }

  signed64(value: bigint): void {
    for (; value < -0x40n || value >= 0x40n; value >>= 7n) this.byte(Number(value & 0x7fn) | 0x80);
    this.byte(Number(value & 0x7fn));
  }

  /** Leaves room for a number below 2^21 that is not known yet, and returns where to `patch` it in. */
  placeholder(): number {
    for (let i = 0; i < PLACEHOLDER_BYTES; i++) this.byte(0);
    return this.length - PLACEHOLDER_BYTES;
  }

  patch(at: number, value: number): void {
    this.buffer[at] = (value & 0x7f) | 0x80;
    this.buffer[at + 1] = ((value >>> 7) & 0x7f) | 0x80;
    this.buffer[at + 2] = value >>> 14;
  }

  /** Writes the length of what `content` writes, then that. */
  sized(content: () => void): void {
    const at = this.placeholder();
    content();
    this.patch(at, this.length - at - PLACEHOLDER_BYTES);
  }

  vector<Item>(items: readonly Item[], write: (item: Item, index: number) => void): void {
    this.unsigned(items.length);
    items.forEach(write);
  }

  /** Names are for people reading a profile, so what is not ASCII becomes `?`. */
  name(text: string): void {
    this.unsigned(text.length);
    for (let i = 0; i < text.length; i++) this.byte(text.charCodeAt(i) < 0x80 ? text.charCodeAt(i) : 0x3f);
  }

  private reserve(more: number): void {
    if (this.length + more <= this.buffer.length) return;
    const larger = new Uint8Array(4 * this.buffer.length + more);
    larger.set(this.buffer);
    this.buffer = larger;
  }
}

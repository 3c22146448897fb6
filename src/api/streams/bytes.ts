export const toBytes = (data: string | Uint8Array): Uint8Array =>
  typeof data === "string" ? new TextEncoder().encode(data) : data;

/** Gathers many small writes in one buffer. */
export class ByteQueue {
  length = 0;
  private buffer = new Uint8Array(0);

  get contents(): Uint8Array {
    return this.buffer.subarray(0, this.length);
  }

  add(bytes: Uint8Array): void {
    if (this.length + bytes.length > this.buffer.length) {
      const { contents } = this;
      this.buffer = new Uint8Array(Math.max(this.length + bytes.length, 2 * this.length));
      this.buffer.set(contents);
    }
    this.buffer.set(bytes, this.length);
    this.length += bytes.length;
  }

  /** Empties it. */
  take(): Uint8Array {
    const { contents } = this;
    [this.buffer, this.length] = [new Uint8Array(0), 0];
    return contents;
  }
}

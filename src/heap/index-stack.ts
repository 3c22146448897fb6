const INITIAL_CAPACITY = 4096;
const RETAINED_CAPACITY = 256 * INITIAL_CAPACITY;

/** A tracer's list of work, which is how it follows chains of any length without recursion. */
export class IndexStack {
  private items = new Int32Array(INITIAL_CAPACITY);
  private depth = 0;

  get isEmpty(): boolean {
    return this.depth === 0;
  }

  push(index: number): void {
    if (this.depth === this.items.length) this.grow();
    this.items[this.depth++] = index;
  }

  pop(): number {
    return this.items[--this.depth];
  }

  /** Gives back the memory that a huge array made an emptied stack take. */
  trim(): void {
    if (this.items.length > RETAINED_CAPACITY) this.items = new Int32Array(INITIAL_CAPACITY);
  }

  private grow(): void {
    const larger = new Int32Array(2 * this.items.length);
    larger.set(this.items);
    this.items = larger;
  }
}

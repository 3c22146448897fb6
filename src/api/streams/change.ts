/** Something that happens again and again, and that any number may wait for. */
export class Change {
  private promise: Promise<void> | null = null;
  private resolve = () => {};

  get next(): Promise<void> {
    return (this.promise ??= new Promise((resolve) => (this.resolve = resolve)));
  }

  announce(): void {
    if (this.promise) this.resolve();
    this.promise = null;
  }
}

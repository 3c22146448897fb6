/** Tells what differs from the stop before. Whatever may be marked is noted under a key, at each stop. */
export class Changes {
  private readonly now = new Map<string, string>();

  constructor(readonly before: ReadonlyMap<string, string> = new Map()) {}

  next(): Changes {
    return new Changes(this.now);
  }

  /** A key that was not noted before may be new, or may only have been out of sight. */
  note(key: string, value: string, isNewIfUnknown = false): boolean {
    this.now.set(key, value);
    return this.before.has(key) ? this.before.get(key) !== value : isNewIfUnknown;
  }
}

/** Tells what differs from the stop before. Whatever may be marked is noted under a key, at each stop. */
export class Changes {
  private readonly now = new Map<string, string>();

  constructor(private readonly before: ReadonlyMap<string, string> = new Map()) {}

  next(): Changes {
    return new Changes(this.now);
  }

  /** A key that is new counts as changed if `owner`, such as its frame, was noted before. */
  note(key: string, value: string, owner?: string): boolean {
    this.now.set(key, value);
    return this.before.has(key) ? this.before.get(key) !== value : owner !== undefined && this.before.has(owner);
  }
}

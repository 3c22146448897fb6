import type { Forward } from "../heap/roots.js";

/** The values of `jobjectRefType`. A `jobject` is a table's index, times four, plus one of these; null is 0. */
export const ReferenceKind = { invalid: 0, local: 1, global: 2, weak: 3 } as const;

/** Addresses of objects, by index. Freed indices are used again, except those of outer frames. */
export class ReferenceTable {
  readonly addresses: number[] = [];
  private frames = [{ start: 0, free: [] as number[] }];

  get depth(): number {
    return this.frames.length;
  }

  add(address: number): number {
    const index = this.frames.at(-1)!.free.pop() ?? this.addresses.length;
    this.addresses[index] = address;
    return index;
  }

  remove(index: number): void {
    if (index >= this.addresses.length || this.addresses[index] === FREE) return;
    this.addresses[index] = FREE;
    this.frames.findLast(({ start }) => start <= index)!.free.push(index);
  }

  pushFrame(): void {
    this.frames.push({ start: this.addresses.length, free: [] });
  }

  popFramesTo(depth: number): void {
    while (this.frames.length > depth) this.addresses.length = this.frames.pop()!.start;
  }

  update(forward: Forward): void {
    const { addresses } = this;
    for (let index = 0; index < addresses.length; index++) {
      if (addresses[index] > 0) addresses[index] = forward(addresses[index]);
    }
  }
}

/** Unlike a cleared weak reference's 0, this marks an index that C has given back. */
const FREE = -1;

/** The references that C holds. */
export class References {
  readonly globals = new ReferenceTable();
  readonly weaks = new ReferenceTable();

  /** `locals` gives those of the running thread. */
  constructor(private readonly locals: () => ReferenceTable) {}

  create(kind: number, address: number): number {
    return address === 0 ? 0 : this.tableOf(kind).add(address) * 4 + kind;
  }

  delete(kind: number, reference: number): void {
    if (reference % 4 === kind) this.tableOf(kind).remove(reference >>> 2);
  }

  kindOf(reference: number): number {
    return this.entryOf(reference) === FREE ? ReferenceKind.invalid : reference % 4;
  }

  /** The object's address, or 0. A reference that has been deleted counts as null. */
  resolve(reference: number): number {
    return Math.max(this.entryOf(reference), 0);
  }

  private tableOf(kind: number): ReferenceTable {
    return kind === ReferenceKind.local ? this.locals() : kind === ReferenceKind.global ? this.globals : this.weaks;
  }

  private entryOf(reference: number): number {
    const kind = reference % 4;
    return kind > 0 ? (this.tableOf(kind).addresses[Math.floor(reference / 4)] ?? FREE) : FREE;
  }
}

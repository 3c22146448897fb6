import type { Forward } from "../heap/roots.js";
import type { NativeEnv } from "../natives/env.js";

interface Known {
  address: number;
  /** How many reasons there are to keep it alive, and the root slot that does so. */
  pins: number;
  slot: number;
}

/** Numbers objects for a debugger, and follows them through collections. An id keeps its object alive only while pinned. */
export class ObjectIds {
  private readonly byId = new Map<number, Known>();
  /** Made again after each collection. */
  private byAddress: Map<number, number> | null = null;
  private readonly freeSlots: number[] = [];
  private lastId = 0;

  constructor(private readonly env: NativeEnv) {
    env.subscribe({ objectsMove: (forward) => this.follow(forward) });
  }

  /** Null has 0. */
  idOf(address: number): number {
    if (address === 0) return 0;
    this.byAddress ??= new Map(Array.from(this.byId, ([id, known]) => [known.address, id]));
    let id = this.byAddress.get(address);
    if (id === undefined) {
      this.byAddress.set(address, (id = ++this.lastId));
      this.byId.set(id, { address, pins: 0, slot: 0 });
    }
    return id;
  }

  /** 0 if the object has died. */
  addressOf(id: number): number {
    return this.byId.get(id)?.address ?? 0;
  }

  /** `by` is 1 or -1. */
  pin(id: number, by: number): void {
    const known = this.byId.get(id);
    if (!known) return;
    known.pins = Math.max(known.pins + by, 0);
    known.slot ||= this.freeSlots.pop() ?? this.env.area.bootLoader.arena.allocateRoot();
    this.env.memory.setWord(known.slot, known.pins > 0 ? known.address : 0);
    if (known.pins > 0) return;
    this.freeSlots.push(known.slot);
    known.slot = 0;
  }

  forgetAll(): void {
    for (const id of this.byId.keys()) this.pin(id, -Infinity);
    this.byId.clear();
    this.byAddress = null;
  }

  private follow(forward: Forward): void {
    this.byAddress = null;
    for (const [id, known] of this.byId) if ((known.address = forward(known.address)) === 0) this.byId.delete(id);
  }
}

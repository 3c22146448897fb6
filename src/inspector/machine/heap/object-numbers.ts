import { objectSize } from "../../../heap/objects.js";
import type { Forward } from "../../../heap/roots.js";
import type { Space } from "../../../heap/spaces.js";
import { ObjectHeader } from "../../../memory/object-layout.js";
import type { Vm } from "../../../vm/vm.js";
import type { ObjectId } from "../../view.js";
import { isProgramClass } from "../program-code.js";
import { ObjectTable } from "./object-table.js";

/** In the low bit of an entry: the program's own code made the object, or its class is the program's. */
const OWN = 1;
/** How many of the latest such objects are remembered, dead or alive. */
const RECENT = 64;

/**
 * Numbers the instances of each class in the order of their making, and follows them as they move. The objects that were
 * there before the program count downwards. Objects have no room for this, and their hashes must not change.
 */
export class ObjectNumbers {
  recent: number[] = [];
  private readonly table = new ObjectTable();
  private readonly classes = new Map<number, { early: number; made: number; isOwn: boolean }>();
  private readonly numberedTo = new Map<Space, number>();
  private isEarly = true;

  constructor(private readonly vm: Vm) {}

  programBegins(): void {
    this.catchUp();
    this.isEarly = false;
  }

  /** Numbers what has been made since the last call. A replay must call it at the same points. */
  catchUp(): void {
    const { memory, heap } = this.vm;
    for (const space of [heap.spaces.old, heap.spaces.eden]) {
      const { top } = space;
      for (let object = this.numberedTo.get(space) ?? space.start; object < top; object += objectSize(memory, object))
        this.number(object);
      this.numberedTo.set(space, top);
    }
  }

  markAsProgram(object: number): void {
    this.catchUp();
    const entry = this.table.get(object);
    if (entry <= 0 || entry & OWN) return;
    this.table.set(object, entry | OWN);
    this.remember(object);
  }

  /** 1 for the first instance of its class that was made while the program ran; negative for one made before. */
  numberOf(object: number): number {
    return this.table.get(object) >> 1;
  }

  idOf(object: number): ObjectId {
    return `${this.vm.memory.word(object + ObjectHeader.class)}#${this.numberOf(object)}`;
  }

  /** The object's address, or 0. */
  find(id: ObjectId): number {
    const [type, number] = id.split("#").map(Number);
    let found = 0;
    for (const { start, top } of this.vm.heap.spaces.occupied) {
      this.table.forEachIn(start, top, (object, entry) => {
        if (entry >> 1 === number && this.vm.memory.word(object + ObjectHeader.class) === type) found = object;
      });
    }
    return found;
  }

  /** In the order in which a full collection packs them, so that no entry lands on one that has yet to move. */
  move(forward: Forward, isMinor: boolean): void {
    const { table } = this;
    const { occupied, old } = this.vm.heap.spaces;
    for (const { start, top } of occupied.filter((space) => !isMinor || space !== old)) {
      table.forEachIn(start, top, (object, entry) => {
        const place = forward(object);
        table.set(object, 0);
        if (place !== 0) table.set(place, entry);
      });
    }
    this.recent = this.recent.map(forward).filter((object) => object !== 0);
  }

  collectionEnded(): void {
    const { old, eden } = this.vm.heap.spaces;
    for (const space of [old, eden]) this.numberedTo.set(space, space.top);
  }

  private number(object: number): void {
    const type = this.vm.memory.word(object + ObjectHeader.class);
    let counts = this.classes.get(type);
    if (!counts) this.classes.set(type, (counts = { early: 0, made: 0, isOwn: false }));
    if (this.isEarly) return this.table.set(object, --counts.early << 1);
    if (counts.made === 0) counts.isOwn = isProgramClass(this.vm.area.classAt(type));
    this.table.set(object, (++counts.made << 1) | (counts.isOwn ? OWN : 0));
    if (counts.isOwn) this.remember(object);
  }

  private remember(object: number): void {
    if (this.recent.push(object) > 2 * RECENT) this.recent = this.recent.slice(-RECENT);
  }
}

import { ClassRecord, ObjectKind } from "../../../memory/metadata-layout.js";
import { ObjectHeader } from "../../../memory/object-layout.js";
import type { Vm } from "../../../vm/vm.js";
import type { Reach } from "../../view.js";
import { ObjectTable } from "./object-table.js";
import { type Root, someReference } from "./references.js";

const { softReference, weakReference, finalReference, phantomReference } = ObjectKind;

/** From the strongest down: the kinds of `Reference` through which each reach leads. A finalizer keeps all that it can see. */
const REACHES: readonly (readonly [Reach, readonly number[]])[] = [
  ["strong", []],
  ["soft", [softReference]],
  ["finalizer", [softReference, finalReference]],
  ["weak", [softReference, weakReference]],
];

/** Finds the reachable objects, breadth first, so that each has a shortest path from a root of the earliest group. */
export class Trace {
  /** The object that led to each one, with the index in `REACHES` in its low bits. A root leads to its own. */
  private readonly parents = new ObjectTable();

  constructor(
    { memory, area }: Vm,
    private readonly groups: readonly (readonly Root[])[],
  ) {
    const { parents } = this;
    const referent = area.bootClass("java/lang/ref/Reference").field("referent").offset;
    const kindOf = (object: number) => memory.word(memory.word(object + ObjectHeader.class) + ClassRecord.kind);
    const queue: number[] = [];
    const references: number[] = [];
    let [parent, level] = [0, 0];
    const reach = (object: number): void => {
      if (object === 0 || parents.get(object) !== 0) return;
      parents.set(object, (parent || object) | level);
      queue.push(object);
    };
    const drain = (): void => {
      for (let next = 0; next < queue.length; next++) {
        someReference(memory, (parent = queue[next]), reach);
        const kind = kindOf(parent);
        if (kind < softReference) continue;
        if (REACHES[level][0] === "finalizer" || REACHES[level][1].includes(kind))
          reach(memory.word(parent + referent));
        else if (kind !== phantomReference) references.push(parent);
      }
      parent = queue.length = 0;
    };
    for (const roots of groups) {
      for (const { object } of roots) reach(object);
      drain();
    }
    for (level = 1; level < REACHES.length; level++) {
      for (parent of references) if (REACHES[level][1].includes(kindOf(parent))) reach(memory.word(parent + referent));
      drain();
    }
  }

  reachOf(object: number): Reach {
    const entry = this.parents.get(object);
    return entry === 0 ? "none" : REACHES[entry & 3][0];
  }

  /** The objects from the root's own to this one, which must be reachable. */
  pathTo(object: number): { root: Root; objects: number[] } {
    const objects = [object];
    for (let parent; (parent = (this.parents.get(object) & ~3) >>> 0) !== object; object = parent) objects.push(parent);
    return { root: this.groups.flat().find((root) => root.object === object)!, objects: objects.reverse() };
  }
}

import type { Memory } from "../../../memory/memory.js";
import { ObjectTable } from "./object-table.js";
import { type Root, someReference } from "./references.js";

/** Finds the strongly reachable objects, breadth first, so that each has a shortest path from a root of the earliest group. */
export class Trace {
  /** The object that led to each one. A root leads to its own. */
  private readonly parents = new ObjectTable();

  constructor(
    memory: Memory,
    private readonly groups: readonly (readonly Root[])[],
  ) {
    const { parents } = this;
    const queue: number[] = [];
    let parent = 0;
    const reach = (object: number): void => {
      if (parents.get(object) !== 0) return;
      parents.set(object, parent || object);
      queue.push(object);
    };
    for (const roots of groups) {
      parent = queue.length = 0;
      for (const { object } of roots) reach(object);
      for (let next = 0; next < queue.length; next++) someReference(memory, (parent = queue[next]), reach);
    }
  }

  reaches(object: number): boolean {
    return this.parents.get(object) !== 0;
  }

  /** The objects from the root's own to this one, which must be reachable. */
  pathTo(object: number): { root: Root; objects: number[] } {
    const objects = [object];
    for (let parent; (parent = this.parents.get(object) >>> 0) !== object; object = parent) objects.push(parent);
    return { root: this.groups.flat().find((root) => root.object === object)!, objects: objects.reverse() };
  }
}

import { type Node, type NodeOf, Region } from "./node.js";

/** A helper is one that writes elements. */
type Entry = NodeOf<"load"> | NodeOf<"store"> | NodeOf<"allocate"> | NodeOf<"helper">;

/**
 * What is known of fields and elements on one path: the loads, stores and allocations since the last call, newest first.
 * Paths that fork share the older part. Null means that nothing is known.
 */
export type MemoryLog = {
  readonly node: Entry;
  /** A store that happened on only some of the paths that met. */
  readonly isUncertain: boolean;
  readonly older: MemoryLog;
  readonly length: number;
} | null;

/** How far back a load looks. */
const REACH = 64;

export function record(older: MemoryLog, node: Entry, isUncertain = false): MemoryLog {
  return { node, isUncertain, older, length: (older?.length ?? 0) + 1 };
}

/** The value that a load is known to give, or `"default"` if it reads a part of a new object that nothing has written. */
export function recall(
  log: MemoryLog,
  region: number,
  base: Node,
  index: Node | undefined,
  offset: number,
): Node | "default" | null {
  for (let entry = log, steps = 0; entry && steps < REACH; entry = entry.older, steps++) {
    const { node } = entry;
    if (node.kind === "allocate") {
      if (node === base) return "default";
      continue;
    }
    if (node.kind === "helper") {
      if (region < Region.firstField) return null;
      continue;
    }
    if (node.data.region !== region) continue;
    const isStore = node.kind === "store";
    const otherBase = node.inputs[isStore ? 1 : 0];
    const otherIndex = node.inputs.at(isStore ? 2 : 1);
    if (otherBase === base && otherIndex === index && node.data.offset === offset) {
      if (!isStore) return node;
      // A field's value was narrowed before it was stored; an element's was not.
      const isWhole = node.data.storage.shift >= 2 || region >= Region.firstField;
      return isWhole && !entry.isUncertain ? node.inputs[0] : null;
    }
    const isElsewhere =
      (otherIndex === index && node.data.offset !== offset) ||
      isNewerObject(base, otherBase) ||
      isNewerObject(otherBase, base);
    if (isStore && !isElsewhere) return null;
  }
  return null;
}

/** No call has come since the object was allocated, so no collection has either. */
export function isStillInEden(log: MemoryLog, object: Node): boolean {
  if (object.kind !== "allocate") return false;
  for (let entry = log; entry; entry = entry.older) if (entry.node === object) return true;
  return false;
}

/** A value that was computed before an object was allocated cannot be that object. */
function isNewerObject(object: Node, other: Node): boolean {
  return object.kind === "allocate" && other.id < object.id;
}

/** What both paths knew before they forked still holds, unless one of them has stored to it. */
export function mergeLogs(one: MemoryLog, other: MemoryLog): MemoryLog {
  const stores: Entry[] = [];
  while (one !== other) {
    if (!one || !other) return null;
    if (one.length < other.length) [one, other] = [other, one];
    if (one.node.kind === "store" || one.node.kind === "helper") stores.push(one.node);
    one = one.older;
  }
  return one && stores.reduce<MemoryLog>((log, store) => record(log, store, true), one);
}

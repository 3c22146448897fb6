import { ClassRecord, LOOKUP_MULTIPLIER, LOOKUP_SHIFT, LookupEntry } from "../../memory/metadata-layout.js";
import type { JavaClass } from "../java-class.js";

/**
 * Each class has an open-addressed hash table that answers in constant time what its display and vtable cannot:
 * which method an interface method selects, and whether a type is a supertype. Generated code probes it,
 * and the runtime adds the answer on a miss. It is never more than a quarter full, so most keys are at their first place.
 */
const MAX_LOAD_INVERSE = 4;
const FIRST_CAPACITY = 4;

export function createLookup(type: JavaClass, capacity = FIRST_CAPACITY): void {
  type.setWord(ClassRecord.lookup, type.arena.allocate(capacity * LookupEntry.end));
  type.setWord(ClassRecord.lookupMask, (capacity - 1) * LookupEntry.end);
  type.setWord(ClassRecord.lookupCount, 0);
}

export function lookupHash(key: number): number {
  return Math.imul(key, LOOKUP_MULTIPLIER) >>> LOOKUP_SHIFT;
}

export function lookupEntries(type: JavaClass): [key: number, value: number][] {
  const { memory } = type.area;
  const table = type.word(ClassRecord.lookup);
  const entries: [number, number][] = [];
  for (let entry = table; entry <= table + type.word(ClassRecord.lookupMask); entry += LookupEntry.end) {
    const key = memory.word(entry + LookupEntry.key);
    if (key !== 0) entries.push([key, memory.word(entry + LookupEntry.value)]);
  }
  return entries;
}

export function addToLookup(type: JavaClass, key: number, value: number): void {
  const { memory } = type.area;
  const table = type.word(ClassRecord.lookup);
  const mask = type.word(ClassRecord.lookupMask);
  const capacity = mask / LookupEntry.end + 1;
  const count = type.word(ClassRecord.lookupCount) + 1;
  if (MAX_LOAD_INVERSE * count > capacity) {
    const entries = lookupEntries(type);
    createLookup(type, 2 * capacity);
    for (const [oldKey, oldValue] of entries) addToLookup(type, oldKey, oldValue);
    return addToLookup(type, key, value);
  }
  let offset = lookupHash(key) & mask;
  while (memory.word(table + offset + LookupEntry.key) !== 0) offset = (offset + LookupEntry.end) & mask;
  memory.setWord(table + offset + LookupEntry.key, key);
  memory.setWord(table + offset + LookupEntry.value, value);
  type.setWord(ClassRecord.lookupCount, count);
}

/** Forgets every answer. Keys may name unloaded classes, whose addresses will be used again. */
export function clearLookup(type: JavaClass): void {
  if (type.word(ClassRecord.lookupCount) === 0) return;
  const table = type.word(ClassRecord.lookup);
  type.area.memory.u8.fill(0, table, table + type.word(ClassRecord.lookupMask) + LookupEntry.end);
  type.setWord(ClassRecord.lookupCount, 0);
}

/**
 * Objects as the collectors see them. Their inner loops name a place by its *index*, the address divided by four:
 * it subscripts `memory.i32` directly, and is a small integer to V8 even where the address would need a heap number.
 */
import type { Memory } from "../memory/memory.js";
import { ClassRecord, ObjectKind } from "../memory/metadata-layout.js";
import { ArrayHeader, OBJECT_ALIGNMENT, ObjectHeader } from "../memory/object-layout.js";

export function toIndex(address: number): number {
  return address >>> 2;
}

export function toAddress(index: number): number {
  return (index << 2) >>> 0;
}

export function classOf(words: Int32Array, object: number): number {
  return toIndex(words[object + toIndex(ObjectHeader.class)]);
}

export function kindOf(words: Int32Array, type: number): number {
  return words[type + toIndex(ClassRecord.kind)];
}

/** The index of the count that precedes the offsets of a class's reference fields. */
export function referenceMapOf(words: Int32Array, type: number): number {
  return toIndex(words[type + toIndex(ClassRecord.referenceMap)]);
}

export function lengthOf(words: Int32Array, array: number): number {
  return words[array + toIndex(ArrayHeader.length)];
}

export function firstElementOf(array: number): number {
  return array + toIndex(ArrayHeader.end);
}

export function isArrayKind(kind: number): boolean {
  return kind === ObjectKind.referenceArray || kind === ObjectKind.primitiveArray;
}

export function isReferenceKind(kind: number): boolean {
  return kind >= ObjectKind.softReference;
}

export function sizeInWords(words: Int32Array, object: number, type: number): number {
  const kind = kindOf(words, type);
  if (!isArrayKind(kind)) {
    return toIndex(words[type + toIndex(ClassRecord.instanceSize)]);
  }
  const elementBytes = lengthOf(words, object) << words[type + toIndex(ClassRecord.elementShift)];
  return toIndex((ArrayHeader.end + elementBytes + OBJECT_ALIGNMENT - 1) & -OBJECT_ALIGNMENT);
}

/** Below this many words, a loop beats the call into V8's run time that `copyWithin` and `fill` make. */
const BULK_WORDS = 48;

/** Copies an even number of words. The ranges may overlap if `to` is the lower. */
export function copyWords(words: Int32Array, from: number, to: number, count: number): void {
  if (count >= BULK_WORDS) return void words.copyWithin(to, from, from + count);
  for (let i = 0; i < count; i += 2) {
    words[to + i] = words[from + i];
    words[to + i + 1] = words[from + i + 1];
  }
}

export function fillWords(words: Int32Array, value: number, start: number, end: number): void {
  if (end - start >= BULK_WORDS) return void words.fill(value, start, end);
  for (let index = start; index < end; index++) words[index] = value;
}

/** The bytes that an object takes, header and alignment included. */
export function objectSize(memory: Memory, address: number): number {
  const object = toIndex(address);
  return toAddress(sizeInWords(memory.i32, object, classOf(memory.i32, object)));
}

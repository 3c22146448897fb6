import { HeapGlobals } from "../../memory/globals.js";
import type { Memory } from "../../memory/memory.js";
import { HASH_INCREMENT, HASH_MULTIPLIER, Mark, ObjectHeader } from "../../memory/object-layout.js";

/** `System.identityHashCode`, for VM code. Generated code draws from the same sequence. */
export function identityHash(memory: Memory, object: number): number {
  const slot = object + ObjectHeader.mark;
  while (memory.word(slot) >>> Mark.hashShift === 0) {
    const seed = Math.imul(memory.int(HeapGlobals.hashSeed), HASH_MULTIPLIER) + HASH_INCREMENT;
    memory.setWord(HeapGlobals.hashSeed, seed);
    memory.setWord(slot, memory.int(slot) | ((seed >>> Mark.hashShift) << Mark.hashShift));
  }
  return memory.word(slot) >>> Mark.hashShift;
}

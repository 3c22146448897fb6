import type { MethodArea } from "../../classes/method-area.js";
import type { Handle } from "../../classes/objects/handle.js";
import { JavaError } from "../../control/java-error.js";
import { FRAME_HEADER_BYTES, FrameHeader, Link } from "../../memory/frame-layout.js";
import { Registers } from "../../memory/globals.js";
import { MethodRecord } from "../../memory/metadata-layout.js";
import { WORD } from "../../memory/record.js";
import type { LockStack } from "../../threads/lock-stack.js";
import { type Position, readSource } from "../../threads/stack-maps.js";
import type { Safepoint } from "./code-cache/stack-map-reader.js";

/**
 * Rewrites the compiled frame at `fp`, the top one of the running thread, as the interpreted frames of its safepoint.
 * Returns the stack's new top. If an object that the code did without does not fit in the heap, `outOfMemory` is called.
 */
export function unpackFrame(
  area: MethodArea,
  locks: LockStack,
  fp: number,
  safepoint: Safepoint,
  outOfMemory: () => void,
): number {
  const handleMark = area.objects.handles.length;
  const objects = safepoint.objects.length === 0 ? [] : allocateObjects(area, safepoint, outOfMemory);
  for (const { source, flags } of safepoint.locks) {
    const object = readSource(area.memory, fp, source, objects);
    if (object !== 0) locks.enterUncontended(object, flags);
  }
  const top = rewriteFrame(area, fp, safepoint, objects);
  area.objects.releaseHandles(handleMark);
  return top;
}

/** The same for a frame that has others above it, which `makeRoom` must move. It may throw an `OutOfMemoryError`. */
export function unpackBuriedFrame(area: MethodArea, fp: number, safepoint: Safepoint, makeRoom: () => void): void {
  rewriteFrame(
    area,
    fp,
    safepoint,
    safepoint.objects.map((virtual) => allocate(area, virtual)),
    makeRoom,
  );
}

function rewriteFrame(
  { memory }: MethodArea,
  fp: number,
  safepoint: Safepoint,
  objects: readonly Handle[],
  makeRoom?: () => void,
): number {
  const read = (source: number): number => readSource(memory, fp, source, objects);

  safepoint.objects.forEach(({ fields }, index) => {
    if (objects[index].isNull) return;
    for (const { offset, storage, sources } of fields) {
      const slot = objects[index].address + offset;
      if (storage.isReference) memory.setReference(slot, read(sources[0]));
      else if (sources.length === 1 && storage.shift === 0) memory.u8[slot] = read(sources[0]);
      else if (storage.shift === 1) memory.u16[slot >>> 1] = read(sources[0]);
      else sources.forEach((source, word) => memory.setWord(slot + word * WORD, read(source)));
    }
  });

  // The new frames overwrite the old one, so all is read first.
  const frames: { recipe: Position; words: number[] }[] = [];
  for (let recipe: Position | null = safepoint.position; recipe; recipe = recipe.caller)
    frames.push({ recipe, words: recipe.sources.map(read) });
  makeRoom?.();
  let top = fp;
  for (let index = frames.length - 1; index >= 0; index--) {
    const { recipe, words } = frames[index];
    for (let slot = 0; slot < words.length; slot++) memory.setWord(top + slot * WORD, words[slot]);
    memory.setWord(top + FrameHeader.method, recipe.method.address);
    memory.setWord(top + FrameHeader.pc, recipe.method.word(MethodRecord.bytecode) + recipe.bci);
    memory.setWord(top + FrameHeader.sp, words.length * WORD);
    const size = words.length * WORD + FRAME_HEADER_BYTES;
    top += size;
    memory.setWord(top + FrameHeader.link, size | (index === 0 ? Link.outOfLoop : Link.inLoop));
  }
  return top;
}

/** This may collect, while the compiled frame is still whole. A call's result is on its way, and must survive too. */
function allocateObjects(area: MethodArea, safepoint: Safepoint, outOfMemory: () => void): Handle[] {
  const { memory, objects } = area;
  const hasResult = safepoint.returnsReference && memory.word(Registers.pending) === 0;
  const result = hasResult ? objects.handleAt(Registers.result) : null;
  const allocated = safepoint.objects.map((virtual) => {
    try {
      return allocate(area, virtual);
    } catch (error) {
      if (!(error instanceof JavaError)) throw error;
      outOfMemory();
      return objects.null;
    }
  });
  if (result) memory.setWord(Registers.result, result.address);
  return allocated;
}

function allocate({ objects }: MethodArea, { type, length }: Safepoint["objects"][number]): Handle {
  return length === null ? objects.newInstance(type) : objects.newArray(type, length);
}

import { UNSAFE_ABSOLUTE_BIT } from "../../../../memory/object-layout.js";
import type { NativeEnv } from "../../../env.js";
import { withReclaiming } from "../../../java/lang/ref/reclaiming.js";
import { nativesOf } from "../../../native-method.js";

/** The part of `Unsafe` that deals in blocks of memory. None writes references, so there is no write barrier. */
export const unsafeMemoryNatives = nativesOf("jdk/internal/misc/Unsafe", {
  "allocateMemory0(J)J": (env, _self, size) => withReclaiming(env, () => BigInt(env.offHeap.allocate(Number(size)))),
  "freeMemory0(J)V": (env, _self, address) => env.offHeap.free(Number(address)),
  "reallocateMemory0(JJ)J": (env, _self, address, size) =>
    withReclaiming(env, () => BigInt(reallocate(env, Number(address), Number(size)))),

  "getUncompressedObject(J)Ljava/lang/Object;": (env, _self, address) => env.objects.handleAt(Number(address)),
});

/** A class variable is not inside its `Class` object, so its "offset" is its address with this added. */
export const ABSOLUTE_OFFSET = 2 ** UNSAFE_ABSOLUTE_BIT;

/** Returns 0, and leaves the old block alone, if there is no room. */
function reallocate({ memory, offHeap }: NativeEnv, old: number, size: number): number {
  const block = offHeap.allocate(size);
  if (block === 0) return 0;
  memory.u8.copyWithin(block, old, old + Math.min(size, offHeap.sizeOf(old)));
  offHeap.free(old);
  return block;
}

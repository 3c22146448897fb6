import { memoryFault } from "../../../../memory/native-memory.js";
import { UNSAFE_ABSOLUTE_BIT } from "../../../../memory/object-layout.js";
import type { NativeEnv } from "../../../env.js";
import { withReclaiming } from "../../../java/lang/ref/reclaiming.js";
import { nativesOf } from "../../../native-method.js";
import { offsetOf } from "../../../os/c-memory.js";

/** The part of `Unsafe` that deals in blocks of memory. None writes references, so there is no write barrier. */
export const unsafeMemoryNatives = nativesOf("jdk/internal/misc/Unsafe", {
  "allocateMemory0(J)J": (env, _self, size) => withReclaiming(env, () => BigInt(allocate(env, Number(size)))),
  "freeMemory0(J)V": (env, _self, address) => free(env, Number(address)),
  "reallocateMemory0(JJ)J": (env, _self, address, size) =>
    withReclaiming(env, () => BigInt(reallocate(env, Number(address), Number(size)))),

  "getUncompressedObject(J)Ljava/lang/Object;": (env, _self, address) => env.objects.handleAt(offsetOf(env, address)),
});

/** A class variable is not inside its `Class` object, so its "offset" is its address with this added. */
export const ABSOLUTE_OFFSET = 2 ** UNSAFE_ABSOLUTE_BIT;

function allocate({ nativeMemory, offHeap }: NativeEnv, size: number): number {
  return nativeMemory.addressOf(offHeap.allocate(size));
}

function free(env: NativeEnv, address: number): void {
  const block = env.nativeMemory.offsetOf(address);
  if (block >= 0) env.offHeap.free(block);
  else allocatorOfC(env, address).free(address);
}

/** Returns 0, and leaves the old block alone, if there is no room. */
function reallocate(env: NativeEnv, address: number, size: number): number {
  const { memory, nativeMemory, offHeap } = env;
  const old = nativeMemory.offsetOf(address);
  if (old < 0) return allocatorOfC(env, address).reallocate(address, size);
  const block = offHeap.allocate(size);
  if (block === 0) return 0;
  memory.u8.copyWithin(block, old, old + Math.min(size, offHeap.sizeOf(old)));
  offHeap.free(old);
  return nativeMemory.addressOf(block);
}

/** HotSpot's blocks are `malloc`'s, so programs give `Unsafe` those that C has allocated. */
function allocatorOfC({ host, nativeMemory }: NativeEnv, address: number) {
  if (!nativeMemory.windowAt(address)) throw memoryFault();
  return host.foreignCode;
}

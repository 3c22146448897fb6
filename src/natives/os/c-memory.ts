import type { Handle } from "../../classes/objects/handle.js";
import { decodeSystemText, encodeSystemText } from "../../host/system-text.js";
import type { NativeEnv } from "../env.js";

/** A view of memory that the library names by address. It lies outside the heap, so it never moves. */
export function bytesAt(env: NativeEnv, address: bigint, length: number): Uint8Array {
  return env.nativeMemory.bytes(Number(address), length);
}

/** Where in the linear memory a structure lies that the library has allocated for itself. */
export function offsetOf(env: NativeEnv, address: bigint): number {
  return env.nativeMemory.offsetOf(Number(address));
}

/** The C string at an address. */
export function textAt(env: NativeEnv, address: bigint): string {
  const { u8 } = env.memory;
  const start = offsetOf(env, address);
  return decodeSystemText(u8.subarray(start, u8.indexOf(0, start)));
}

/** A `byte[]` that holds a name of the system's. */
export function textAsBytes(env: NativeEnv, text: string): Handle {
  return env.objects.newBytes(encodeSystemText(text));
}

/** Where the library expects a pointer to something of C's, it gets a number for one of these. */
export class PointerTable<Target> {
  private readonly targets = new Map<number, Target>();
  private last = 0;

  get entries(): [pointer: number, target: Target][] {
    return [...this.targets];
  }

  /** A checkpoint's copy gives the pointer that the library has. */
  add(target: Target, pointer = this.last + 1): bigint {
    this.last = Math.max(this.last, pointer);
    this.targets.set(pointer, target);
    return BigInt(pointer);
  }

  get(pointer: bigint): Target {
    return this.targets.get(Number(pointer))!;
  }

  remove(pointer: bigint): Target {
    const target = this.get(pointer);
    this.targets.delete(Number(pointer));
    return target;
  }
}

/** Room for one transfer that does not wait. A new array would cost more than the transfer. */
export class Scratch {
  readonly bytes = new Uint8Array(128);
  readonly byte = this.bytes.subarray(0, 1);
}

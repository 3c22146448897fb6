import { newDirectBuffer } from "../classes/objects/direct-byte-buffer.js";
import type { Handle } from "../classes/objects/handle.js";
import { javaLang } from "../control/java-error.js";
import type { Routine } from "../control/routine.js";
import type { Forward } from "../heap/roots.js";
import { MB, MEMORY_END } from "../memory/address-map.js";
import type { JniEnv } from "./jni-env.js";

/** A copy, in the VM's memory, of the C memory behind a buffer. */
export interface Mirror {
  readonly original: number;
  readonly copy: number;
  /** The bytes as both sides last agreed on them. */
  readonly agreed: Uint8Array;
  /** The `ByteBuffer`, held weakly; 0 once it has died. */
  buffer: number;
}

/** One native call keeps this many of its latest buffers in step. */
const BUFFERS_IN_STEP = 16;
/** A buffer is tiny in the heap, so the copies would pile up long before a collection came by itself. */
const BYTES_BETWEEN_COLLECTIONS = 64 * MB;

/**
 * Java can address only the VM's linear memory, so a buffer over any other is a copy. The two are reconciled
 * whenever control passes between Java and a native call that has made the buffer or asked for its address.
 */
export class DirectBuffers {
  /** By the copy's address. */
  private readonly mirrors = new Map<number, Mirror>();
  private bytesSinceCollection = 0;

  constructor(private readonly env: JniEnv) {}

  *create(address: number, capacity: number): Routine<Handle> {
    const { area, memoryBase, vm } = this.env;
    if (address === 0) return yield* newDirectBuffer(area, 0, 0);
    if (address >= memoryBase && address < memoryBase + MEMORY_END)
      return yield* newDirectBuffer(area, address - memoryBase, capacity);

    // The buffer comes first, so that there is never a copy without an owner.
    const buffer = yield* newDirectBuffer(area, 0, capacity);
    if ((this.bytesSinceCollection += capacity) > BYTES_BETWEEN_COLLECTIONS) {
      this.bytesSinceCollection = 0;
      this.env.objects.heap.collect("JNI buffers");
    }
    const copy = vm.offHeap.allocate(Math.max(capacity, 1));
    if (copy === 0) throw javaLang("OutOfMemoryError", `Cannot copy ${capacity} bytes of C's memory for a buffer`);
    buffer.setLong("address", BigInt(copy));
    const mirror = { original: address, copy, agreed: new Uint8Array(capacity), buffer: buffer.address };
    this.mirrors.set(copy, mirror);
    this.fetch(mirror);
    this.use(mirror);
    return buffer;
  }

  /** Where C finds the bytes of a direct buffer, or of a slice or view of one. */
  addressOf(buffer: Handle): number {
    const address = Number(buffer.getLong("address"));
    const parent = buffer.getObject("att");
    const root = parent.isInstanceOf(this.env.area.bootClass("java/nio/Buffer")) ? parent : buffer;
    const mirror = this.mirrors.get(Number(root.getLong("address")));
    if (!mirror) return address === 0 ? 0 : this.env.memoryBase + address;
    this.reconcileOne(mirror);
    this.use(mirror);
    return mirror.original + (address - mirror.copy);
  }

  reconcile(): void {
    for (const mirror of this.env.frame.buffers) if (mirror.buffer !== 0) this.reconcileOne(mirror);
  }

  /** The last changes that Java made to a buffer that dies in mid-call still reach C. */
  updateWeak(forward: Forward): void {
    for (const mirror of this.mirrors.values()) {
      if ((mirror.buffer = forward(mirror.buffer)) !== 0) continue;
      if (this.env.isInNativeCall && this.env.frame.buffers.includes(mirror)) this.reconcileOne(mirror);
      this.mirrors.delete(mirror.copy);
      this.env.vm.offHeap.free(mirror.copy);
    }
  }

  private use(mirror: Mirror): void {
    const { buffers } = this.env.frame;
    if (buffers.includes(mirror) || buffers.push(mirror) <= BUFFERS_IN_STEP) return;
    const oldest = buffers.shift()!;
    if (oldest.buffer !== 0) this.reconcileOne(oldest);
  }

  /** C may have freed its memory by now, so only the bytes that Java has changed are written. */
  private reconcileOne(mirror: Mirror): void {
    const { code, area } = this.env;
    const { original, agreed } = mirror;
    if (!code.isMapped(original, agreed.length)) return;
    const copy = area.memory.bytes(mirror.copy, agreed.length);
    for (let end = 0; end < copy.length; end++) {
      const start = end;
      while (end < copy.length && copy[end] !== agreed[end]) end++;
      if (end > start) code.write(original + start, copy.subarray(start, end));
    }
    this.fetch(mirror);
  }

  private fetch({ original, copy, agreed }: Mirror): void {
    this.env.code.read(original, agreed);
    this.env.area.memory.u8.set(agreed, copy);
  }
}

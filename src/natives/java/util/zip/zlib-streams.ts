import type { ZStream } from "pako";
import { javaLang } from "../../../../control/java-error.js";
import type { Routine } from "../../../../control/routine.js";
import { MB } from "../../../../memory/address-map.js";
import type { NativeEnv } from "../../../env.js";
import { PointerTable } from "../../../os/c-memory.js";
import { afterReclaiming } from "../../lang/ref/reclaiming.js";

/** The size of the window, as a power of two. zlib takes a negative one to mean no header and no checksum. */
export function windowBits(isRaw: boolean): number {
  return isRaw ? -15 : 15;
}

export interface ZlibStream extends ZStream {
  /** About what zlib keeps for it, in bytes. */
  readonly size: number;
  readonly isRaw: boolean;
  reset(): this;
}

const MAX_SPARES = 4;
/** A stream is tiny in the heap, so dropped ones would pile up long before a collection came by itself. */
const GROWTH_PER_COLLECTION = 64 * MB;

export class ZlibStreams extends PointerTable<ZlibStream> {
  /** The latest to have ended. Making a stream takes longer than compressing a short message. */
  private readonly spares: ZlibStream[] = [];
  private totalSize = 0;
  /** The least total since the last collection for their sake. */
  private settledSize = 0;

  constructor(private readonly env: NativeEnv) {
    super();
  }

  /** It must be reset. */
  obtain<Stream extends ZlibStream>(type: new (isRaw: boolean) => Stream, isRaw: boolean): Stream {
    const index = this.spares.findIndex((spare) => spare instanceof type && spare.isRaw === isRaw);
    return index < 0 ? new type(isRaw) : (this.spares.splice(index, 1)[0] as Stream);
  }

  /** A stream's state lies outside the VM's memory, so it is held to the off-heap limit here. */
  *open(stream: ZlibStream): Routine<bigint> {
    if (this.totalSize - this.settledSize > GROWTH_PER_COLLECTION) {
      this.settledSize = this.totalSize;
      this.env.heap.collect("Off-Heap Growth", "minor");
      yield* this.env.scheduler.yield();
    }
    const attempt = () => {
      if (this.totalSize + stream.size > (this.env.options.limits?.offHeap ?? Infinity)) return 0n;
      return this.add(stream);
    };
    const pointer = attempt() || (yield* afterReclaiming(this.env, attempt));
    if (pointer === 0n) throw javaLang("OutOfMemoryError");
    return pointer;
  }

  override add(stream: ZlibStream, pointer?: number): bigint {
    this.totalSize += stream.size;
    return super.add(stream, pointer);
  }

  end(pointer: bigint): void {
    const stream = this.remove(pointer);
    if (this.spares.push(stream) > MAX_SPARES) this.spares.shift();
    this.totalSize -= stream.size;
    this.settledSize = Math.min(this.settledSize, this.totalSize);
  }

  /** The stream, pointed at the buffers of one call. */
  prepare(pointer: bigint, input: Uint8Array, output: Uint8Array): ZlibStream {
    const stream = this.get(pointer);
    stream.input = input;
    stream.next_in = 0;
    stream.avail_in = input.length;
    stream.output = output as Uint8Array<ArrayBuffer>;
    stream.next_out = 0;
    stream.avail_out = output.length;
    return stream;
  }
}

/** How the library takes a call's outcome: 31 bits each for the bytes read and written, then two flags. */
export function packProgress(stream: ZStream, isFinished: boolean, lastFlag: boolean): bigint {
  const flags = Number(isFinished) | (Number(lastFlag) << 1);
  return BigInt.asIntN(64, BigInt(stream.next_in) | (BigInt(stream.next_out + flags * 2 ** 31) << 31n));
}

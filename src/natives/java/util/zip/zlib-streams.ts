import type { ZStream } from "pako";
import { PointerTable } from "../../../os/c-memory.js";

/** The size of the window, as a power of two. zlib takes a negative one to mean no header and no checksum. */
export function windowBits(isRaw: boolean): number {
  return isRaw ? -15 : 15;
}

export class ZlibStreams extends PointerTable<ZStream> {
  /** The stream, pointed at the buffers of one call. */
  prepare(pointer: bigint, input: Uint8Array, output: Uint8Array): ZStream {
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

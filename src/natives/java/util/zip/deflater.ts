import { type Z_FlushMode, Z_OK, zlibDeflateSetDictionary } from "pako";
import { javaLang } from "../../../../control/java-error.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import { bytesAt } from "../../../os/c-memory.js";
import { DeflaterStream } from "./deflater-stream.js";
import { packProgress, ZlibStreams } from "./zlib-streams.js";

/** If bit 0 of `change` is set, the call is to take on the strategy in the next two bits and the level in the rest. */
function deflate(
  env: NativeEnv,
  pointer: bigint,
  input: Uint8Array,
  output: Uint8Array,
  flush: number,
  change: number,
): bigint {
  env.scheduler.slices.endIfOverdue();
  const stream = env.state(ZlibStreams).prepare(pointer, input, output) as DeflaterStream;
  if (change & 1) return packProgress(stream, false, !stream.retune(change >> 3, (change >> 1) & 3));
  return packProgress(stream, stream.compress(flush as Z_FlushMode), false);
}

function setDictionary(env: NativeEnv, pointer: bigint, dictionary: Uint8Array): void {
  const stream = env.state(ZlibStreams).get(pointer);
  if (zlibDeflateSetDictionary(stream, dictionary) !== Z_OK) throw javaLang("IllegalArgumentException");
}

export const deflaterNatives = nativesOf("java/util/zip/Deflater", {
  "static init(IIZ)J": (env, level, strategy, isRaw) => {
    const streams = env.state(ZlibStreams);
    return streams.open(streams.obtain(DeflaterStream, isRaw).reset(level, strategy));
  },
  "static setDictionary(J[BII)V": (env, pointer, array, offset, length) =>
    setDictionary(env, pointer, array.bytes(offset, length)),
  "static setDictionaryBuffer(JJI)V": (env, pointer, address, length) =>
    setDictionary(env, pointer, bytesAt(env, address, length)),
  "deflateBytesBytes(J[BII[BIIII)J": (env, _self, pointer, input, inAt, inLength, output, outAt, outLength, ...mode) =>
    deflate(env, pointer, input.bytes(inAt, inLength), output.bytes(outAt, outLength), ...mode),
  "deflateBytesBuffer(J[BIIJIII)J": (env, _self, pointer, input, inAt, inLength, output, outLength, ...mode) =>
    deflate(env, pointer, input.bytes(inAt, inLength), bytesAt(env, output, outLength), ...mode),
  "deflateBufferBytes(JJI[BIIII)J": (env, _self, pointer, input, inLength, output, outAt, outLength, ...mode) =>
    deflate(env, pointer, bytesAt(env, input, inLength), output.bytes(outAt, outLength), ...mode),
  "deflateBufferBuffer(JJIJIII)J": (env, _self, pointer, input, inLength, output, outLength, ...mode) =>
    deflate(env, pointer, bytesAt(env, input, inLength), bytesAt(env, output, outLength), ...mode),
  "static getAdler(J)I": (env, pointer) => env.state(ZlibStreams).get(pointer).adler | 0,
  "static reset(J)V": (env, pointer) => void env.state(ZlibStreams).get(pointer).reset(),
  "static end(J)V": (env, pointer) => env.state(ZlibStreams).end(pointer),
});

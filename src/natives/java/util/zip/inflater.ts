import {
  Z_DATA_ERROR,
  Z_NEED_DICT,
  Z_OK,
  Z_STREAM_END,
  Z_STREAM_ERROR,
  Z_SYNC_FLUSH,
  zlibInflate,
  zlibInflateInit2,
  zlibInflateReset,
  zlibInflateSetDictionary,
  ZStream,
} from "pako";
import type { Handle } from "../../../../classes/objects/handle.js";
import { JavaError, javaLang } from "../../../../control/java-error.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import { bytesAt } from "../../../os/c-memory.js";
import { packProgress, STATE_BYTES, windowBits, ZlibStreams } from "./zlib-streams.js";

function inflate(env: NativeEnv, self: Handle, pointer: bigint, input: Uint8Array, output: Uint8Array): bigint {
  env.scheduler.endSliceIfOverdue();
  const stream = env.state(ZlibStreams).prepare(pointer, input, output);
  const status = zlibInflate(stream, Z_SYNC_FLUSH);
  if (status === Z_STREAM_ERROR) throw javaLang("InternalError", stream.msg || null);
  if (status === Z_DATA_ERROR) {
    self.setInt("inputConsumed", stream.next_in);
    self.setInt("outputConsumed", stream.next_out);
    throw new JavaError("java/util/zip/DataFormatException", stream.msg || null);
  }
  return packProgress(stream, status === Z_STREAM_END, status === Z_NEED_DICT);
}

function setDictionary(env: NativeEnv, pointer: bigint, dictionary: Uint8Array): void {
  const stream = env.state(ZlibStreams).get(pointer);
  if (zlibInflateSetDictionary(stream, dictionary) !== Z_OK)
    throw javaLang("IllegalArgumentException", stream.msg || null);
}

export const inflaterNatives = nativesOf("java/util/zip/Inflater", {
  "static initIDs()V"() {},
  "static init(Z)J"(env, isRaw) {
    const stream = new ZStream();
    zlibInflateInit2(stream, windowBits(isRaw));
    return env.state(ZlibStreams).open(stream, STATE_BYTES.inflater);
  },
  "static setDictionary(J[BII)V": (env, pointer, array, offset, length) =>
    setDictionary(env, pointer, array.bytes(offset, length)),
  "static setDictionaryBuffer(JJI)V": (env, pointer, address, length) =>
    setDictionary(env, pointer, bytesAt(env, address, length)),
  "inflateBytesBytes(J[BII[BII)J": (env, self, pointer, input, inAt, inLength, output, outAt, outLength) =>
    inflate(env, self, pointer, input.bytes(inAt, inLength), output.bytes(outAt, outLength)),
  "inflateBytesBuffer(J[BIIJI)J": (env, self, pointer, input, inAt, inLength, output, outLength) =>
    inflate(env, self, pointer, input.bytes(inAt, inLength), bytesAt(env, output, outLength)),
  "inflateBufferBytes(JJI[BII)J": (env, self, pointer, input, inLength, output, outAt, outLength) =>
    inflate(env, self, pointer, bytesAt(env, input, inLength), output.bytes(outAt, outLength)),
  "inflateBufferBuffer(JJIJI)J": (env, self, pointer, input, inLength, output, outLength) =>
    inflate(env, self, pointer, bytesAt(env, input, inLength), bytesAt(env, output, outLength)),
  "static getAdler(J)I": (env, pointer) => env.state(ZlibStreams).get(pointer).adler | 0,
  "static reset(J)V": (env, pointer) => void zlibInflateReset(env.state(ZlibStreams).get(pointer)),
  "static end(J)V": (env, pointer) => env.state(ZlibStreams).end(pointer),
});

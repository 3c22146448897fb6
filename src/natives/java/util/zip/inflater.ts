import {
  Z_DATA_ERROR,
  Z_NEED_DICT,
  Z_OK,
  Z_STREAM_END,
  Z_STREAM_ERROR,
  Z_SYNC_FLUSH,
  zlibInflate,
  zlibInflateInit2,
  zlibInflateSetDictionary,
  ZStream,
} from "pako";
import type { Handle } from "../../../../classes/objects/handle.js";
import { JavaError, javaLang } from "../../../../control/java-error.js";
import { KB } from "../../../../memory/address-map.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import { bytesAt } from "../../../os/c-memory.js";
import { packProgress, windowBits, type ZlibStream, ZlibStreams } from "./zlib-streams.js";

/** What zlib's `inflateReset` sets in the state. */
const RESET = "mode last havedict flags dmax total hold bits wsize whave wnext".split(" ");

class InflaterStream extends ZStream implements ZlibStream {
  readonly size = 48 * KB;
  private readonly first: { readonly adler: number; readonly state: object };

  constructor(readonly isRaw: boolean) {
    super();
    zlibInflateInit2(this, windowBits(isRaw));
    const state = this.state as Record<string, unknown>;
    this.first = { adler: this.adler, state: Object.fromEntries(RESET.map((name) => [name, state[name]])) };
  }

  get isUnused(): boolean {
    const state = this.state as Record<string, unknown>;
    return Object.entries(this.first.state).every(([name, value]) => state[name] === value);
  }

  /** pako would allocate its tables again, which takes longer than to inflate a small file. */
  reset(): this {
    Object.assign(this.state as object, this.first.state);
    this.adler = this.first.adler;
    this.msg = "";
    return this;
  }
}

function inflate(env: NativeEnv, self: Handle, pointer: bigint, input: Uint8Array, output: Uint8Array): bigint {
  env.scheduler.slices.endIfOverdue();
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

export type SavedInflater = readonly [pointer: number, isRaw: boolean];

/** For a checkpoint: the inflaters that are as new, such as those that an open jar keeps. Null if there is any other stream. */
export function idleInflaters(env: NativeEnv): SavedInflater[] | null {
  const { entries } = env.state(ZlibStreams);
  const areIdle = entries.every(([, stream]) => stream instanceof InflaterStream && stream.isUnused);
  return areIdle ? entries.map(([pointer, { isRaw }]) => [pointer, isRaw]) : null;
}

export function restoreInflaters(env: NativeEnv, inflaters: readonly SavedInflater[]): void {
  for (const [pointer, isRaw] of inflaters) env.state(ZlibStreams).add(new InflaterStream(isRaw), pointer);
}

function setDictionary(env: NativeEnv, pointer: bigint, dictionary: Uint8Array): void {
  const stream = env.state(ZlibStreams).get(pointer);
  if (zlibInflateSetDictionary(stream, dictionary) !== Z_OK)
    throw javaLang("IllegalArgumentException", stream.msg || null);
}

export const inflaterNatives = nativesOf("java/util/zip/Inflater", {
  "static initIDs()V"() {},
  "static init(Z)J": (env, isRaw) => {
    const streams = env.state(ZlibStreams);
    return streams.open(streams.obtain(InflaterStream, isRaw).reset());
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
  "static reset(J)V": (env, pointer) => void env.state(ZlibStreams).get(pointer).reset(),
  "static end(J)V": (env, pointer) => env.state(ZlibStreams).end(pointer),
});

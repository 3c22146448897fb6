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

/** Below the first, the host's zlib takes longer to set up than pako to inflate. The library reads a larger entry in pieces. */
const WHOLE_ENTRY = { leastInput: 300, mostOutput: 64 * KB, mostRatio: 16 } as const;

class InflaterStream extends ZStream implements ZlibStream {
  /** Whether the library made it for the entries of a zip file, so that no program sees how it takes its input. */
  isForEntries = false;
  hasStarted = false;
  /** What is left to hand out of an entry that was inflated whole. */
  rest: Uint8Array | null = null;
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
    this.hasStarted = false;
    this.rest = null;
    return this;
  }
}

function inflate(env: NativeEnv, self: Handle, pointer: bigint, input: Uint8Array, output: Uint8Array): bigint {
  env.scheduler.slices.endIfOverdue();
  const stream = env.state(ZlibStreams).prepare(pointer, input, output) as InflaterStream;
  if (!stream.hasStarted && stream.isForEntries && input.length >= WHOLE_ENTRY.leastInput)
    stream.rest = env.host.inflate(input, Math.min(WHOLE_ENTRY.mostRatio * input.length, WHOLE_ENTRY.mostOutput));
  stream.hasStarted ||= input.length > 0;
  if (stream.rest) return handOut(stream, stream.rest);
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

/** The input counts as taken only with the last byte, so that the library does not look for more. */
function handOut(stream: InflaterStream, rest: Uint8Array): bigint {
  stream.next_out = Math.min(rest.length, stream.avail_out);
  stream.output.set(rest.subarray(0, stream.next_out));
  stream.rest = rest.subarray(stream.next_out);
  if (stream.rest.length === 0) stream.next_in = stream.avail_in;
  return packProgress(stream, stream.rest.length === 0, false);
}

/** `ZipFile` and the zip file system each keep their own, which a method `getInflater` constructs. */
function isMadeForEntries(env: NativeEnv): boolean {
  const frames = env.frames();
  while (frames.next() && frames.method.holder.name === "java/util/zip/Inflater");
  return frames.method.name === "getInflater" && frames.method.holder.loader.isPrivileged;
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
    const stream = streams.obtain(InflaterStream, isRaw).reset();
    stream.isForEntries = isRaw && isMadeForEntries(env);
    return streams.open(stream);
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

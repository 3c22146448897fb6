import {
  Z_BLOCK,
  type Z_FlushMode,
  Z_OK,
  type Z_Strategy,
  Z_STREAM_END,
  Z_STREAM_ERROR,
  zlibDeflate,
  zlibDeflateInit2,
  zlibDeflateReset,
  zlibDeflateSetDictionary,
  ZStream,
} from "pako";
import { javaLang } from "../../../../control/java-error.js";
import type { NativeEnv } from "../../../env.js";
import { nativesOf } from "../../../native-method.js";
import { bytesAt } from "../../../os/c-memory.js";
import { packProgress, STATE_BYTES, windowBits, ZlibStreams } from "./zlib-streams.js";

const DEFLATED = 8;
const MEMORY_LEVEL = 8;
/** `last_flush` before the first call. */
const NEVER_RUN = -2;

/** What a level or a strategy decides in pako's state. */
const TUNING = ["level", "strategy", "max_lazy_match", "good_match", "nice_match", "max_chain_length"] as const;

type DeflateState = Record<
  | (typeof TUNING)[number]
  | "last_flush"
  | "strstart"
  | "block_start"
  | "lookahead"
  | "matches"
  | "pending"
  | "bi_buf"
  | "bi_valid",
  number
> & {
  head: Uint16Array;
  prev: Uint16Array;
  pending_buf: Uint8Array;
};

/**
 * Before zlib hands out what is pending, it adds the whole bytes of its bit buffer, and pako does not. A block would
 * fill the output at other moments, and each flush that fills it writes one more marker. pako fetches the state just then.
 */
function drainBitsAtEachFetch(stream: ZStream): void {
  const state = stream.state as DeflateState;
  const get = () => {
    for (; state.bi_valid >= 8; state.bi_valid -= 8, state.bi_buf >>= 8)
      state.pending_buf[state.pending++] = state.bi_buf;
    return state;
  };
  Object.defineProperty(stream, "state", { get });
}

function newStream(level: number, strategy: number, isRaw: boolean): ZStream {
  const stream = new ZStream();
  // With zlib's classic hash function, the output is byte for byte what HotSpot writes.
  const status = zlibDeflateInit2(
    stream,
    level,
    DEFLATED,
    windowBits(isRaw),
    MEMORY_LEVEL,
    strategy as Z_Strategy,
    true,
  );
  if (status !== Z_OK) throw javaLang("IllegalArgumentException");
  drainBitsAtEachFetch(stream);
  return stream;
}

/** True at the end of the stream. Without room for output zlib does nothing, where pako would take input. */
function compress(stream: ZStream, flush: Z_FlushMode): boolean {
  if (stream.avail_out === 0) return false;
  const status = zlibDeflate(stream, flush);
  if (status === Z_STREAM_ERROR) throw javaLang("InternalError", stream.msg);
  return status === Z_STREAM_END;
}

/** Level 0 stores, levels 1 to 3 match greedily, and the rest lazily. */
const methodOf = ({ level }: DeflateState) => Number(level > 0) + Number(level > 3);

/** zlib's `deflateParams`, which pako lacks. False if the block in progress needs more room for output first. */
function retune(stream: ZStream, level: number, strategy: number): boolean {
  const state = stream.state as DeflateState;
  const wanted = newStream(level, strategy, true).state as DeflateState;
  if ((state.strategy !== strategy || methodOf(state) !== methodOf(wanted)) && state.last_flush !== NEVER_RUN) {
    compress(stream, Z_BLOCK);
    if (stream.avail_in + state.strstart - state.block_start + state.lookahead > 0) return false;
  }
  if (state.level === 0 && wanted.level !== 0 && state.matches !== 0) {
    // Storing has moved the window this many times without keeping the hash chains up to date.
    const distance = state.matches * state.prev.length;
    for (const chains of [state.head, state.prev]) chains.set(chains.map((place) => Math.max(0, place - distance)));
    state.matches = 0;
  }
  for (const name of TUNING) state[name] = wanted[name];
  return true;
}

/** If bit 0 of `change` is set, the call is to take on the strategy in the next two bits and the level in the rest. */
function deflate(
  env: NativeEnv,
  pointer: bigint,
  input: Uint8Array,
  output: Uint8Array,
  flush: number,
  change: number,
): bigint {
  env.scheduler.endSliceIfOverdue();
  const stream = env.state(ZlibStreams).prepare(pointer, input, output);
  if (change & 1) return packProgress(stream, false, !retune(stream, change >> 3, (change >> 1) & 3));
  return packProgress(stream, compress(stream, flush as Z_FlushMode), false);
}

/** pako would clear the hash table entry by entry, which takes longer than to compress a small file. */
function reset(stream: ZStream): void {
  const state = stream.state as DeflateState;
  const { head } = state;
  state.head = head.subarray(0, 0);
  zlibDeflateReset(stream);
  state.head = head.fill(0);
}

function setDictionary(env: NativeEnv, pointer: bigint, dictionary: Uint8Array): void {
  const stream = env.state(ZlibStreams).get(pointer);
  if (zlibDeflateSetDictionary(stream, dictionary) !== Z_OK) throw javaLang("IllegalArgumentException");
}

export const deflaterNatives = nativesOf("java/util/zip/Deflater", {
  "static init(IIZ)J": (env, level, strategy, isRaw) =>
    env.state(ZlibStreams).open(newStream(level, strategy, isRaw), STATE_BYTES.deflater),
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
  "static reset(J)V": (env, pointer) => reset(env.state(ZlibStreams).get(pointer)),
  "static end(J)V": (env, pointer) => env.state(ZlibStreams).end(pointer),
});

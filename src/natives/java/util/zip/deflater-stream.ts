import {
  Z_BLOCK,
  type Z_FlushMode,
  Z_STREAM_END,
  Z_STREAM_ERROR,
  zlibDeflate,
  zlibDeflateInit2,
  zlibDeflateReset,
} from "pako";
import { javaLang } from "../../../../control/java-error.js";
import { KB } from "../../../../memory/address-map.js";
import { windowBits, type ZlibStream } from "./zlib-streams.js";

const DEFLATED = 8;
const MEMORY_LEVEL = 8;
/** What the level -1 stands for. */
const DEFAULT_LEVEL = 6;
/** `last_flush` before the first call. */
const NEVER_RUN = -2;

/** What a level or a strategy decides in pako's state. */
const TUNING = ["level", "strategy", "max_lazy_match", "good_match", "nice_match", "max_chain_length"] as const;

type Counter = "last_flush" | "strstart" | "block_start" | "lookahead" | "matches" | "pending" | "bi_buf" | "bi_valid";

interface DeflateState extends Record<(typeof TUNING)[number] | Counter, number> {
  head: Uint16Array;
  readonly prev: Uint16Array;
  readonly pending_buf: Uint8Array;
}

/** Level 0 stores, levels 1 to 3 match greedily, and the rest lazily. */
const methodOf = ({ level }: DeflateState) => Number(level > 0) + Number(level > 3);

/** pako's compressor, made to write zlib's bytes at zlib's moments. The first fields are those of its `ZStream`. */
export class DeflaterStream implements ZlibStream {
  input: Uint8Array = new Uint8Array(0);
  next_in = 0;
  avail_in = 0;
  total_in = 0;
  output = new Uint8Array(0);
  next_out = 0;
  avail_out = 0;
  total_out = 0;
  msg = "";
  data_type = 0;
  adler = 0;

  readonly size = 270 * KB;
  private own!: DeflateState;

  constructor(readonly isRaw: boolean) {
    // The last argument asks for zlib's classic hash function.
    zlibDeflateInit2(this, DEFAULT_LEVEL, DEFLATED, windowBits(isRaw), MEMORY_LEVEL, 0, true);
  }

  /**
   * Before zlib hands out what is pending, it adds the whole bytes of its bit buffer, and pako does not. A block would
   * fill the output at other moments, and each flush that fills it writes one more marker. pako fetches the state just then.
   */
  get state(): DeflateState {
    const { own } = this;
    for (; own.bi_valid >= 8; own.bi_valid -= 8, own.bi_buf >>= 8) own.pending_buf[own.pending++] = own.bi_buf;
    return own;
  }

  set state(state: DeflateState) {
    this.own = state;
  }

  reset(level = this.own.level, strategy = this.own.strategy): this {
    const { own } = this;
    if (level < -1 || level > 9) throw javaLang("IllegalArgumentException");
    own.level = level === -1 ? DEFAULT_LEVEL : level;
    own.strategy = strategy;
    // pako would clear the hash table entry by entry, which takes longer than to compress a small file.
    const { head } = own;
    own.head = head.subarray(0, 0);
    zlibDeflateReset(this);
    own.head = head.fill(0);
    return this;
  }

  /** True at the end of the stream. Without room for output zlib does nothing, where pako would take input. */
  compress(flush: Z_FlushMode): boolean {
    if (this.avail_out === 0) return false;
    const status = zlibDeflate(this, flush);
    if (status === Z_STREAM_ERROR) throw javaLang("InternalError", this.msg);
    return status === Z_STREAM_END;
  }

  /** zlib's `deflateParams`, which pako lacks. False if the block in progress needs more room for output first. */
  retune(level: number, strategy: number): boolean {
    const { own } = this;
    const wanted = new DeflaterStream(true).reset(level, strategy).own;
    if ((own.strategy !== strategy || methodOf(own) !== methodOf(wanted)) && own.last_flush !== NEVER_RUN) {
      this.compress(Z_BLOCK);
      if (this.avail_in + own.strstart - own.block_start + own.lookahead > 0) return false;
    }
    if (own.level === 0 && wanted.level !== 0 && own.matches !== 0) {
      // Storing has moved the window this many times without keeping the hash chains up to date.
      const distance = own.matches * own.prev.length;
      for (const chains of [own.head, own.prev]) chains.set(chains.map((place) => Math.max(0, place - distance)));
      own.matches = 0;
    }
    for (const name of TUNING) own[name] = wanted[name];
    return true;
  }
}

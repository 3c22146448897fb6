import type { Arena } from "../../../classes/arena.js";
import type { JavaClass } from "../../../classes/java-class.js";
import type { Method } from "../../../classes/method.js";
import { WORD } from "../../../memory/record.js";
import { type Position, Source, SOURCE_KINDS, type StackMap } from "../../../threads/stack-maps.js";
import { NumberReader } from "../../../wasm/number-reader.js";
import { type Kind, kindOf } from "../../kinds.js";
import { ENCODED_SOURCE_KINDS, EncodedSource } from "../compiled-code.js";
import { type Cause, CAUSES } from "../ir/node.js";
import type { InstalledCode } from "./installed-code.js";

/** An object that compiled code did without. A field has a source for each word. */
interface VirtualObject {
  readonly type: JavaClass;
  /** Null for an instance. */
  readonly length: number | null;
  readonly fields: readonly { readonly offset: number; readonly storage: Kind; readonly sources: readonly number[] }[];
}

/** A call or an exit, with all that it takes to go on from there in the interpreter. */
export interface Safepoint extends StackMap {
  readonly code: InstalledCode;
  /** The link that names it. */
  readonly link: number;
  readonly objects: readonly VirtualObject[];
  /** The monitors that the code has not entered, the outermost first. */
  readonly locks: readonly { readonly source: number; readonly flags: number }[];
  /** For a call, why it would deoptimise: an exception that it has no code for. */
  readonly cause: Cause;
  readonly returnsReference: boolean;
  /** How often a frame that was unwound here had to go on in the interpreter. */
  interpretedReturns: number;
}

/** Decodes what `StackMapWriter` wrote at `start`. Few safepoints are ever asked about, so this is done at the first time. */
export function readSafepoint(code: InstalledCode, link: number, start: number, frameBytes: number): Safepoint {
  const { symbols } = code;
  const arenas = new Set<Arena>();
  const use = (symbol: number): (typeof symbols)[number] => {
    if (!symbols[symbol].arena.isPermanent) arenas.add(symbols[symbol].arena);
    return symbols[symbol];
  };

  function readSource(from: NumberReader): number {
    const encoded = from.next();
    const payload = Math.floor(encoded / ENCODED_SOURCE_KINDS);
    switch (encoded % ENCODED_SOURCE_KINDS) {
      case EncodedSource.frame:
        return source(Source.frame, payload * WORD);
      case EncodedSource.constant:
        return source(Source.constant, from.next());
      case EncodedSource.address:
        return source(Source.constant, symbols[payload].word);
      case EncodedSource.highWord:
        return source(Source.constant, symbols[payload].highWord);
      case EncodedSource.object:
        return source(Source.root, use(payload).word);
      case EncodedSource.virtual:
        return source(Source.virtual, payload);
      default:
        return source(Source.constant, 0);
    }
  }

  function readPosition(at: number): Position {
    const from = new NumberReader(code.compiled.stackMaps, at);
    const method = use(from.next()).member as Method;
    const [bci, caller] = [from.next(), from.next() - 1];
    return {
      method,
      bci,
      sources: from.vector(() => readSource(from)),
      caller: caller < 0 ? null : readPosition(caller),
    };
  }

  const from = new NumberReader(code.compiled.stackMaps, start);
  const cause = CAUSES[from.next()];
  const returnsReference = from.next() === 1;
  const position = readPosition(from.next());
  const references = from.vector(() => from.next());
  const objects = from.vector(() => {
    const type = use(from.next()).member as JavaClass;
    const length = from.next() - 1;
    const fields = from.vector(() => ({
      offset: from.next(),
      storage: kindOf(String.fromCharCode(from.next())),
      sources: from.vector(() => readSource(from)),
    }));
    return { type, length: length < 0 ? null : length, fields };
  });
  const locks = from.vector(() => ({ source: readSource(from), flags: from.next() }));
  return {
    code,
    link,
    frameBytes,
    position,
    references,
    arenas: [...arenas],
    objects,
    locks,
    cause,
    returnsReference,
    interpretedReturns: 0,
  };
}

function source(kind: number, payload: number): number {
  return (payload >>> 0) * SOURCE_KINDS + kind;
}

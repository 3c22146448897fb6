import { VECTOR } from "../../../memory/address-map.js";
import { ValueType } from "../../../wasm/operators.js";
import type { Value } from "../../../wasm/value.js";
import type { Builder } from "../../instructions/builder.js";
import { fromResult, type Kind, Kinds, toResult } from "../../kinds.js";
import { shuffle } from "../simd.js";

/**
 * A vector, a mask or a shuffle, as one Wasm vector for each 128 bits. One of 64 bits has anything at all in its upper half.
 * A mask's lanes are as wide as its vector's, and all ones or all zeros.
 */
export type Parts = readonly Value[];

/** Wasm's operators on lanes of one type. */
export class Lanes {
  /** In bytes. */
  readonly size: number;
  readonly perPart: number;
  readonly isFloat: boolean;
  private readonly shape: string;

  constructor(
    readonly b: Builder,
    readonly kind: Kind,
  ) {
    this.size = 1 << kind.shift;
    this.perPart = VECTOR / this.size;
    this.isFloat = kind === Kinds.F || kind === Kinds.D;
    this.shape = `${this.isFloat ? "f" : "i"}${8 * this.size}x${this.perPart}`;
  }

  /** The integers of the same size. */
  get bits(): Lanes {
    return new Lanes(this.b, INTEGERS[this.kind.shift]);
  }

  apply(name: string, first: Value, ...others: Value[]): Value {
    return first.apply(`${this.shape}.${name}`, ...others);
  }

  splat(scalar: Value | number): Value {
    return this.apply("splat", typeof scalar === "number" ? this.b.constant(this.kind.type, scalar) : scalar);
  }

  extract(parts: Parts, lane: number): Value {
    const name = `extract_lane${this.size < 4 ? "_s" : ""} ${lane % this.perPart}`;
    return this.apply(name, parts[Math.floor(lane / this.perPart)]);
  }

  replace(part: Value, lane: number, scalar: Value): Value {
    return this.apply(`replace_lane ${lane}`, part, scalar);
  }

  /** For what Wasm has no operator for: computes `length` lanes one by one. */
  build(length: number, scalarOf: (lane: number) => Value): Value[] {
    const parts: Value[] = [];
    for (let lane = 0; lane < length; lane++) {
      const [scalar, place] = [scalarOf(lane), lane % this.perPart];
      parts.push(place === 0 ? this.splat(scalar) : this.replace(parts.pop()!, place, scalar));
    }
    return parts;
  }

  /** The library passes a lane of any type as a `long`. */
  toLong(scalar: Value): Value {
    if (this.kind === Kinds.F) return scalar.apply("i32.reinterpret_f32").toLong();
    return this.size === 8 ? toResult(scalar) : scalar.toLong();
  }

  fromLong(bits: Value): Value {
    return fromResult(bits, this.kind.type);
  }
}

export const INTEGERS = [Kinds.B, Kinds.S, Kinds.I, Kinds.J];

export function constantVector(b: Builder, byteAt: (byte: number) => number): Value {
  const [low, high] = new BigInt64Array(Uint8Array.from({ length: VECTOR }, (_, byte) => byteAt(byte)).buffer);
  const lows = b.constant(ValueType.i64, low).apply("i64x2.splat");
  return low === high ? lows : lows.apply("i64x2.replace_lane 1", b.constant(ValueType.i64, high));
}

export function zeroVector(b: Builder): Value {
  return constantVector(b, () => 0);
}

/** One Wasm vector whose bytes come from anywhere in the parts. A source of null gives 0. */
export function gather(b: Builder, parts: Parts, sourceOf: (byte: number) => number | null): Value {
  const sources = Array.from({ length: VECTOR }, (_, byte) => sourceOf(byte));
  const partOf = (byte: number): number => (sources[byte] === null ? -1 : Math.floor(sources[byte] / VECTOR));
  const [first, ...others] = new Set(sources.map((_, byte) => partOf(byte)));
  let result = first < 0 ? zeroVector(b) : parts[first];
  // Where each byte of the result is so far.
  let places = sources.map((source, byte) => (source ?? byte) % VECTOR);
  for (const other of others) {
    const next = (byte: number): number =>
      partOf(byte) === other ? VECTOR + ((sources[byte] ?? byte) % VECTOR) : places[byte];
    result = shuffle(result, other < 0 ? zeroVector(b) : parts[other], next);
    places = places.map((_, byte) => byte);
  }
  return places.every((place, byte) => place === byte) ? result : shuffle(result, result, (byte) => places[byte]);
}

/** Takes the lanes that the mask sets from `ifSet`. */
export function blend(mask: Parts, ifSet: Parts, otherwise: Parts): Parts {
  return mask.map((part, index) => ifSet[index].apply("v128.bitselect", otherwise[index], part));
}

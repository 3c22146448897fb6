import type { JavaClass } from "../../../classes/java-class.js";
import { VECTOR } from "../../../memory/address-map.js";
import type { Value } from "../../../wasm/value.js";
import type { Builder } from "../../instructions/builder.js";
import { type Kind, Kinds } from "../../kinds.js";
import { INTEGERS, type Parts } from "./lanes.js";

/** Two of Wasm's vectors. That unrolls a loop once, and gives a sum two chains that the processor can overlap. */
export const PREFERRED_BYTES = 2 * VECTOR;

const LANE_KINDS: Readonly<Record<string, Kind>> = {
  Byte: Kinds.B,
  Short: Kinds.S,
  Int: Kinds.I,
  Long: Kinds.J,
  Float: Kinds.F,
  Double: Kinds.D,
};

const SPECIES_NAME =
  /^jdk\/incubator\/vector\/(Byte|Short|Int|Long|Float|Double)(\d+|Max)Vector(?:\$\1\2(Mask|Shuffle))?$/;

/** One of the library's final classes of vectors, masks and shuffles. Its one field holds an array of its lanes. */
export interface Species {
  readonly type: JavaClass;
  /** A shuffle's lanes are integers as wide as its vector's. */
  readonly kind: Kind;
  readonly length: number;
  readonly partCount: number;
  /** Its array is a `boolean[]`. */
  readonly isMask: boolean;
}

export function speciesOf(type: JavaClass): Species | null {
  const match = type.loader.isBootstrap && SPECIES_NAME.exec(type.name);
  if (!match) return null;
  const [, lane, bits, role] = match;
  const bytes = bits === "Max" ? PREFERRED_BYTES : Number(bits) / 8;
  const { shift } = LANE_KINDS[lane];
  const kind = role ? INTEGERS[shift] : LANE_KINDS[lane];
  return { type, kind, length: bytes >> shift, partCount: Math.ceil(bytes / VECTOR), isMask: role === "Mask" };
}

/** What the meanings of `VectorSupport`'s methods need of the compiler. */
export interface VectorBuilder {
  readonly b: Builder;
  /** The value of a constant, which is 0 for null. Null for any other value. */
  constantOf(value: Value): number | null;
  /** Null unless the `Class` object is a constant. */
  speciesOf(mirror: Value): Species | null;
  unbox(species: Species, object: Value): Parts;
  box(species: Species, parts: Parts): Value;
}

/** Vectors to and from arrays and segments. The library has checked the bounds of the lanes that count. */
import { SCRATCH, VECTOR } from "../../../memory/address-map.js";
import type { Value } from "../../../wasm/value.js";
import type { Builder, Place } from "../../instructions/builder.js";
import { Kinds } from "../../kinds.js";
import { isOwn, relativeAddress } from "../addresses.js";
import { deferIf } from "../intrinsic.js";
import { lane } from "../simd.js";
import { INTEGERS, Lanes, type Parts } from "./lanes.js";
import { booleansOfMask, maskOfBooleans } from "./masks.js";
import type { Species } from "./species.js";

/** A base and an offset, as `Unsafe` takes them. */
export interface Address {
  readonly base: Value;
  readonly offset: Value;
  readonly isInArray: boolean;
}

/** The library's own code serves foreign memory. */
function placeOf(b: Builder, { base, offset, isInArray }: Address, more: number): Place {
  const index = isInArray ? offset : base.select(offset, relativeAddress(b, offset));
  if (!isInArray) deferIf(b, base.isZero().and(isOwn(index).isZero()));
  return { kind: Kinds.W, region: "anywhere", base, index: index.toInt(), offset: more };
}

/** A part with no lane set may lie anywhere, so the scratch memory stands in for it. Any other is near enough to be read. */
function maskedPlace(b: Builder, species: Species, address: Address, mask: Parts, index: number): Place {
  const place = placeOf(b, address, 0);
  const lanes = new Lanes(b, species.kind).bits;
  const isUsed = lanes.apply("bitmask", mask[index]).and(2 ** Math.min(species.length, lanes.perPart) - 1);
  return {
    ...place,
    base: isUsed.select(place.base, b.null()),
    index: isUsed.select(place.index!.add(index * VECTOR), SCRATCH),
  };
}

export function loadVector(b: Builder, species: Species, address: Address, mask: Parts | null = null): Parts {
  if (species.isMask) return maskOfBooleans(b, species, (index) => b.load(placeOf(b, address, index)));
  return Array.from({ length: species.partCount }, (_, index) =>
    mask
      ? b.load(maskedPlace(b, species, address, mask, index)).and(mask[index])
      : b.load(placeOf(b, address, index * VECTOR)),
  );
}

/** No other thread runs in between, so lanes that the mask leaves out can be written back as they are. */
export function storeVector(
  b: Builder,
  species: Species,
  address: Address,
  parts: Parts,
  mask: Parts | null = null,
): void {
  const bytes = species.isMask ? species.length : species.length << species.kind.shift;
  (species.isMask ? booleansOfMask(b, species, parts) : parts).forEach((part, index) => {
    const place = mask ? maskedPlace(b, species, address, mask, index) : placeOf(b, address, index * VECTOR);
    const stored = mask ? part.apply("v128.bitselect", b.load(place), mask[index]) : part;
    if (bytes >= VECTOR) b.store(place, stored);
    else b.store({ ...place, kind: INTEGERS[Math.log2(bytes)] }, lane(stored, bytes === 8 ? "i64x2" : "i32x4", 0));
  });
}

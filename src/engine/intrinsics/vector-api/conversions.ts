import { VECTOR } from "../../../memory/address-map.js";
import { ValueType } from "../../../wasm/operators.js";
import type { Value } from "../../../wasm/value.js";
import type { Builder } from "../../instructions/builder.js";
import { Kinds } from "../../kinds.js";
import { constantVector, gather, INTEGERS, Lanes, type Parts } from "./lanes.js";
import { Code } from "./lanewise.js";
import { bitsOfMask, maskOfBits } from "./masks.js";
import type { Species } from "./species.js";

/** Lanes, or for a reinterpretation bytes, that only the result has are zero. */
export function convert(b: Builder, code: number, from: Species, to: Species, parts: Parts): Parts {
  if (from.isMask) return from.kind.shift === to.kind.shift ? parts : maskOfBits(b, to, bitsOfMask(b, from, parts));
  const converted = code === Code.reinterpret ? parts : cast(b, from, to, parts, code === Code.castUnsigned);
  const bytes = from.length << (code === Code.reinterpret ? from : to).kind.shift;
  if (bytes >= to.length << to.kind.shift) return converted.slice(0, to.partCount);
  return Array.from({ length: to.partCount }, (_, index) =>
    gather(b, converted, (byte) => (index * VECTOR + byte < bytes ? index * VECTOR + byte : null)),
  );
}

/** JLS §5.1.2 and §5.1.3, for the lanes that both species have. */
function cast(b: Builder, from: Species, to: Species, parts: Parts, isUnsigned: boolean): Parts {
  const [source, target] = [new Lanes(b, from.kind), new Lanes(b, to.kind)];
  const length = Math.min(from.length, to.length);
  if (from.kind === to.kind) return parts;
  if (!source.isFloat && !target.isFloat) return resize(source, target, length, parts, isUnsigned);
  const ints = new Lanes(b, Kinds.I);
  if (to.kind === Kinds.F && !source.isFloat && source.size <= ints.size)
    return resize(source, ints, length, parts, false).map((part) => target.apply("convert_i32x4_s", part));
  if (from.kind === Kinds.F && !target.isFloat && target.size <= ints.size)
    return resize(
      ints,
      target,
      length,
      parts.map((part) => ints.apply("trunc_sat_f32x4_s", part)),
      false,
    );
  return target.build(length, (lane) => castScalar(source.extract(parts, lane), to.kind.type));
}

function resize(source: Lanes, target: Lanes, length: number, parts: Parts, isUnsigned: boolean): Parts {
  const count = Math.ceil(length / target.perPart);
  if (target.size <= source.size) {
    return Array.from({ length: count }, (_, index) =>
      gather(source.b, parts, (byte) => {
        const lane = (index * target.perPart + (byte >> target.kind.shift)) % length;
        return lane * source.size + (byte % target.size);
      }),
    );
  }
  const wider = new Lanes(source.b, INTEGERS[source.kind.shift + 1]);
  const suffix = `i${8 * source.size}x${source.perPart}_${isUnsigned ? "u" : "s"}`;
  const doubled = Array.from({ length: Math.ceil(length / wider.perPart) }, (_, index) =>
    wider.apply(`extend_${index % 2 === 0 ? "low" : "high"}_${suffix}`, parts[index >> 1]),
  );
  return wider.size === target.size ? doubled : resize(wider, target, length, doubled, isUnsigned);
}

/** At least one of the types is a floating-point one. */
function castScalar(scalar: Value, type: ValueType): Value {
  const [from, to] = [scalar.type, type].map(
    (each) => Object.entries(ValueType).find(([, value]) => value === each)![0],
  );
  if (from[0] === "i") return scalar.apply(`${to}.convert_${from}_s`);
  if (to[0] === "i") return scalar.apply(`${to}.trunc_sat_${from}_s`);
  return scalar.apply(type === ValueType.f32 ? "f32.demote_f64" : "f64.promote_f32");
}

/** Each lane of the result is the one that the shuffle's lane names, modulo the length. */
export function rearrange(b: Builder, { kind, length }: Species, parts: Parts, indices: Parts): Parts {
  const [lanes, bytes] = [new Lanes(b, kind).bits, new Lanes(b, Kinds.B)];
  return indices.map((part) => {
    const starts = lanes.apply("shl", part.and(lanes.splat(length - 1)), b.int(kind.shift));
    const sources = gather(b, [starts], (byte) => byte & -lanes.size).or(
      constantVector(b, (byte) => byte % lanes.size),
    );
    // `swizzle` gives 0 for the bytes that another part has.
    return parts
      .map((source, index) =>
        bytes.apply("swizzle", source, index === 0 ? sources : sources.xor(bytes.splat(index * VECTOR))),
      )
      .reduce((all, some) => all.or(some));
  });
}

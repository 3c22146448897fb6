/**
 * The Vector API (JEP 508) funnels every operation through a method of `VectorSupport`, with its class and operation code,
 * and a function that does it lane by lane. Where the JIT finds the first two constant, it uses the meanings here.
 * The interpreter always calls the function.
 */
import type { Method } from "../../../classes/method.js";
import { ValueType } from "../../../wasm/operators.js";
import type { Value } from "../../../wasm/value.js";
import { convert, rearrange } from "./conversions.js";
import { blend, Lanes, type Parts } from "./lanes.js";
import { Code, comparison, lanewise, type Operation, shifting } from "./lanewise.js";
import { allLanes, bitsOfMask, maskOfBits } from "./masks.js";
import { reduce } from "./reductions.js";
import type { Species, VectorBuilder } from "./species.js";
import { type Address, loadVector, storeVector } from "./transfers.js";

/** One call, once its class is known. */
class Call {
  readonly lanes: Lanes;

  constructor(
    readonly v: VectorBuilder,
    readonly species: Species,
    /** -1 for a method that has none. */
    readonly code: number,
    /** The class of its mask. */
    private readonly maskSpecies: Species | null,
  ) {
    this.lanes = new Lanes(v.b, species.kind);
  }

  unbox(object: Value): Parts {
    return this.v.unbox(this.species, object);
  }

  box(parts: Parts): Value {
    return this.v.box(this.species, parts);
  }

  /** An operation without a mask has no class for one either. */
  mask(object: Value): Parts | null {
    return this.maskSpecies && this.v.constantOf(object) !== 0 ? this.v.unbox(this.maskSpecies, object) : null;
  }

  /** Lanes that the mask leaves out are the first operand's. */
  each(operation: Operation | null, operands: Value[], maskObject: Value, ...scalars: Value[]): Value | null {
    if (!operation) return null;
    const [vectors, mask] = [operands.map((operand) => this.unbox(operand)), this.mask(maskObject)];
    const result = vectors[0].map((_, index) => operation(...vectors.map((parts) => parts[index]), ...scalars));
    return this.box(mask ? blend(mask, result, vectors[0]) : result);
  }

  bits(mask: Value): Value {
    return bitsOfMask(this.v.b, this.species, this.unbox(mask));
  }

  address(base: Value, offset: Value, isInSegment: Value): Address {
    return { base, offset, isInArray: this.v.constantOf(isInSegment) === 0 };
  }
}

/** Null leaves the call to the library. */
type Meaning = (call: Call, ...rest: Value[]) => Value | null | void;

const ANY_TRUE = 4;
const ALL_TRUE = 2;
const BITS_TO_MASK = 1;

const lanewiseOf =
  (arity: number): Meaning =>
  (call, ...rest) =>
    call.each(lanewise(call.lanes, call.code), rest.slice(0, arity), rest[arity]);

/**
 * A key is the method's name, then its first parameters: `code`, `class`, `mask` for the mask's class, and `_` for those that
 * the class implies or the meaning does not need. The meaning is given the rest.
 */
const MEANINGS: Readonly<Record<string, Meaning>> = {
  "unaryOp code class mask _ _": lanewiseOf(1),
  "binaryOp code class mask _ _": lanewiseOf(2),
  "ternaryOp code class mask _ _": lanewiseOf(3),
  "broadcastInt code class mask _ _": (call, vector, distance, mask) =>
    call.each(shifting(call.lanes, call.code), [vector], mask, distance),
  "blend class mask _ _": (call, otherwise, ifSet, mask) =>
    call.box(blend(call.mask(mask)!, call.unbox(ifSet), call.unbox(otherwise))),
  "reductionCoerced code class mask _ _": (call, vector, mask) =>
    reduce(call.v.b, call.code, call.species, call.unbox(vector), call.mask(mask)),

  "compare code class"(call, maskClass, _type, _length, left, right, maskObject) {
    const { v } = call;
    const [compare, species] = [comparison(call.lanes, call.code), v.speciesOf(maskClass)];
    if (!compare || !species) return null;
    const [rights, mask] = [call.unbox(right), v.constantOf(maskObject) === 0 ? null : v.unbox(species, maskObject)];
    const result = call.unbox(left).map((part, index) => compare(part, rights[index]));
    return v.box(species, mask ? result.map((part, index) => part.and(mask[index])) : result);
  },

  "fromBitsCoerced class _ _"(call, bits, mode) {
    const { v, species, lanes } = call;
    if (v.constantOf(mode) === null) return null;
    if (v.constantOf(mode) === BITS_TO_MASK) return call.box(maskOfBits(v.b, species, bits));
    return call.box(new Array<Value>(species.partCount).fill(lanes.bits.splat(lanes.bits.fromLong(bits))));
  },

  "extract class _ _"(call, vector, index) {
    if (call.species.isMask) return call.bits(vector).ushr(index.toLong()).and(1);
    const lane = call.v.constantOf(index);
    return lane === null ? null : call.lanes.toLong(call.lanes.extract(call.unbox(vector), lane));
  },

  "insert class _ _"(call, vector, index, bits) {
    const [lane, { lanes }] = [call.v.constantOf(index), call];
    if (lane === null) return null;
    const place = Math.floor(lane / lanes.perPart);
    const parts = call.unbox(vector);
    return call.box(parts.with(place, lanes.replace(parts[place], lane % lanes.perPart, lanes.fromLong(bits))));
  },

  "convert code class _ _"(call, toClass, _type, _length, vector) {
    const { v, code, species } = call;
    const to = v.speciesOf(toClass);
    return to && v.box(to, convert(v.b, code, species, to, call.unbox(vector)));
  },

  "rearrangeOp class"(call, shuffleClass, maskClass, _type, _length, vector, shuffle, maskObject) {
    const { v } = call;
    const [shuffles, masks] = [v.speciesOf(shuffleClass), v.speciesOf(maskClass)];
    if (!shuffles || (!masks && v.constantOf(maskObject) !== 0)) return null;
    const result = rearrange(v.b, call.species, call.unbox(vector), v.unbox(shuffles, shuffle));
    return call.box(masks ? v.unbox(masks, maskObject).map((part, index) => part.and(result[index])) : result);
  },

  "test code class _ _"(call, mask) {
    if (call.code === ANY_TRUE) return call.bits(mask).ne(0);
    return call.code === ALL_TRUE ? call.bits(mask).eq(allLanes(call.v.b, call.species)) : null;
  },

  "maskReductionCoerced code class _ _"(call, mask) {
    const [bits, { length }] = [call.bits(mask), call.species];
    if (call.code === Code.trueCount) return bits.unary("popcnt");
    if (call.code === Code.firstTrue) return bits.isZero().select(length, bits.unary("ctz"));
    return call.code === Code.lastTrue ? call.v.b.constant(ValueType.i64, 63).sub(bits.unary("clz")) : bits;
  },

  /** The library has seen that some lanes, but not all, are below the limit. */
  "indexPartiallyInUpperRange class _ _"({ v, species }, offset, limit) {
    const [count, all] = [limit.sub(offset), v.b.constant(ValueType.i64, -1)];
    return v.box(species, maskOfBits(v.b, species, count.below(64).select(all.shl(count).xor(-1), all)));
  },

  "load class _ _": (call, base, offset, isInSegment) =>
    call.box(loadVector(call.v.b, call.species, call.address(base, offset, isInSegment))),
  "loadMasked class mask _ _": (call, base, offset, isInSegment, mask) =>
    call.box(loadVector(call.v.b, call.species, call.address(base, offset, isInSegment), call.mask(mask))),
  "store class _ _": (call, base, offset, isInSegment, vector) =>
    storeVector(call.v.b, call.species, call.address(base, offset, isInSegment), call.unbox(vector)),

  /** Another process may share a segment, and write beside the lanes that are stored. */
  "storeMasked class mask _ _"(call, base, offset, isInSegment, vector, mask) {
    const address = call.address(base, offset, isInSegment);
    return address.isInArray ? storeVector(call.v.b, call.species, address, call.unbox(vector), call.mask(mask)) : null;
  },
};

/** Earlier libraries pass other arguments under the same names. This method came with the ones that are written here. */
const MARKER = "libraryUnaryOp";

export function isVectorOperation({ holder }: Method): boolean {
  return (
    holder.name === "jdk/internal/vm/vector/VectorSupport" &&
    holder.loader.isBootstrap &&
    holder.file.methods.some((method) => method.name === MARKER)
  );
}

/** Null if the library's own code must run. Then nothing has been changed. */
export function vectorOperation(v: VectorBuilder, { name }: Method, args: readonly Value[]): Value | null | void {
  const key = Object.keys(MEANINGS).find((each) => each.startsWith(`${name} `));
  if (!key) return null;
  const parameters = key.split(" ").slice(1);
  const given = (parameter: string): Value | undefined => args[parameters.indexOf(parameter)];
  const [code, maskClass] = [given("code"), given("mask")];
  const species = v.speciesOf(given("class")!);
  const knownCode = code ? v.constantOf(code) : -1;
  const masks = maskClass ? v.speciesOf(maskClass) : null;
  if (!species || knownCode === null || (maskClass && !masks && v.constantOf(maskClass) !== 0)) return null;
  return MEANINGS[key](new Call(v, species, knownCode, masks), ...args.slice(parameters.length));
}

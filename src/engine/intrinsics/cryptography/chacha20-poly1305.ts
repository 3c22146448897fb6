/** RFC 8439. Java 17's library has neither of these methods. */
import { VECTOR } from "../../../memory/address-map.js";
import { ArrayHeader } from "../../../memory/object-layout.js";
import { WORD } from "../../../memory/record.js";
import { int, load } from "../../../wasm/expression.js";
import type { Value } from "../../../wasm/value.js";
import { Kinds } from "../../kinds.js";
import { helper } from "../../stubs/helper.js";
import { deferIf, intrinsicsOf } from "../intrinsic.js";
import { elementAddress, isOutside, lengthOrZero } from "../ranges.js";
import { shuffle, vectorOf } from "../simd.js";

const STATE_WORDS = 16;
const COUNTER_WORD = 12;
const LANES = [0, 1, 2, 3];
const KEY_STREAM_BYTES = LANES.length * STATE_WORDS * WORD;

const addLanes = (left: Value, right: Value): Value => left.apply("i32x4.add", right);

function rotateLanes(vector: Value, distance: number): Value {
  if (distance % 8 === 0) return shuffle(vector, vector, (byte) => (byte & -WORD) + ((byte - distance / 8) & 3));
  return vector.apply("i32x4.shl", int(distance)).or(vector.apply("i32x4.shr_u", int(32 - distance)));
}

/** §2.3, for four blocks at once: each has a lane of every vector. */
const chaCha20 = helper("chaCha20", "AA>", "writes", (f, given, stream) => {
  const initial = (word: number): Value => {
    const lanes = load(given, ArrayHeader.end + word * WORD).apply("i32x4.splat");
    return word === COUNTER_WORD ? addLanes(lanes, vectorOf(Int32Array.from(LANES))) : lanes;
  };
  const state = Array.from({ length: STATE_WORDS }, (_, word) => f.let(initial(word)));
  f.for(0, 10, 1, () => {
    for (const slant of [0, 1]) {
      for (const column of LANES) {
        const [a, b, c, d] = LANES.map((row) => state[4 * row + ((column + slant * row) % 4)]);
        [16, 12, 8, 7].forEach((distance, step) => {
          const [sum, addend, rotated] = step % 2 === 0 ? [a, b, d] : [c, d, b];
          f.set(sum, addLanes(sum, addend));
          f.set(rotated, rotated.xor(sum));
          f.set(rotated, rotateLanes(rotated, distance));
        });
      }
    }
  });
  // Interleaving twice transposes four vectors.
  const interleave = (vectors: Value[]): Value[] =>
    LANES.map((index) => {
      const sourceOf = (byte: number): number => (byte & 4) * 4 + (index & 1) * 8 + (byte >> 3) * WORD + (byte & 3);
      return f.let(shuffle(vectors[index >> 1], vectors[(index >> 1) + 2], sourceOf));
    });
  for (const row of LANES) {
    const words = LANES.map((column) => f.let(addLanes(state[4 * row + column], initial(4 * row + column))));
    interleave(interleave(words)).forEach((part, block) =>
      f.store(stream, ArrayHeader.end + block * STATE_WORDS * WORD + row * VECTOR, part),
    );
  }
});

/** The library keeps a number modulo 2¹³⁰ - 5 as five signed digits of about 26 bits, the least significant first. */
const LIMBS = [0, 1, 2, 3, 4];
const LIMB_BITS = 26;
const LIMB_MASK = 2 ** LIMB_BITS - 1;

/** §2.5.1, for whole blocks. */
const poly1305 = helper("poly1305", "AIIAA>", "writes", (f, bytes, start, count, accumulator, key) => {
  const offsets = LIMBS.map((limb) => ArrayHeader.end + (limb << Kinds.J.shift));
  const [sum, r] = [accumulator, key].map((array) => offsets.map((offset) => f.let(load(array, offset, "i64.load"))));
  const wrapped = r.map((limb) => f.let(limb.mul(5)));
  const first = f.let(elementAddress(bytes, start, 0));
  f.for(first, f.let(first.add(count.and(-VECTOR))), VECTOR, (at) => {
    const terms = LIMBS.map((limb) => {
      const digit = load(at, 3 * limb, "i64.load32_u").ushr(2 * limb);
      return f.let(sum[limb].add(limb === 4 ? digit.or(1 << 24) : digit.and(LIMB_MASK)));
    });
    for (const limb of LIMBS) {
      const products = terms.map((term, other) =>
        term.mul(other <= limb ? r[limb - other] : wrapped[limb - other + 5]),
      );
      f.set(
        sum[limb],
        products.reduce((total, product) => total.add(product)),
      );
    }
    // Two chains of carries, which run side by side.
    for (const limb of [0, 3, 1, 4, 2, 0, 3]) {
      const [next, carry] = [sum[(limb + 1) % LIMBS.length], sum[limb].shr(LIMB_BITS)];
      f.set(next, next.add(limb === 4 ? carry.mul(5) : carry));
      f.set(sum[limb], sum[limb].and(LIMB_MASK));
    }
  });
  offsets.forEach((offset, limb) => f.store(accumulator, offset, sum[limb]));
});

export const CHACHA20_POLY1305_HELPERS = [chaCha20, poly1305];

export const CHACHA20_POLY1305_INTRINSICS = [
  ...intrinsicsOf("com/sun/crypto/provider/ChaCha20Cipher", {
    /** It may make any number of blocks, and gives their length. */
    "static implChaCha20Block([I[B)I"(b, state, stream) {
      deferIf(b, lengthOrZero(b, state).ne(STATE_WORDS).or(lengthOrZero(b, stream).below(KEY_STREAM_BYTES)));
      b.call(chaCha20, state, stream);
      return b.int(KEY_STREAM_BYTES);
    },
  }),
  ...intrinsicsOf("com/sun/crypto/provider/Poly1305", {
    "processMultipleBlocks([BII[J[J)V"(b, _, bytes, start, count, accumulator, key) {
      deferIf(b, isOutside(start, count, lengthOrZero(b, bytes)));
      deferIf(b, lengthOrZero(b, accumulator).ne(LIMBS.length).or(lengthOrZero(b, key).ne(LIMBS.length)));
      b.call(poly1305, bytes, start, count, accumulator, key);
    },
  }),
];

import { SCRATCH, VECTOR } from "../../../memory/address-map.js";
import { ArrayHeader } from "../../../memory/object-layout.js";
import { WORD } from "../../../memory/record.js";
import { int, load, type Local } from "../../../wasm/expression.js";
import type { FunctionBuilder } from "../../../wasm/function-builder.js";
import { ValueType } from "../../../wasm/operators.js";
import type { Value } from "../../../wasm/value.js";
import { type Kind, Kinds } from "../../kinds.js";
import { helper } from "../../stubs/helper.js";
import { deferIf, type Intrinsic, intrinsicsOf } from "../intrinsic.js";
import { type LibraryField, referenceIn } from "../library-fields.js";
import { elementAddress, isOutside, lengthOrZero } from "../ranges.js";
import { loadVector, reverseBytes, shuffle, vectorOf } from "../simd.js";

/** Every block has this many words. */
const BLOCK_WORDS = 16;

/** Writes all of a compression function's rounds. They change `state`. `at` is the address of the block. */
type Rounds = (f: FunctionBuilder, state: Local[], at: Value) => void;

const rotateLeft = (word: Value, distance: number): Value => word.binary("rotl", distance);
const rotateRight = (word: Value, distance: number): Value => word.binary("rotr", distance);
const choice = (x: Value, y: Value, z: Value): Value => x.and(y.xor(z)).xor(z);
const majority = (x: Value, y: Value, z: Value): Value => x.and(y).or(x.or(y).and(z));
const parity = (x: Value, y: Value, z: Value): Value => x.xor(y.xor(z));

/** Renames the working variables, where the standards move each one's value to the next. */
function advance(state: Local[]): void {
  state.unshift(state.pop()!);
}

/** RFC 1321 §3.4. */
const md5: Rounds = (f, state, at) => {
  const block = Array.from({ length: BLOCK_WORDS }, (_, index) => f.let(load(at, index * WORD)));
  const passes = [
    { mix: choice, first: 0, stride: 1, distances: [7, 12, 17, 22] },
    { mix: (x: Value, y: Value, z: Value) => choice(z, x, y), first: 1, stride: 5, distances: [5, 9, 14, 20] },
    { mix: parity, first: 5, stride: 3, distances: [4, 11, 16, 23] },
    { mix: (x: Value, y: Value, z: Value) => y.xor(x.or(z.xor(-1))), first: 0, stride: 7, distances: [6, 10, 15, 21] },
  ];
  for (let round = 0; round < 64; round++) {
    const { mix, first, stride, distances } = passes[round >> 4];
    const [a, b, c, d] = state;
    const sine = (Math.abs(Math.sin(round + 1)) * 2 ** 32) | 0;
    const sum = block[(first + stride * round) % BLOCK_WORDS]
      .add(sine)
      .add(a)
      .add(mix(b, c, d));
    f.set(a, rotateLeft(sum, distances[round % 4]).add(b));
    advance(state);
  }
};

/** FIPS 180-4 §6.1.2. */
const sha1: Rounds = (f, state, at) => {
  const block = Array.from({ length: BLOCK_WORDS }, (_, index) => {
    const word = f.let(load(at, index * WORD));
    return f.let(rotateRight(word.and(0xff00ff), 8).or(rotateLeft(word, 8).and(0xff00ff)));
  });
  for (let round = 0; round < 80; round++) {
    const ago = (count: number): Local => block[(round - count) % BLOCK_WORDS];
    if (round >= BLOCK_WORDS) f.set(ago(0), rotateLeft(ago(3).xor(ago(8)).xor(ago(14)).xor(ago(16)), 1));
    const pass = Math.floor(round / 20);
    const root = (Math.sqrt([2, 3, 5, 10][pass]) * 2 ** 30) | 0;
    const [a, b, c, d, e] = state;
    f.set(
      e,
      ago(0)
        .add(root)
        .add(e)
        .add([choice, parity, majority, parity][pass](b, c, d))
        .add(rotateLeft(a, 5)),
    );
    f.set(b, rotateLeft(b, 30));
    advance(state);
  }
};

/** The first `bits` bits of the fractions of the cube roots of the first primes (FIPS 180-4 §4.2.2). */
function cubeRootFractions(count: number, bits: number): bigint[] {
  const primes: bigint[] = [];
  for (let n = 2n; primes.length < count; n++) if (primes.every((prime) => n % prime !== 0n)) primes.push(n);
  return primes.map((prime) => {
    let root = 0n;
    for (let bit = 8n << BigInt(bits); bit > 0n; bit >>= 1n)
      if ((root | bit) ** 3n <= prime << BigInt(3 * bits)) root |= bit;
    return BigInt.asIntN(bits, root);
  });
}

/**
 * FIPS 180-4 §6.2.2 and §6.4.2. The distances are those of Σ0, Σ1, σ0 and σ1. The message schedule is computed in vectors,
 * a block's length ahead of the rounds, which leaves the scalar registers to the state.
 */
const sha2 =
  (rounds: number, word: Kind, ...distances: number[][]): Rounds =>
  (f, state, at) => {
    const size = 1 << word.shift;
    const [bits, lanes] = [8 * size, VECTOR / size];
    const inLanes = (name: string, vector: Value, other: Value): Value =>
      vector.apply(`i${bits}x${lanes}.${name}`, other);
    const [bigSigma0, bigSigma1] = distances.map(
      ([first, second, third]) =>
        (x: Value) =>
          parity(rotateRight(x, first), rotateRight(x, second), rotateRight(x, third)),
    );
    const [sigma0, sigma1] = distances.slice(2).map((rights) => (vector: Value) => {
      const x = f.let(vector);
      const terms = [
        ...rights.map((by) => inLanes("shr_u", x, int(by))),
        ...rights.slice(0, 2).map((by) => inLanes("shl", x, int(bits - by))),
      ];
      return terms[0].xor(terms[1]).xor(terms[2].xor(terms[3])).xor(terms[4]);
    });
    const fractions = cubeRootFractions(rounds, bits);
    const none = f.let(int(0).apply("i32x4.splat"));
    const schedule: Value[] = [];
    const wordsFrom = (first: number): Value => {
      const [low, high = none] = schedule.slice(Math.floor(first / lanes));
      return first % lanes === 0 ? low : shuffle(low, high, (byte) => byte + (first % lanes) * size);
    };
    const extend = (): void => {
      const first = schedule.length * lanes;
      const next = f.local(ValueType.v128);
      if (first < BLOCK_WORDS) f.set(next, reverseBytes(f.let(loadVector(at, first * size)), size));
      else {
        const terms = [wordsFrom(first - 7), sigma0(wordsFrom(first - 15)), sigma1(wordsFrom(first - 2))];
        f.set(
          next,
          terms.reduce((sum, term) => inLanes("add", sum, term), wordsFrom(first - 16)),
        );
        // The last two of four words depend on the first two.
        if (lanes > 2) f.set(next, inLanes("add", next, sigma1(shuffle(none, next, (byte) => byte + 2 * size))));
      }
      schedule.push(next);
      const constants = fractions.slice(first, first + lanes);
      const vector = vectorOf(size === 8 ? BigInt64Array.from(constants) : Int32Array.from(constants, Number));
      f.store(SCRATCH, first * size, inLanes("add", next, vector));
    };
    for (let round = 0; round < rounds; round++) {
      while (schedule.length * lanes < Math.min(round + BLOCK_WORDS + 1, rounds)) extend();
      const [a, b, c, d, e, f0, g, h] = state;
      f.set(
        h,
        load(SCRATCH, round * size, word.load)
          .add(h)
          .add(choice(e, f0, g))
          .add(bigSigma1(e)),
      );
      f.set(d, d.add(h));
      f.set(h, h.add(majority(a, b, c)).add(bigSigma0(a)));
      // V8 computes a value as late as it can. Without a use here, it would do all the loads first and spill them.
      f.store(SCRATCH, round * size, h);
      advance(state);
    }
  };

interface Digest {
  readonly name: string;
  readonly word: Kind;
  readonly stateWords: number;
  readonly stateField: LibraryField;
  readonly rounds: Rounds;
}

/** The library's classes, by their simple names. */
const DIGESTS: readonly Digest[] = [
  { name: "MD5", word: Kinds.I, stateWords: 4, stateField: "md5State", rounds: md5 },
  { name: "SHA", word: Kinds.I, stateWords: 5, stateField: "sha1State", rounds: sha1 },
  {
    name: "SHA2",
    word: Kinds.I,
    stateWords: 8,
    stateField: "sha256State",
    rounds: sha2(64, Kinds.I, [2, 13, 22], [6, 11, 25], [7, 18, 3], [17, 19, 10]),
  },
  {
    name: "SHA5",
    word: Kinds.J,
    stateWords: 8,
    stateField: "sha512State",
    rounds: sha2(80, Kinds.J, [28, 34, 39], [14, 18, 41], [1, 8, 7], [19, 61, 6]),
  },
];

export const DIGEST_HELPERS = DIGESTS.map(({ name, word, stateWords, rounds }) =>
  helper(`compress${name}`, "AAI>", "writes", (f, stateArray, bytes, start) => {
    const at = f.let(elementAddress(bytes, start, 0));
    const offsets = Array.from({ length: stateWords }, (_, index) => ArrayHeader.end + (index << word.shift));
    const state = offsets.map((offset) => f.let(load(stateArray, offset, word.load)));
    rounds(f, state, at);
    offsets.forEach((offset, index) =>
      f.store(stateArray, offset, load(stateArray, offset, word.load).add(state[index])),
    );
  }),
);

export const DIGEST_INTRINSICS = DIGESTS.flatMap(({ name, word, stateWords, stateField }, index): Intrinsic[] =>
  intrinsicsOf(
    `sun/security/provider/${name}`,
    {
      "implCompress0([BI)V"(b, digest, bytes, start) {
        deferIf(b, isOutside(start, b.int(BLOCK_WORDS << word.shift), lengthOrZero(b, bytes)));
        const state = referenceIn(b, digest, stateField);
        deferIf(b, lengthOrZero(b, state).ne(stateWords));
        b.call(DIGEST_HELPERS[index], state, bytes, start);
      },
    },
    { fields: [stateField] },
  ),
);

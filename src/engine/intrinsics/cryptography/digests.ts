import { ArrayHeader } from "../../../memory/object-layout.js";
import { constant, load, type Local } from "../../../wasm/expression.js";
import type { FunctionBuilder } from "../../../wasm/function-builder.js";
import { ValueType } from "../../../wasm/operators.js";
import type { Value } from "../../../wasm/value.js";
import { type Kind, Kinds } from "../../kinds.js";
import { helper } from "../../stubs/helper.js";
import { deferIf, type Intrinsic, intrinsicsOf } from "../intrinsic.js";
import { type LibraryField, referenceIn } from "../library-fields.js";
import { elementAddress, isOutside, lengthOrZero } from "../ranges.js";

/** Every block has this many words. */
const BLOCK_WORDS = 16;

/** Writes all of a compression function's rounds. They change `state`, and may overwrite `block`. */
type Rounds = (f: FunctionBuilder, state: Local[], block: Local[]) => void;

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
const md5: Rounds = (f, state, block) => {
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
const sha1: Rounds = (f, state, block) => {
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

/** FIPS 180-4 §6.2.2 and §6.4.2. The distances are those of Σ0, Σ1, σ0 and σ1. */
const sha2 =
  (rounds: number, bits: number, ...distances: number[][]): Rounds =>
  (f, state, block) => {
    const [bigSigma0, bigSigma1, sigma0, sigma1] = distances.map(
      ([first, second, third], index) =>
        (x: Value) =>
          parity(rotateRight(x, first), rotateRight(x, second), index < 2 ? rotateRight(x, third) : x.ushr(third)),
    );
    cubeRootFractions(rounds, bits).forEach((fraction, round) => {
      const ago = (count: number): Local => block[(round - count) % BLOCK_WORDS];
      if (round >= BLOCK_WORDS)
        f.set(
          ago(0),
          ago(16)
            .add(sigma0(ago(15)))
            .add(ago(7))
            .add(sigma1(ago(2))),
        );
      const [a, b, c, d, e, f0, g, h] = state;
      f.set(
        h,
        ago(0)
          .add(constant(h.type, fraction))
          .add(h)
          .add(choice(e, f0, g))
          .add(bigSigma1(e)),
      );
      f.set(d, d.add(h));
      f.set(h, h.add(majority(a, b, c)).add(bigSigma0(a)));
      advance(state);
    });
  };

function loadBigEndian(f: FunctionBuilder, at: Value, offset: number, type: ValueType): Value {
  if (type === ValueType.i64) {
    const [high, low] = [0, 4].map((half) => loadBigEndian(f, at, offset + half, ValueType.i32).toUnsignedLong());
    return high.shl(32).or(low);
  }
  const word = f.let(load(at, offset));
  return rotateRight(word.and(0xff00ff), 8).or(rotateLeft(word, 8).and(0xff00ff));
}

interface Digest {
  readonly name: string;
  readonly word: Kind;
  readonly stateWords: number;
  readonly stateField: LibraryField;
  readonly isLittleEndian?: boolean;
  readonly rounds: Rounds;
}

/** The library's classes, by their simple names. */
const DIGESTS: readonly Digest[] = [
  { name: "MD5", word: Kinds.I, stateWords: 4, stateField: "md5State", isLittleEndian: true, rounds: md5 },
  { name: "SHA", word: Kinds.I, stateWords: 5, stateField: "sha1State", rounds: sha1 },
  {
    name: "SHA2",
    word: Kinds.I,
    stateWords: 8,
    stateField: "sha256State",
    rounds: sha2(64, 32, [2, 13, 22], [6, 11, 25], [7, 18, 3], [17, 19, 10]),
  },
  {
    name: "SHA5",
    word: Kinds.J,
    stateWords: 8,
    stateField: "sha512State",
    rounds: sha2(80, 64, [28, 34, 39], [14, 18, 41], [1, 8, 7], [19, 61, 6]),
  },
];

export const DIGEST_HELPERS = DIGESTS.map(({ name, word, stateWords, isLittleEndian, rounds }) =>
  helper(`compress${name}`, "AAI>", "writes", (f, stateArray, bytes, start) => {
    const at = f.let(elementAddress(bytes, start, 0));
    const block = Array.from({ length: BLOCK_WORDS }, (_, index) =>
      f.let(isLittleEndian ? load(at, index << word.shift) : loadBigEndian(f, at, index << word.shift, word.type)),
    );
    const offsets = Array.from({ length: stateWords }, (_, index) => ArrayHeader.end + (index << word.shift));
    const state = offsets.map((offset) => f.let(load(stateArray, offset, word.load)));
    rounds(f, state, block);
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
    [stateField],
  ),
);

/** AES over many blocks (NIST SP 800-38A). The host may have the processor's AES instructions, so long runs are offered to it. */
import type { AesMode, Host } from "../../../host/host.js";
import { KB } from "../../../memory/address-map.js";
import type { Memory } from "../../../memory/memory.js";
import { ArrayHeader } from "../../../memory/object-layout.js";
import { constant, load } from "../../../wasm/expression.js";
import type { FunctionBuilder } from "../../../wasm/function-builder.js";
import { ValueType } from "../../../wasm/operators.js";
import type { Value } from "../../../wasm/value.js";
import type { Builder, Helper } from "../../instructions/builder.js";
import { Kinds } from "../../kinds.js";
import { helper, importedHelper } from "../../stubs/helper.js";
import { deferIf, type IntrinsicMeaning, intrinsicsOf } from "../intrinsic.js";
import { isHolderOf, libraryField, type LibraryField, referenceIn } from "../library-fields.js";
import { elementAddress, isOutside, lengthOrZero } from "../ranges.js";
import { lane, loadVector, reverseBytes } from "../simd.js";
import { BLOCK, cipherBlock, DECRYPTION, type Direction, ENCRYPTION, prepareAes } from "./aes.js";

/** Fewer bytes take less time here than a call of the host does. */
const HOST_MINIMUM = 2 * KB;
const MODES: readonly AesMode[] = ["ecb", "cbc", "ctr"];

/** `(mode, isDecrypting, key, iv, from, to, bytes)`. Gives 0 if the host has no AES. */
const hostAes = importedHelper("hostAes", "IIAAIII>I", "writes");

export function aesImports(memory: Memory, host: Host): Record<string, (...args: number[]) => number> {
  const contents = (array: number): Uint8Array =>
    memory.bytes((array >>> 0) + ArrayHeader.end, memory.int((array >>> 0) + ArrayHeader.length));
  return {
    hostAes(mode, isDecrypting, key, iv, from, to, bytes) {
      if (!host.aes) return 0;
      const cipher = { mode: MODES[mode], isDecrypting: isDecrypting !== 0, key: contents(key), iv: contents(iv) };
      return Number(host.aes(cipher, memory.bytes(from >>> 0, bytes), memory.bytes(to >>> 0, bytes)));
    },
  };
}

/** The library's arrays, and the addresses of the text. */
interface Run {
  readonly roundKeys: Value;
  readonly key: Value;
  readonly iv: Value;
  readonly from: Value;
  readonly to: Value;
}

/** Has the host do `bytes` bytes, or else does `step` at the offset of each block. */
function eachBlock(
  f: FunctionBuilder,
  mode: AesMode,
  direction: Direction,
  { key, iv, from, to }: Run,
  bytes: Value,
  step: (input: Value, offset: Value) => Value,
): void {
  f.block((done) => {
    const request = [MODES.indexOf(mode), Number(direction === DECRYPTION), key, iv, from, to, bytes];
    f.if(bytes.ge(HOST_MINIMUM), () => f.branchIf(f.call(hostAes, ...request), done));
    f.for(0, bytes, BLOCK, (at) => f.store(to.add(at), 0, step(f.let(loadVector(from.add(at))), at)));
  });
}

function modeHelper(name: string, write: (f: FunctionBuilder, run: Run, bytes: Value) => void): Helper {
  return helper(name, "AAAAIAII>", "writes", (f, roundKeys, key, iv, input, inputStart, output, outputStart, bytes) => {
    prepareAes(f);
    const [from, to] = [f.let(elementAddress(input, inputStart, 0)), f.let(elementAddress(output, outputStart, 0))];
    write(f, { roundKeys, key, iv, from, to }, bytes);
  });
}

const [encryptEach, decryptEach] = [ENCRYPTION, DECRYPTION].map((direction, index) =>
  modeHelper(`aesEach${index}`, (f, run, bytes) =>
    eachBlock(f, "ecb", direction, run, bytes, (input) => cipherBlock(f, direction, run.roundKeys, input)),
  ),
);

/** Both leave the last block of ciphertext in `iv`. */
const [encryptChained, decryptChained] = [ENCRYPTION, DECRYPTION].map((direction, index) =>
  modeHelper(`aesChained${index}`, (f, run, bytes) => {
    f.returnIf(bytes.isZero());
    const lastInput = f.let(loadVector(run.from.add(bytes), -BLOCK));
    const previous = f.let(loadVector(run.iv, ArrayHeader.end));
    eachBlock(f, "cbc", direction, run, bytes, (input) => {
      const output =
        direction === ENCRYPTION
          ? cipherBlock(f, direction, run.roundKeys, input.xor(previous))
          : f.let(cipherBlock(f, direction, run.roundKeys, input).xor(previous));
      f.set(previous, direction === ENCRYPTION ? output : input);
      return output;
    });
    f.store(run.iv, ArrayHeader.end, direction === ENCRYPTION ? loadVector(run.to.add(bytes), -BLOCK) : lastInput);
  }),
);

/** `iv` is the counter, a big-endian number. */
const cryptCounted = modeHelper("aesCounted", (f, run, bytes) => {
  const first = f.let(reverseBytes(f.let(loadVector(run.iv, ArrayHeader.end)), BLOCK));
  const counterAt = (offset: Value): Value => {
    const low = f.let(lane(first, "i64x2", 0).add(offset.ushr(Math.log2(BLOCK)).toUnsignedLong()));
    const high = lane(first, "i64x2", 1).add(low.below(lane(first, "i64x2", 0)).toUnsignedLong());
    return reverseBytes(f.let(low.apply("i64x2.splat").apply("i64x2.replace_lane 1", high)), BLOCK);
  };
  eachBlock(f, "ctr", ENCRYPTION, run, bytes, (input, offset) =>
    input.xor(cipherBlock(f, ENCRYPTION, run.roundKeys, counterAt(offset))),
  );
  f.store(run.iv, ArrayHeader.end, counterAt(bytes));
});

/** Any number of bytes. `stream` holds a block of the key stream, of which `used` bytes are spent. Gives the new `used`. */
const cryptStream = helper(
  "aesStream",
  "AAAAIAIIAI>I",
  "writes",
  (f, roundKeys, key, counter, input, inputAt, output, outputAt, bytes, stream, used) => {
    const advance = (count: Value | number): void => {
      for (const at of [inputAt, outputAt]) f.set(at, at.add(count));
      f.set(bytes, bytes.sub(count));
    };
    const spendStream = (): void =>
      f.while(used.below(BLOCK).and(bytes.ne(0)), () => {
        const [text, pad] = [elementAddress(input, inputAt, 0), elementAddress(stream, used, 0)];
        const byte = load(text, 0, "i32.load8_u").xor(load(pad, 0, "i32.load8_u"));
        f.store(elementAddress(output, outputAt, 0), 0, byte, "i32.store8");
        f.set(used, used.add(1));
        advance(1);
      });
    spendStream();
    const whole = f.let(bytes.and(-BLOCK));
    f.run(f.call(cryptCounted, roundKeys, key, counter, input, inputAt, output, outputAt, whole));
    advance(whole);
    f.if(bytes, () => {
      f.store(stream, ArrayHeader.end, constant(ValueType.i64, 0).apply("i64x2.splat"));
      f.run(f.call(cryptCounted, roundKeys, key, counter, stream, 0, stream, 0, BLOCK));
      f.set(used, 0);
      spendStream();
    });
    f.return(used);
  },
);

export const AES_MODE_HELPERS = [encryptEach, decryptEach, encryptChained, decryptChained, cryptCounted, cryptStream];

/** An `AESCrypt`'s round keys and its key. It has neither before it is initialised. */
function keysOf(b: Builder, cipher: Value): Value[] {
  const keys = [referenceIn(b, cipher, "aesRoundKeys"), referenceIn(b, cipher, "aesKey")];
  deferIf(b, keys[0].isZero().or(keys[1].isZero()));
  return keys;
}

const cipherOf = (b: Builder, mode: Value): Value => referenceIn(b, mode, "embeddedCipher");

/** Checks the ranges, and gives them as the helpers take them. */
function textOf(b: Builder, [input, inputStart, bytes, output, outputStart]: Value[]): Value[] {
  deferIf(
    b,
    isOutside(inputStart, bytes, lengthOrZero(b, input)).or(isOutside(outputStart, bytes, lengthOrZero(b, output))),
  );
  return [input, inputStart, output, outputStart, bytes];
}

const oneBlock =
  (each: Helper): IntrinsicMeaning =>
  (b, cipher, input, inputStart, output, outputStart) =>
    b.call(each, ...keysOf(b, cipher), b.null(), ...textOf(b, [input, inputStart, b.int(BLOCK), output, outputStart]));

const wholeBlocks =
  (run: Helper, iv?: LibraryField): IntrinsicMeaning =>
  (b, mode, ...text) => {
    const [, , bytes] = text;
    deferIf(b, bytes.and(BLOCK - 1));
    b.call(run, ...keysOf(b, cipherOf(b, mode)), iv ? referenceIn(b, mode, iv) : b.null(), ...textOf(b, text));
    return bytes;
  };

const KEY_FIELDS: LibraryField[] = ["aesRoundKeys", "aesKey"];

/** The modes also serve other ciphers. */
const withAes = (...fields: LibraryField[]) => ({
  fields: [...KEY_FIELDS, "embeddedCipher", ...fields],
  condition: (b: Builder, mode: Value) => isHolderOf(b, cipherOf(b, mode), "aesRoundKeys"),
});

export const AES_INTRINSICS = [
  ...intrinsicsOf(
    "com/sun/crypto/provider/AESCrypt",
    { "implEncryptBlock([BI[BI)V": oneBlock(encryptEach), "implDecryptBlock([BI[BI)V": oneBlock(decryptEach) },
    { fields: KEY_FIELDS },
  ),
  ...intrinsicsOf(
    "com/sun/crypto/provider/ElectronicCodeBook",
    { "implECBEncrypt([BII[BI)I": wholeBlocks(encryptEach), "implECBDecrypt([BII[BI)I": wholeBlocks(decryptEach) },
    withAes(),
  ),
  ...intrinsicsOf(
    "com/sun/crypto/provider/CipherBlockChaining",
    {
      "implEncrypt([BII[BI)I": wholeBlocks(encryptChained, "chainingBlock"),
      "implDecrypt([BII[BI)I": wholeBlocks(decryptChained, "chainingBlock"),
    },
    withAes("chainingBlock"),
  ),
  ...intrinsicsOf(
    "com/sun/crypto/provider/CounterMode",
    {
      "implCrypt([BII[BI)I"(b, mode, ...text) {
        const used = libraryField(b, Kinds.I, mode, "keyStreamUsed");
        const state = [...keysOf(b, cipherOf(b, mode)), referenceIn(b, mode, "counter")];
        const stream = [referenceIn(b, mode, "keyStream"), b.load(used)];
        b.store(used, b.call(cryptStream, ...state, ...textOf(b, text), ...stream));
        return text[2];
      },
    },
    withAes("counter", "keyStream", "keyStreamUsed"),
  ),
];

import { CRC_TABLES, KB, SCRATCH, VECTOR } from "../../memory/address-map.js";
import { alignUp, WORD } from "../../memory/record.js";
import { int, load, type Local } from "../../wasm/expression.js";
import type { FunctionBuilder } from "../../wasm/function-builder.js";
import type { Operand, Value } from "../../wasm/value.js";
import type { Helper } from "../instructions/builder.js";
import { helper } from "../stubs/helper.js";
import { lesser } from "./ranges.js";
import { loadVector } from "./simd.js";

/** The bytes that one step through the tables takes in. */
const STEP = 8;
const TABLE_BYTES = 256 * WORD;

interface Polynomial {
  readonly name: string;
  /** Reflected, as RFC 1952 §8 has it. */
  readonly bits: number;
  /** The exponents of a multiple of it that has few terms, the highest first. */
  readonly multiple: readonly number[];
  readonly tables: number;
}

/** Both take and give the register, which is the complement of the checksum. */
interface Crc {
  /** `(register, byte)` */
  readonly ofByte: Helper;
  /** `(register, base, offset, count)` */
  readonly ofBlock: Helper;
}

/** Squaring a polynomial doubles its exponents, so in a multiple each may stand for this many bytes in place of a bit. */
const UNIT = 8;
/** In the scratch memory: what is left of a long block, then the last bytes of the quotient. */
const [REMAINDER, QUOTIENT, QUOTIENT_END] = [SCRATCH, SCRATCH + 3 * KB, SCRATCH + 13 * KB];

/**
 * Divides a long block by the multiple, which takes only a few exclusive ors for each vector and leaves the checksum as it is.
 * Then the other arguments describe the remainder.
 */
function shorten(f: FunctionBuilder, { multiple }: Polynomial, register: Local, at: Local, count: Local): void {
  const distances = multiple.slice(1).map((exponent) => (multiple[0] - exponent) * UNIT);
  const reach = alignUp(distances.at(-1)!, VECTOR);
  f.if(count.above(2 * reach), () => {
    // Points `reach` bytes before the next vector of the quotient.
    const window = f.let(QUOTIENT);
    const next = distances.reduce((sum, distance) => sum.xor(loadVector(window, reach - distance)), loadVector(at));
    const advance = (): void => [at, window].forEach((address) => f.set(address, address.add(VECTOR)));
    f.fill(QUOTIENT, 0, reach);
    f.store(QUOTIENT, reach - distances.at(-1)!, register);
    f.while(count.ge(reach + VECTOR), () => {
      const run = f.let(lesser(count.sub(reach), int(QUOTIENT_END - QUOTIENT - reach)).and(-VECTOR));
      f.while(window.below(run.add(QUOTIENT)), () => {
        f.store(window, reach, next);
        advance();
      });
      f.copy(QUOTIENT, window, reach);
      f.set(window, QUOTIENT);
      f.set(count, count.sub(run));
    });
    f.fill(QUOTIENT + reach, 0, reach + VECTOR);
    f.for(0, count, VECTOR, (offset) => {
      f.store(offset, REMAINDER, next);
      advance();
    });
    f.set(register, 0);
    f.set(at, REMAINDER);
  });
}

function crcOf(polynomial: Polynomial): Crc {
  const { name, bits, tables } = polynomial;
  /** Table `k` gives the effect of a byte that `k` more follow. */
  const effectOf = (byte: Value, table: number): Value => load(byte.and(0xff).shl(2), tables + table * TABLE_BYTES);
  const step = (register: Value, byte: Operand): Value => register.ushr(8).xor(effectOf(register.xor(byte), 0));
  const fillTables = (f: FunctionBuilder): void =>
    f.ifRare(load(tables, WORD).isZero(), () => {
      f.for(0, 256, 1, (byte) => {
        const register = f.let(byte);
        f.for(0, 8, 1, () => f.set(register, register.ushr(1).xor(register.and(1).select(bits | 0, 0))));
        f.store(byte.shl(2), tables, register);
      });
      f.for(0, (STEP - 1) * TABLE_BYTES, WORD, (entry) =>
        f.store(entry, tables + TABLE_BYTES, step(load(entry, tables), 0)),
      );
    });

  return {
    ofByte: helper(`${name}OfByte`, "II>I", "pure", (f, register, byte) => {
      fillTables(f);
      f.return(step(register, byte));
    }),
    ofBlock: helper(`${name}OfBlock`, "IAII>I", "reads", (f, register, base, offset, count) => {
      fillTables(f);
      const at = f.let(base.add(offset));
      shorten(f, polynomial, register, at, count);
      const end = f.let(at.add(count));
      f.while(end.sub(at).ge(STEP), () => {
        const words = [f.let(load(at).xor(register)), f.let(load(at, WORD))];
        const effects = Array.from({ length: STEP }, (_, i) =>
          effectOf(words[i >> 2].ushr(8 * (i % WORD)), STEP - 1 - i),
        );
        f.set(
          register,
          effects.reduceRight((sum, effect) => sum.xor(effect)),
        );
        f.set(at, at.add(STEP));
      });
      f.for(at, end, 1, (rest) => f.set(register, step(register, load(rest, 0, "i32.load8_u"))));
      f.return(register);
    }),
  };
}

export const CRC32 = crcOf({ name: "crc32", bits: 0xedb88320, multiple: [300, 155, 117, 89, 0], tables: CRC_TABLES });
export const CRC32C = crcOf({
  name: "crc32c",
  bits: 0x82f63b78,
  multiple: [209, 144, 54, 39, 14, 0],
  tables: CRC_TABLES + STEP * TABLE_BYTES,
});

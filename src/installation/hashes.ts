// Hashes against accidents, not attackers. Node's own come in modules that take longer to load than these take to run.
import type { AddressRange, Memory } from "../memory/memory.js";
import { constant, load } from "../wasm/expression.js";
import { ModuleBuilder } from "../wasm/module-builder.js";
import { ValueType } from "../wasm/operators.js";

import type { Value } from "../wasm/value.js";

const { i32, i64 } = ValueType;
const MIXER = 0x2545f4914f6cdd1dn;
/** The loop runs in V8's baseline tier, where a long step pays. */
const OFFSETS = [0, 8, 16, 24, 32, 40, 48, 56];
const STEP = 64;

/** Two 32-bit multiplicative hashes. */
export function hashOfText(text: string): string {
  const halves = [0x01000193, 0x5bd1e995].map((factor) => {
    let value = text.length;
    for (let i = 0; i < text.length; i++) value = Math.imul(value ^ (value >>> 15) ^ text.charCodeAt(i), factor);
    return (value >>> 0).toString(16).padStart(8, "0");
  });
  return halves.join("");
}

export function checksumOf(memory: Memory, ranges: readonly AddressRange[]): number {
  const module = new ModuleBuilder();
  const f = module.define({ name: "checksum", parameters: [i32, i32, i32], result: i32 });
  const [start, length, seed] = f.parameters;
  const sum = f.let(seed.toUnsignedLong());
  const mix = (all: Value[]) =>
    f.set(
      sum,
      all.reduce((sum, bits) => sum.xor(bits).mul(constant(i64, MIXER)).binary("rotl", 29), sum),
    );
  const whole = f.let(length.and(-STEP));
  f.for(0, whole, STEP, (offset) => mix(OFFSETS.map((each) => load(start.add(offset), each, "i64.load"))));
  f.for(whole, length, 1, (offset) => mix([load(start.add(offset), 0, "i32.load8_u").toUnsignedLong()]));
  f.return(sum.xor(sum.ushr(32)).toInt());
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(module.encode()), {
    vm: { memory: memory.wasm },
  });
  const checksum = exports.checksum as (start: number, length: number, seed: number) => number;
  return ranges.reduce((sum, [start, end]) => checksum(start, end - start, sum), 0) >>> 0;
}

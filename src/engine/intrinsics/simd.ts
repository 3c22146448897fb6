import { VECTOR } from "../../memory/address-map.js";
import { Expression, load } from "../../wasm/expression.js";
import type { FunctionBuilder } from "../../wasm/function-builder.js";
import { operator, ValueType } from "../../wasm/operators.js";
import type { Value } from "../../wasm/value.js";
import { lesser } from "./ranges.js";

export function loadVector(address: Value, offset = 0): Value {
  return load(address, offset, "v128.load");
}

export function vectorOf(lanes: BigInt64Array | Int32Array | Int16Array | Int8Array): Value {
  return new Expression(ValueType.v128, (f) => {
    f.operator(operator("v128.const"));
    f.code.append(new Uint8Array(lanes.buffer));
  });
}

export function lane(vector: Value, shape: "i32x4" | "i64x2", index: number): Value {
  return vector.apply(`${shape}.extract_lane ${index}`);
}

/** Byte `i` of the result is byte `sourceOf(i)` of the two vectors, laid end to end. */
export function shuffle(first: Value, second: Value, sourceOf: (byte: number) => number): Value {
  return first.apply(`i8x16.shuffle ${Array.from({ length: VECTOR }, (_, byte) => sourceOf(byte)).join(" ")}`, second);
}

/** Reverses the order of the bytes in each lane of `size` bytes. */
export function reverseBytes(vector: Value, size: number): Value {
  return shuffle(vector, vector, (byte) => byte ^ (size - 1));
}

export function sumOfLanes(f: FunctionBuilder, vector: Value): Value {
  const kept = f.let(vector);
  const [a, b, c, d] = [0, 1, 2, 3].map((index) => lane(kept, "i32x4", index));
  return a.add(b).add(c.add(d));
}

/**
 * The offset of the first of `bytes` bytes whose top bit `test` sets, or `bytes` if there is none.
 * `test` makes a vector for an offset. The last one may reach past the end, and what it finds there is ignored.
 */
export function firstMarked(f: FunctionBuilder, bytes: Value, test: (offset: Value) => Value): Value {
  const offset = f.let(0);
  f.block((done) =>
    f.loop((again) => {
      const marks = f.let(test(offset).apply("i8x16.bitmask"));
      f.if(marks, () => {
        f.set(offset, offset.add(marks.unary("ctz")));
        f.branch(done);
      });
      f.set(offset, offset.add(VECTOR));
      f.branchIf(offset.below(bytes), again);
    }),
  );
  return f.let(lesser(offset, bytes));
}

/** The offset at which two blocks first differ, or `bytes`. */
export function firstDifference(f: FunctionBuilder, left: Value, right: Value, bytes: Value): Value {
  const [a, b] = [f.let(left), f.let(right)];
  return firstMarked(f, bytes, (offset) => loadVector(a.add(offset)).apply("i8x16.ne", loadVector(b.add(offset))));
}
